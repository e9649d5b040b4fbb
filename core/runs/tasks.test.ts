import { expect, test } from 'vitest';
import { splitTasks } from './tasks.ts';

test.each([
  ['one line', 'Fix it', ['Fix it']],
  ['nothing', ' \n', []],
  ['lines, as Windows saves them', '\uFEFFOne\r\n\r\nTwo\r\n', ['One', 'Two']],
  [
    'a checklist',
    '# Plan\n- [x] Old\n- [ ] One\n  - how\n* [X] Old\n[ ] Two\n- [ ]',
    ['One\n  - how', 'Two'],
  ],
  ['an indented list', '  1. One\n  2) Two\n  3、三', ['One', 'Two', '三']],
  ['words around a list', 'In the shop:\n- One\n- Two', ['One\n\nIn the shop:', 'Two\n\nIn the shop:']],
  ['code', 'Run\n```\n- a\nb\n```\n1.5 is the limit', ['Run\n```\n- a\nb\n```', '1.5 is the limit']],
])('the tasks of %s', (_, text, tasks) => {
  expect(splitTasks(text)).toEqual(tasks);
});
