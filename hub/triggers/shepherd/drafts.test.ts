import { expect, test } from 'vitest';
import { Loop } from '../../sessions/loop.testing.ts';
import { openDrafts } from './drafts.ts';

const shepherd = (id) => ({ id, source: { type: 'github', repo: 'acme/shop', pr: 7 } });

test("a shepherd keeps its latest 20 drafts, and takes none of another's", async () => {
  const loop = await Loop.start();
  const open = () => openDrafts({ hub: loop, announce() {} });
  const texts = Array.from({ length: 25 }, (_, index) => `Fix ${index}`);
  const before = await open();
  before.add(shepherd('quiet'), 'The only one');
  for (const text of texts.slice(0, 22)) before.add(shepherd('busy'), text);
  await loop.store.close();
  await loop.boot();
  const drafts = await open();
  for (const text of texts.slice(22)) drafts.add(shepherd('busy'), text);
  expect(drafts.list().map(({ text }) => text)).toEqual(['The only one', ...texts.slice(5)]);
});
