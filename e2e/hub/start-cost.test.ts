import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyHome } from '../support/fixtures.ts';
import { PCHAT } from '../support/home.ts';

test('a hub finds the system’s language without loading the data for dates', async () => {
  const NODE_OPTIONS = '--import=data:text/javascript,Intl.DateTimeFormat=null';
  const home = await emptyHome({ PCHAT_LANG: '', NODE_OPTIONS }).startHub();
  expect(await home.get('/api/state')).toMatchObject({ sessions: [] });
});

test('no bundle has the tables of encodings that Express would bring', () => {
  const bundled = readFileSync(join(dirname(PCHAT), 'THIRD-PARTY-LICENSES.txt'), 'utf8').match(
    /^\S+(?= \d+\.)/gm,
  );
  expect(bundled).toContain('express');
  expect(bundled).not.toContain('iconv-lite');
});
