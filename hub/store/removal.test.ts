import { expect, test } from 'vitest';
import { MemoryDisk, Platter } from './memory-disk.testing.ts';
import { Store } from './store.ts';

async function open(platter) {
  const disk = new MemoryDisk(platter);
  const fail = (problem) => expect.unreachable(String(problem));
  const store = await Store.open({ disk, onDamage: fail, onCompactionError: fail });
  const write = (...texts) => texts.map((text) => store.append('log', { at: 0, text }).seq);
  const logged = async () => {
    const texts = [];
    for await (const { text } of store.history('log')) texts.unshift(text);
    return texts;
  };
  return { disk, store, write, logged };
}

const everything = (platter) => [...platter.files].flat().join('\n');
const settle = () => new Promise(setImmediate);

test('a removed log is unreadable at once, and in no file after a compaction', async () => {
  const platter = new Platter();
  const { store, write, logged } = await open(platter);
  write('secret in a file');
  await store.compact();
  write('secret in the journal');
  store.removeLog('log');
  expect([await logged(), store.lastEntry('log')]).toEqual([[], undefined]);
  await store.compact();
  expect(everything(platter)).not.toMatch(/secret|history\//);
});

test('a removal that cannot be saved is undone', async () => {
  const platter = new Platter();
  const { store, write, logged } = await open(platter);
  write('kept');
  await store.saved();
  platter.full = true;
  store.removeLog('log');
  await expect(store.saved()).rejects.toMatchObject({ code: 'disk_full' });
  platter.full = false;
  await store.compact();
  expect(await logged()).toEqual(['kept']);
});

test('on a full disk, a log that cannot be trimmed does not keep another from going', async () => {
  const platter = new Platter();
  const store = await Store.open({ disk: new MemoryDisk(platter), onDamage() {}, onCompactionError() {} });
  const [first] = ['trimmed', 'trimmed', 'removed'].map((log) => store.append(log, { at: 0 }).seq);
  await store.compact();
  store.removeLog('trimmed', first);
  store.removeLog('removed');
  await store.saved();
  platter.full = true;
  await store.compact();
  expect([...platter.files.keys()].filter((name) => name.startsWith('history'))).toEqual([
    'history/trimmed.jsonl',
  ]);
});

test.each([
  ['all', () => undefined, ['later']],
  ['the oldest', ([first]) => first, ['second', 'later']],
])('removing %s survives a crash at each write, and spares what came later', async (_, through, left) => {
  for (let writes = 0, finished = false; !finished; writes++) {
    const platter = new Platter();
    const { disk, store, write } = await open(platter);
    const seqs = write('secret', 'second');
    await store.compact();
    store.removeLog('log', through(seqs));
    write('later');
    await store.saved();
    disk.manual = true;
    void store.compact();
    await settle();
    for (let done = 0; done < writes; done++) await settle(disk.finishWrite());
    finished = !disk.busy;
    disk.crash(() => 0.5);
    const next = await open(platter);
    expect([await next.logged(), next.store.lastEntry('log').text]).toEqual([left, 'later']);
    next.store.compactIfOwed();
    await next.store.close();
    expect(everything(platter)).not.toContain('secret');
  }
});

test('a reader that a removal overtakes goes on from where it was', async () => {
  const { store, write } = await open(new Platter());
  const seqs = write(...Array.from({ length: 300 }, () => 'x'.repeat(1000)));
  await store.compact();
  const read = [];
  for await (const { seq } of store.history('log')) {
    if (read.unshift(seq) !== 10) continue;
    store.removeLog('log', seqs[99]);
    await store.compact();
  }
  expect(read).toEqual(seqs.slice(100));
});
