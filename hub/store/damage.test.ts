import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { MemoryDisk, Platter } from './memory-disk.testing.ts';
import { Store } from './store.ts';

const [STATE, SPARE, LOG] = ['state.json', 'state.spare.json', 'history/log.jsonl'];
const NOTES = ['one', '"],["x":[["', '三'];

async function open(platter) {
  const [disk, damage] = [new MemoryDisk(platter), []];
  const store = await Store.open({ disk, onDamage: (each) => damage.push(each), onCompactionError() {} });
  const table = await store.table('notes', z.object({ text: z.string(), tags: z.array(z.string()) }));
  const write = (text) => {
    table.set(text, { text, tags: [] });
    store.append('log', { at: 5000, text });
    return store.saved();
  };
  const logged = async () => {
    const texts = [];
    for await (const { text } of store.history('log')) texts.unshift(text);
    return texts;
  };
  const notes = () => [...table.values()].map(({ text }) => text);
  return { disk, store, damage, write, logged, notes, kinds: () => damage.map(({ kind }) => kind) };
}

/** After a stop, or with everything still in the journal. */
async function filled({ stopped = true } = {}) {
  const platter = new Platter();
  const { store, write } = await open(platter);
  for (const text of NOTES) await write(text);
  if (stopped) await store.close();
  return platter;
}

function harmed({ files }, changes) {
  const platter = new Platter();
  platter.files = new Map(files);
  for (const [name, content] of Object.entries(changes)) {
    if (content === undefined) platter.files.delete(name);
    else platter.files.set(name, Buffer.from(content));
  }
  return platter;
}

const places = (bytes) => Array.from(bytes.keys());

describe('a state file', () => {
  test('that is missing, cut at any byte or changed in any byte loses nothing', async () => {
    const platter = await filled();
    const whole = platter.files.get(STATE);
    const cuts = places(whole).map((at) => whole.subarray(0, at));
    const flips = places(whole)
      .slice(whole.indexOf('"journal"'))
      .map((at) => whole.map((byte, place) => (place === at ? byte ^ 1 : byte)));
    for (const content of [undefined, ...cuts, ...flips]) {
      const { notes, logged, kinds } = await open(harmed(platter, { [STATE]: content }));
      expect([notes(), await logged(), kinds()]).toEqual([NOTES, NOTES, ['repaired']]);
    }
  });

  test('with no spare gives every whole row, and no part of one', async () => {
    const platter = await filled();
    const whole = platter.files.get(STATE);
    const endOf = (text) =>
      whole.indexOf(JSON.stringify({ text, tags: [] })) +
      Buffer.byteLength(JSON.stringify({ text, tags: [] }));
    for (const at of places(whole).slice(0, -1)) {
      const { notes, kinds } = await open(
        harmed(platter, { [STATE]: whole.subarray(0, at), [SPARE]: undefined }),
      );
      expect(kinds()).toEqual(['state']);
      expect(notes()).toEqual(NOTES.slice(0, notes().length));
      expect(notes()).toEqual(expect.arrayContaining(NOTES.filter((text) => endOf(text) + 4 <= at)));
    }
  });

  test('with a hole in each copy gives the rows on both sides, and history goes on', async () => {
    const platter = await filled();
    const holed = platter.text(STATE).replace('"text":"one"', '\0\0\0"');
    const after = harmed(platter, { [STATE]: holed, [SPARE]: holed });
    const { notes, damage, write, store } = await open(after);
    expect([notes(), after.text(damage[0].copy)]).toEqual([NOTES.slice(1), holed]);
    await write('new');
    await store.close();
    expect(await (await open(after)).logged()).toEqual([...NOTES, 'new']);
  });

  test('is found damaged again until whoever was told has had time to store that', async () => {
    const platter = harmed(await filled(), { [STATE]: '', [SPARE]: '' });
    (await open(platter)).disk.crash();
    const { kinds, store } = await open(platter);
    expect(kinds()).toEqual(['state']);
    store.compactIfOwed();
    await store.close();
    expect((await open(platter)).kinds()).toEqual([]);
  });
});

test('a journal that is deleted, or cut at any byte, is a loss unless every line is still whole', async () => {
  const platter = await filled({ stopped: false });
  const name = [...platter.files.keys()].find((each) => each.startsWith('journal'));
  const whole = platter.files.get(name);
  for (const content of [undefined, ...places(whole).map((at) => whole.subarray(0, at))]) {
    const { notes, kinds } = await open(harmed(platter, { [name]: content }));
    expect(kinds()).toEqual(notes().length === NOTES.length ? [] : ['state']);
    expect(notes().length === NOTES.length).toBe(content?.length === whole.length - 1);
  }
});

describe('a log', () => {
  test('that is missing or cut at any byte is reported at the start, and goes on', async () => {
    const platter = await filled();
    const whole = platter.files.get(LOG);
    for (const content of [undefined, ...places(whole).map((at) => whole.subarray(0, at))]) {
      const after = harmed(platter, { [LOG]: content });
      const { damage, write, store } = await open(after);
      expect(damage).toEqual([{ kind: 'logs', files: [LOG] }]);
      await write('new');
      await store.close();
      const again = await open(after);
      const kept = NOTES.filter((text) => content?.includes(`${JSON.stringify(text)}}`));
      expect([again.kinds(), await again.logged()]).toEqual([[], [...kept, 'new']]);
    }
  });

  test.each(['read', 'written'])(
    'that goes while the store is open is reported when it is %s',
    async (use) => {
      const platter = await filled();
      const { kinds, logged, write, store } = await open(platter);
      platter.files.delete(LOG);
      await (use === 'read' ? logged() : write('new').then(() => store.compact()));
      expect(kinds()).toEqual(['logs']);
    },
  );

  test('is not read at the start', async () => {
    const disk = new MemoryDisk(await filled());
    const [read, names] = [disk.read.bind(disk), []];
    disk.read = (name, ...range) => names.push(name) && read(name, ...range);
    await Store.open({ disk, onDamage() {}, onCompactionError() {} });
    expect(names).toEqual(['acknowledged.json', STATE]);
  });
});
