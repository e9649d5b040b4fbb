import { expect, test } from 'vitest';
import { chooseChecklist, progressOf, withItems } from './checklist.ts';
import { parseChecklist } from './parse-checklist.ts';

test('the next item is the first open one with nothing open under it', () => {
  const items = parseChecklist('- [x] a\n- [ ] b\n  - [x] b1\n  - [ ] b2\n  - [ ] b3\n- [ ] c');
  expect(progressOf(items)).toEqual({ total: 6, done: 2, next: 'b2' });
});

const after = (...versions) =>
  versions.reduce((list, text) => withItems(list, parseChecklist(text)), { path: 'a.md', total: 0, done: 0 });
const LIST = '- [x] Cart\n- [ ] Full refunds';

test.each([
  ['deleted', '- [x] Cart'],
  ['swapped for another', '- [x] Cart\n- [x] Tidy up'],
  ['reworded', '- [x] Cart\n- [x] Think about refunds'],
  ['cut short', '- [x] Cart\n- [x] Full'],
  ['commented out', '- [x] Cart\n<!-- - [ ] Full refunds -->'],
  ['robbed of its box', '- [x] Cart\n- Full refunds'],
  ['moved among the lessons', '- [x] Cart\n## 优化沉淀\n- [ ] Full refunds'],
])('an open item that is %s is missing, until it is back', (_, text) => {
  expect(after(LIST, text, text)).toMatchObject({ dropped: 1, missing: ['Full refunds'] });
  expect(after(LIST, text, LIST)).toMatchObject({ dropped: undefined, missing: undefined });
});

test('a finished item does not stand in for an open one of its name', () => {
  expect(after('- [x] Test\n- [ ] Test', '- [x] Test').missing).toEqual(['Test']);
  expect(after('- [x] Pay by card\n- [ ] Pay', '- [x] Pay by card (tested)').missing).toEqual(['Pay']);
});

test.each([
  [LIST, '- [ ] Full refunds'],
  [LIST, '1. ✅ **full refunds**, see abc123\n2. ✅ Cart'],
  [LIST, '- [ ] Full refunds (in progress)', '- [x] Full refunds'],
  ['- Phase 2 ⏳ 进行中', '- Phase 2 ✅ 完成'],
  ['| 2期退款 | ⏳ | 等接口 |', '| 2期退款 | ✅ | 已上线 |'],
  ['- a ✅\n- b', '- a ✅\n- b ✅'],
  ['| 1 | 退款 | ⏳ 待开始 | 等接口 |', '| 2 | 退款 | ✅ 完成 | 已上线 |'],
])('ticking, annotating, reordering and tidying lose nothing: %j, %j', (...versions) => {
  expect(after(...versions).dropped).toBeUndefined();
});

test('an emptied file keeps its counts', () => {
  expect(after(LIST, '')).toMatchObject({ total: 2, done: 1, unreadable: true });
});

test('a list is taken only when it is plainly this session’s', () => {
  const [cart, search] = ['Cart_进行中_1.md', '搜索_进行中_1.md'];
  const rival = (label, competes = true) => [{ labels: [label], competes }];
  expect(chooseChecklist([cart], ['Anything'], [])).toBe(cart);
  expect(chooseChecklist([cart, search], ['搜索'], rival('cart'))).toBe(search);
  expect(chooseChecklist([cart, search], ['Anything', ''], [])).toBeUndefined();
  expect(chooseChecklist([cart], ['Anything'], rival('Else'))).toBeUndefined();
  expect(chooseChecklist([cart], ['cart'], rival('Cart'))).toBeUndefined();
  expect(chooseChecklist([cart], ['Anything'], rival('Else', false))).toBe(cart);
  expect(chooseChecklist([cart], ['Anything'], rival('Cart', false))).toBeUndefined();
  expect(chooseChecklist([cart], ['art', 'md', '进行中'], rival('Else'))).toBeUndefined();
  expect(chooseChecklist(['my-cart商城_进行中_1.md'], ['My Cart'], rival('Else'))).toBeDefined();
});
