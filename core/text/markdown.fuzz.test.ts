// The Markdown files that people write: checklists, playbooks and modes, and their front matter.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parsePlaybook } from '../context/parse-playbook.ts';
import { fuzz, mutated, neverHangs, SEARCH } from '../fuzz.testing.ts';
import { progressOf } from '../goals/checklist.ts';
import { parseChecklist } from '../goals/parse-checklist.ts';
import { customMode } from '../modes/custom.ts';
import { parseMode } from '../modes/parse-mode.ts';
import { splitFrontMatter } from './front-matter.ts';

const CHECKLISTS = [
  '# Plan\n- [x] one\n  - [ ] two <!-- why -->\n> 1.2) 【 】 三\n* ✅ four\n- five ⬜\n',
  '| ☐ | cell |\n```js\n- [ ] code\n```\n~~~\n<!--\n- [ ] hidden\n-->\n## 优化沉淀\n- [ ] lesson\n',
];
const PLAYBOOKS = [
  '---\nname: deploy\ndescription: >\n  Ships the app\nkeywords: [ship, 发布]\nglobs: *.ts\n---\n# Deploy\nRun it.',
  '---\ntriggers:\n  - "a b"\n  - &x c\nconfigures: yes\nmeta: {a: 1, b: *x}\n...\n> Change your rules',
];
const MODES = [
  '---\nname: Review\nonDone: cycle\n---\n## **Read**: all\nthe code\n```\n## no\n```\n## Fix\n',
  '1. plan\n   more\n2、写\n- test\n',
];

const savedOnWindows = (text) => text.replace(/\r\n?|\n/g, ' \r\n');

const orCause = (parse) => (text) => {
  try {
    return parse(text, '/a.md', 'a');
  } catch (error) {
    if (/no steps|over \d+|must be/.test(error.message)) return error.message;
    throw error;
  }
};
const [modeIn, playbookIn] = [orCause(parseMode), orCause(parsePlaybook)];

describe('a checklist', SEARCH, () => {
  test('gives back the items that were written, whatever is in its code and comments', () => {
    const item = fc.record({
      text: fc.stringMatching(/^[a-z][\w 字]*\w$/),
      done: fc.boolean(),
      depth: fc.nat(8),
    });
    const aside = fc.constantFrom('', 'Prose.\n', '```\n- [ ] no\n```\n', '<!--\n- [x] no\n-->\n');
    return fuzz(fc.array(fc.tuple(item, fc.constantFrom('-', '*', '12.'), aside)), (rows) => {
      const lines = rows.map(
        ([{ text, done, depth }, bullet, after]) =>
          `${' '.repeat(depth)}${bullet} [${done ? 'x' : ' '}] ${text}\n${after}`,
      );
      expect(parseChecklist(lines.join(''))).toEqual(rows.map(([written]) => written));
    });
  });

  test('reads the same with other line ends, and has a next item while one is open', () =>
    fuzz(mutated(...CHECKLISTS), (text) => {
      const items = parseChecklist(text);
      expect(parseChecklist(savedOnWindows(text))).toEqual(items);
      const { total, done, next } = progressOf(items);
      expect(!!next).toBe(done < total);
    }));

  test('never hangs', () =>
    neverHangs(parseChecklist, {
      samples: CHECKLISTS,
      known: [
        ['', '`', 'x`'],
        ['', '~', 'x\u2028x'],
        ['', ' ', 'x\u2028x'],
        ['- [', ' ', 'y'],
        ['a', '<!--'],
        ['', '```a\n'],
        ['', '| ☐ '],
        ['', '- [ ] a\n'],
        ['- a', ': ✅'],
      ],
    }));
});

describe('front matter', SEARCH, () => {
  test('gives back the fields that a YAML writer wrote', () => {
    const fields = fc.dictionary(fc.stringMatching(/^[a-z][a-z-]{0,9}$/), fc.string(), { minKeys: 1 });
    return fuzz(fields, (written) => {
      const squeezed = Object.entries(written).map(([name, value]) => [
        name.replaceAll('-', ''),
        value.replace(/ +/g, ' ').trim(),
      ]);
      expect(splitFrontMatter(`---\n${stringify(written)}---\nBody`)).toEqual({
        fields: Object.fromEntries(squeezed),
        body: 'Body',
      });
    });
  });
});

describe('a playbook', SEARCH, () => {
  test('always has a name, and reads the same with other line ends', () =>
    fuzz(mutated(...PLAYBOOKS), (text) => {
      expect(playbookIn(text).name).not.toBe('');
      expect(playbookIn(savedOnWindows(text))).toEqual(playbookIn(text));
    }));

  test('never hangs', () =>
    neverHangs(playbookIn, {
      samples: PLAYBOOKS,
      known: [
        ['---\nkeywords: ', 'ab ', '\n---'],
        ['---\n', 'a:\n', '---'],
        ['---\nname: ', '[', '\n---'],
        ['---\nname: {', 'a,', '}\n---'],
      ],
    }));
});

describe('a mode', SEARCH, () => {
  test('is one that can be stored or is refused with the cause, alike with other line ends', () =>
    fuzz(mutated(...MODES), (text) => {
      const mode = modeIn(text);
      if (typeof mode !== 'string') customMode.parse(mode);
      expect(modeIn(savedOnWindows(text))).toEqual(mode);
    }));

  test('never hangs', () => neverHangs(modeIn, { samples: MODES, known: [['1.', ' ', 'x\u2028x']] }));
});
