import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { fuzz, MIB, mutated, SEARCH } from '../../core/fuzz.testing.ts';
import { findSkills, skillBody } from './skills.ts';

const SAMPLES = [
  '---\nname: notes\ndescription: |\n  Keeps notes.\n  And more.\n---\n{ "action": "list" }\n',
  '\uFEFF---\r\ndescription: Use when: *asked*\r\nmetadata: { a: [&b 1, *b] }\r\n---\r\nText',
];
const KNOWN = [
  `---\ndescription: ${'['.repeat(20_000)}\n---\n`,
  '---\n- a list\n---\n',
  `---\n${'\n--- x'.repeat(MIB / 6)}`,
  `"action"${' '.repeat(MIB)}`,
];

const folder = mkdtempSync(join(tmpdir(), 'pchat-skill-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('any SKILL.md gives a skill with a summary of one line, and a body', SEARCH, () => {
  const holds = async (text) => {
    writeFileSync(join(folder, 'SKILL.md'), text);
    const [skill] = await findSkills([folder]);
    expect(skill.summary).not.toMatch(/\n/);
    for (const action of skill.actions) expect(text).toContain(`"${action}"`);
    expect(await skillBody(skill)).not.toMatch(/\r/);
  };
  return fuzz(mutated(...SAMPLES), holds, { examples: KNOWN.map((each) => [each]) });
});
