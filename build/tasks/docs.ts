import { readFileSync, writeFileSync } from 'node:fs';
import { generateReference } from '../reference.ts';

const PAGE = 'docs/reference.md';

writeFileSync(PAGE, await generateReference(readFileSync(PAGE, 'utf8')));
