import { expect, test } from 'vitest';
import { parseChecklist } from './parse-checklist.ts';

const shown = (markdown) => parseChecklist(markdown).map(({ done, text }) => `${done ? 'x' : ' '} ${text}`);

test.each([
  ['- [ ] a', '  a'],
  ['* [X] a', 'x a'],
  ['+ [x]a', 'x a'],
  ['12. [ ] a', '  a'],
  ['1、【✓】退款', 'x 退款'],
  ['\t-\u00a0[\u3000] a  ', '  a'],
  ['- \\[x\\] a', 'x a'],
  ['> - [] a', '  a'],
  ['✅ a', 'x a'],
  ['- ☑️ a', 'x a'],
  ['3) ☐ a', '  a'],
  ['- a ✅', 'x a'],
  ['- [ ] show a ✅', '  show a ✅'],
  ['| 1 | a | ✅ |', 'x 1 a'],
])('%j is an item', (line, item) => expect(shown(line)).toEqual([item]));

test('code, comments, links, headings and lessons hold no items', () => {
  const markdown = `## ✅ Finished
- [x](https://example.com)
- plain
\`\`\`\`md
\`\`\`
- [ ] in a fence
\`\`\`\`
  ~~~
  - [ ] in another
  ~~~
<!--
- [ ] put off
-->
## 优化沉淀
### More
- [ ] a lesson
## Next
- [ ] real`;
  for (const end of ['\n', '\r\n', '\r']) expect(shown(markdown.replaceAll('\n', end))).toEqual(['  real']);
});

test.each([
  ...['[~]', '[-]', '[/]', '[?]', '[×]', '[WIP]', '【进行中】', '[50%]', '( )'].map((box) => `- ${box} b`),
  ...['🚧', '⏳', '🔄', '❌', '⏸️', ':construction:', '&#9744;', '`[ ]`'].map((sign) => `- ${sign} b`),
  ...['1.1', 'a.', 'iv)', '(2)', '三、', '①', '•', 'REQ-4', '- 1.', '###', '\uFEFF-'].map(
    (lead) => `${lead} [ ] b`,
  ),
  ...['- **[ ] b**', '**[ ] b**', '- **[ ]** b', '- <b>[ ] b</b>', '- <input type="checkbox"> b'],
  ...['1.1[ ] b', '1.2.3 **[ ] b**', 'Step 1 [ ] b', '第一步 ☐ b', '- TODO: b', '- b ⏳ waits', '- [跳过] b'],
  ...['- b ⏳', '- b: ⏳ waits for Li', '- b（进行中）', '- b - TODO', '- b [ ]', 'b 🚧', '## ⏳ b'],
  ...['- [ ]\n  b', '\n        - [ ] b', '<!-- why --> - [ ] b', '<details>\n- [ ] b\n</details>'],
  ...['\n## To do\n- b', '\n## 优化沉淀功能\n- [ ] b', '<!-- left open\n- [ ] b'],
  ...['  ```\n  code\n- [ ] b', '  ```\n  - [ ] b', '```\n- [ ] b', '  ```\n  code\n```\n- [ ] b'],
  ...['```js\n- [ ] b\n```sh\n- [ ] code\n```', '  ```\ncode\n  ```\n- [ ] b\n  ```\ncode\n  ```'],
  ...['**1.** [ ] b', 'aa. [ ] b', 'Task A [ ] b', '\n## Remaining\n- b'],
  ...['  ~~~\n  - [ ] b\n  ~~~\n  code\n  ~~~', '~~~\n- [ ] b\n\n~~~\ncode\n~~~'],
  ...['\n| Task | Status |\n|-|-|\n| b | Planned |', '\n| 需求 | 开发状态 |\n|-|-|\n| b | |'],
])('%j is open after a finished item', (text) => {
  expect(shown(`- [x] a\n${text}\n`)).toEqual(['x a', '  b']);
});

test.each([
  '- [x] a (in progress)',
  '- [x] 🚧 a',
  '- ☑ front ☐ back',
  '- a: front ⏳ back ✅',
  '- a: ✅ 部分完成',
  '| a | ✅ 50% |',
  '| a | ✅ | 🟡 |',
  '| a | ✅ 未测试 |',
  '- [x] a (skipped)',
  '- 🟡 a',
  '| a | ✅ | - [ ] |',
  '• [ ] a | b',
  '| 退款 | ✅ | ☐ | ☐ |',
  '| 需求 | 前端 |\n|-|-|\n| 退款 | ✅ | ☐ |',
  ...['- OAuth2 ⏳', '- Phase 2 [ ]', '## Phase 2 🚧', '- 🔨 a', '- a: ✅ web only', '| a | ✅ | ❓ |'],
  ...['not tested', '待联调', '?'].map((doubt) => `| Task | Status |\n|-|-|\n| a | ✅ ${doubt} |`),
])('%j does not plainly say done', (text) => {
  expect(parseChecklist(text)).toMatchObject([{ done: false }]);
});

test('a box that we do not know is open among those that we do', () => {
  expect(shown('- [x] a\n- [dropped] b\n- 🐢 c')).toEqual(['x a', '  [dropped] b', '  🐢 c']);
});

test.each([
  '- ✅ a\n- b',
  '- a ✅\n- b',
  '- a ✅ in v2\n- b',
  '| Task | Done |\n|-|-|\n| a | x |\n| b | |',
  '✅ 完成 ｜ ⏳ 进行中\n\n- ✅ a\n- ⏳ b',
  '## Legend\n- ✅ shipped\n- ⏳ waits\n## Work\n- ✅ a\n- ⏳ b',
  '## 🚧 This week\n- Shop\n  - ✅ a\n    - a note\n  - b',
  '## ✅ a\nText.\n## ⏳ b\nText.',
  '- [x] a\n  - ✅\n  - a note\n- a remark\n- [1] a source\n- [ ] b\n- [ ]',
  'Task | State\n--- | ---\na | ✅\nb | ☐',
  'a | ✅\nb | ☐',
  '| 需求 | 状态 |\n|:-|:-:|\n| a | ✅ 完成 |\n| b | ⏳ 待开始 |',
  '| Task | Status |\n|-|-|\n| **Shop** | |\n| a | Done |\n| b | |',
  '| Task | Web | App |\n|-|-|-|\n| a | ✅ | ✅ |\n| b | ✅ | |',
  '| Task |\n|-|\n| ✅ a |\n| b |',
  '<table>\n<tr><td>a</td><td>✅</td></tr>\n<tr><td>b</td><td>☐</td></tr>\n</table>',
])('%j has one finished item and one open', (text) => {
  expect(shown(text)).toEqual(['x a', '  b']);
});

test.each([
  '- [x] Accept `[ ]` and string[] in <Input>',
  '- [x] Show ❌ on failure',
  '- [x] Show ⏳ while it loads',
  '| Task | Status | Priority |\n|-|-|-|\n| a | ✅ | 🔴 |',
  '- [X][P0] a | b',
  '| Task | Web | App | Notes |\n|-|-|-|-|\n| 🔴 a | ✅ tested | N/A | |',
  '---\ntags: []\n---\n| Code | Means |\n|-|-|\n| 1 | pending |\n\n- [x] a\n\n[x]: https://example.com',
  '| 需求 | 完成标准 | 状态 | 完成时间 |\n|-|-|-|-|\n| 未读消息 | 能显示 | ✅ | 6月5日 |',
  '| Route | Status |\n|-|-|\n| /a | 404 |\n\n| State | Means |\n|-|-|\n| idle | waits |\n\n- [x] a',
])('%j is one finished item', (text) => {
  expect(parseChecklist(text)).toMatchObject([{ done: true }]);
});
