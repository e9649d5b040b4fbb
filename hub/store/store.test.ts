import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { applyPatch, diff } from './journal.ts';
import { MemoryDisk, Platter } from './memory-disk.testing.ts';
import { Store } from './store.ts';

async function open(platter, options = {}) {
  const disk = new MemoryDisk(platter);
  const damaged = [];
  const store = await Store.open({
    disk,
    onDamage: (damage) => damaged.push(damage),
    onCompactionError() {},
    ...options,
  });
  if (options.folds !== false) store.compactIfOwed();
  const table = await store.table('notes', options.schema ?? z.object({ text: z.string() }));
  const write = (key, text) => {
    table.set(key, { text });
    store.append('log', { at: 0, text });
    return store.saved();
  };
  const history = async (before, limit = Number.POSITIVE_INFINITY) => {
    const entries = [];
    for await (const entry of store.history('log', before)) if (entries.push(entry) >= limit) break;
    return entries;
  };
  const logged = async () => (await history()).map(({ text }) => text).reverse();
  return {
    disk,
    store,
    table,
    damaged,
    write,
    history,
    logged,
    rows: () => Object.fromEntries(table.entries()),
  };
}

const journalOf = (platter) => [...platter.files.keys()].find((name) => name.startsWith('journal'));

test('after a crash, opening takes no room until the replayed journal is folded', async () => {
  const platter = new Platter();
  const first = await open(platter);
  await first.write('a', 'one');
  first.disk.crash();
  const before = new Map(platter.files);

  const { store, logged } = await open(platter, { folds: false });
  await setImmediate();
  expect(platter.files).toEqual(before);
  store.compactIfOwed();
  await store.close();
  expect([journalOf(platter), await logged()]).toEqual([undefined, ['one']]);
});

test('patches rebuild any record from the one before', () => {
  const tree = fc.letrec((tie) => ({
    node: fc.dictionary(fc.constantFrom('a', 'b', '1'), fc.oneof({ maxDepth: 3 }, tie('leaf'), tie('node'))),
    leaf: fc.oneof(
      fc.nat(2),
      fc.constantFrom(null, undefined, '', false),
      fc.array(fc.nat(1), { maxLength: 2 }),
    ),
  })).node;
  const onDisk = (value) => JSON.parse(JSON.stringify(value));
  const property = fc.property(tree, tree, (before, after) => {
    const tables = new Map([['t', new Map([['k', onDisk(before)]])]]);
    for (const patch of onDisk(diff(['t', 'k'], before, after))) expect(applyPatch(tables, patch)).toBe(true);
    expect(tables.get('t').get('k')).toEqual(onDisk(after));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

describe('after a crash', () => {
  test('a line torn at any byte is dropped whole, and is no damage', async () => {
    const platter = new Platter();
    const { write } = await open(platter);
    await write('a', '一');
    const name = journalOf(platter);
    const kept = platter.files.get(name).length;
    const acknowledged = platter.files.get('acknowledged.json');
    await write('b', '二');
    platter.files.set('acknowledged.json', acknowledged);

    for (let bytes = kept; bytes < platter.files.get(name).length; bytes++) {
      const torn = new Platter();
      torn.files = new Map(platter.files).set(name, platter.files.get(name).subarray(0, bytes));
      const after = await open(torn);
      expect([after.rows(), await after.logged(), after.damaged]).toEqual([
        { a: { text: '一' } },
        ['一'],
        [],
      ]);
    }
  });

  test('the store opens once the journal is synced, and takes changes while its state file is written', async () => {
    const platter = new Platter();
    await (await open(platter)).write('a', 'before');
    const disk = Object.assign(new MemoryDisk(platter), { manual: true });
    const opening = open(platter, { disk });
    expect(await Promise.race([opening, setImmediate().then(() => 'waiting')])).toBe('waiting');
    disk.finishWrite();

    const { write, logged } = await opening;
    await setImmediate();
    disk.manual = false;
    await write('b', 'after');
    expect([disk.busy, await logged()]).toEqual([true, ['before', 'after']]);
    disk.crash();
    expect(await (await open(platter)).logged()).toEqual(['before', 'after']);
  });

  test('at any step of a compaction, nothing is lost or doubled', async () => {
    for (let steps = 0; steps < 6; steps++) {
      const platter = new Platter();
      const { disk, write } = await open(platter, { compactAfterBytes: 1 });
      disk.manual = true;
      const saved = write('a', 'kept');
      for (let step = 0; step <= steps; step++) {
        await setImmediate();
        disk.finishWrite();
      }
      await saved;
      await setImmediate();
      disk.crash(() => 0.7);

      const after = await open(platter);
      expect([after.rows(), await after.logged(), after.damaged]).toEqual([
        { a: { text: 'kept' } },
        ['kept'],
        [],
      ]);
    }
  });
});

describe('damage', () => {
  test('in the middle of the journal is set aside and reported, and the other lines still count', async () => {
    const platter = new Platter();
    const { write } = await open(platter);
    for (const key of ['a', 'b', 'c']) await write(key, `text-${key}`);
    const broken = platter.text(journalOf(platter)).replace('"text-b"}', '\0\0\0');
    platter.files.set(journalOf(platter), Buffer.from(broken));

    const after = await open(platter);
    expect(Object.keys(after.rows())).toEqual(['a', 'c']);
    expect(after.damaged.map(({ copy }) => platter.text(copy))).toEqual([broken]);
    await after.store.close();
    expect((await open(platter)).damaged).toEqual([]);
  });

  test('a record that fails its schema is set aside, and a new default reaches the others', async () => {
    const platter = new Platter();
    const { write } = await open(platter);
    await write('good', 'fine');
    await write('bad', 7);
    const schema = z.object({
      text: z.string(),
      extra: z.object({ count: z.number() }).default({ count: 0 }),
    });

    const second = await open(platter, { schema });
    expect(platter.text(second.damaged[0].copy)).toContain('"bad"');
    second.table.set('good', { text: 'fine', extra: { count: 1 } });
    await second.store.saved();
    const third = await open(platter, { schema });
    expect([third.rows(), third.damaged]).toEqual([{ good: { text: 'fine', extra: { count: 1 } } }, []]);
  });

  test.each(['state.json', 'journal-9.jsonl'])('a newer format in %s is refused, untouched', async (name) => {
    const platter = new Platter();
    await (await open(platter)).write('a', 'text');
    platter.files.set(name, Buffer.from('{"format":2}\n'));
    const before = new Map(platter.files);
    await expect(open(platter)).rejects.toThrow(`${name} has format 2`);
    expect(platter.files).toEqual(before);
  });
});

test('a full disk refuses the change and those decided on top of it, until there is room again', async () => {
  const platter = new Platter();
  const { disk, write, rows, logged } = await open(platter);
  await write('a', 'before');
  disk.manual = true;
  const refused = [write('a', 'refused')];
  await setImmediate();
  refused.push(write('b', 'refused too'));
  Object.assign(platter, { full: true });
  disk.manual = false;
  disk.finishWrite();

  for (const saved of refused) await expect(saved).rejects.toMatchObject({ status: 507, code: 'disk_full' });
  expect([rows(), await logged()]).toEqual([{ a: { text: 'before' } }, ['before']]);
  platter.full = false;
  await write('c', 'after');
  const after = await open(platter);
  expect([await after.logged(), after.damaged]).toEqual([['before', 'after'], []]);
});

test('history pages back from any point, and reads only a little of a long file', async () => {
  const platter = new Platter();
  const { disk, store, history } = await open(platter, { compactAfterBytes: 500_000 });
  const seqs = [];
  for (let number = 0; number < 20_000; number++) {
    seqs.push(store.append('log', { at: 0, text: '字'.repeat(number % 5000 === 7 ? 50_000 : 50) }).seq);
    if (number % 500 === 0) await store.saved();
  }
  await store.saved();
  let bytesRead = 0;
  const read = disk.read.bind(disk);
  disk.read = (name, start, end) => {
    bytesRead += end - start;
    return read(name, start, end);
  };

  for (const place of [0, 1, 8, 9, 5008, 12_345, 19_999]) {
    bytesRead = 0;
    const expected = seqs.slice(Math.max(0, place - 20), place).reverse();
    expect((await history(seqs[place], 20)).map(({ seq }) => seq)).toEqual(expected);
    expect(bytesRead).toBeLessThan(1_000_000);
  }
  expect(await history()).toHaveLength(20_000);
});

test('a state file of many rows holds them all, and none of the changes made while it was written', async () => {
  const platter = new Platter();
  const { store, table, rows } = await open(platter);
  for (let row = 0; row < 250; row++) table.set(`key ${row}`, { text: `第 ${row} 行` });
  const before = Object.entries(rows());
  const compacted = store.compact();
  await setImmediate();
  table.set('key 249', { text: 'later' });
  await compacted;
  expect(JSON.parse(platter.text('state.json')).tables.notes).toEqual(before);
});

test('a log is known not to match only if it does not, wherever the match lies', async () => {
  for (const bytesAfter of [0, 256 * 1024 - 6, 600_000]) {
    const { store, write } = await open(new Platter());
    await write('a', `${'x'.repeat(300_000)}needle${'x'.repeat(bytesAfter)}`);
    expect(await store.mayMatch('log', /needle/)).toBe(true);
    await store.compact();
    expect([await store.mayMatch('log', /needle/), await store.mayMatch('log', /pin/)]).toEqual([
      true,
      false,
    ]);
  }
});
