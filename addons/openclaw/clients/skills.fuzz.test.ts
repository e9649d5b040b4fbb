import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { fuzz, MIB, mutated, SEARCH } from '../../../core/fuzz.testing.ts';
import { findSkills, skillBody } from './skills.ts';

const SAMPLES = [
  '---\nname: notes\ndescription: |\n  Keeps notes.\n  And more.\n---\n{ "action": "list" }\n',
  '\uFEFF---\r\ndescription: Use when: *asked*\r\nmetadata: { a: [&b 1, *b] }\r\n---\r\nText',
];
const KNOWN = [
  `---\ndescription: ${'['.repeat(20_000)}\n---\n`,
  '---\n- a list\n---\n',
  `---\n${'\n--- x'.repeat(MIB / 7)}`,
  `"action"${' '.repeat(MIB - 8)}`,
];

const folder = mkdtempSync(join(tmpdir(), 'pchat-skill-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('any SKILL.md gives a skill with a summary of one line, and a body, or a problem', SEARCH, () => {
  const holds = async (text) => {
    writeFileSync(join(folder, 'SKILL.md'), text);
    const problems = [];
    const [skill] = await findSkills([folder], problems);
    if (!skill)
      return expect(problems).toEqual([expect.stringMatching(/SKILL.md cannot be read.*(encoding|limit)/)]);
    expect(skill.summary).not.toMatch(/\n/);
    for (const action of skill.actions) expect(text).toContain(`"${action}"`);
    expect(await skillBody(skill)).not.toMatch(/\r/);
  };
  return fuzz(mutated(...SAMPLES), holds, { examples: KNOWN.map((each) => [each]) });
});
