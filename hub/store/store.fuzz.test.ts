import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { fuzz, mutated, reshaped, SEARCH } from '../../core/fuzz.testing.ts';
import { MemoryDisk, Platter } from './memory-disk.testing.ts';
import { Store } from './store.ts';

async function open(platter) {
  const damaged = [];
  const onCompactionError = (error) => expect.unreachable(String(error));
  const onDamage = (file) => damaged.push(file);
  const store = await Store.open({ disk: new MemoryDisk(platter), onDamage, onCompactionError });
  const table = await store.table('notes', z.object({ text: z.string() }));
  const write = (key, text) => {
    table.set(key, { text });
    store.append('log', { at: 0, text });
    return store.saved();
  };
  const logged = async () => {
    const texts = [];
    for await (const { text } of store.history('log')) texts.unshift(text);
    return texts;
  };
  return { store, table, write, logged, damaged };
}

/** A state file, a history file and a journal, as a crash leaves them. */
async function crashedFiles() {
  const platter = new Platter();
  const first = await open(platter);
  for (const key of 'abc') await first.write(key, `旧 ${key}`);
  await first.store.close();
  const second = await open(platter);
  for (const key of 'cde') await second.write(key, `新 ${key}`);
  return platter.files;
}

const files = await crashedFiles();

function damagedCopies(text) {
  const lines = text.trimEnd().split('\n');
  const values = fc.constant(lines.map((line) => JSON.parse(line)));
  const printed = (changed) => changed.map((value) => `${JSON.stringify(value)}\n`).join('');
  return fc.oneof(mutated(text), reshaped(values).map(printed));
}

describe('the store', SEARCH, () => {
  test.each([...files.keys()])('opens with any damage to %s, and keeps what it is then given', (name) => {
    const holds = async (text) => {
      const platter = new Platter();
      platter.files = new Map(files).set(name, Buffer.from(text));
      const untouched = new Map(platter.files);
      const opened = await open(platter).catch((error) => {
        expect([error.code, platter.files]).toEqual(['newer_format', untouched]);
      });
      if (!opened) return;
      await opened.write('f', 'after');
      await opened.write('g', 'last');
      const rows = [...opened.table.values()];
      await opened.store.close();

      const again = await open(platter);
      expect([...again.table.values()]).toEqual(rows);
      expect((await again.logged()).slice(-2)).toEqual(['after', 'last']);
    };
    const text = files.get(name).toString();
    const known = [text.replaceAll('"seq":3', '"seq":93'), text.replace('["notes","d"]', '["notes",null]')];
    return fuzz(damagedCopies(text), holds, { runs: 150, examples: known.map((each) => [each]) });
  });

  test('gives back any key and any text, from the journal and from a state file', () =>
    fuzz(fc.array(fc.tuple(mutated('key'), mutated('a "text"'))), async (notes) => {
      const platter = new Platter();
      const { write } = await open(platter);
      for (const [key, text] of notes) await write(key, text);
      for (const { table, logged, damaged } of [await open(platter), await open(platter)]) {
        for (const [key, text] of new Map(notes)) expect(table.get(key)).toEqual({ text });
        expect([await logged(), damaged]).toEqual([notes.map(([, text]) => text), []]);
      }
    }));
});
