import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fuzz, MIB, mutated, neverHangs, SEARCH } from '../../../core/fuzz.testing.ts';
import { isRecord } from '../../../core/json.ts';
import { UnusableFileError, valueAt } from './format.ts';
import { json5 } from './json5.ts';
import { jsonc } from './jsonc.ts';
import { toml } from './toml.ts';

const JSONC = [
  '\uFEFF{\r\n\t// mine, }\r\n\t"servers": { "other": {"args": [1, "a//b",]}, /* x */ },\r\n\t"z": null\r\n}',
  '{"a": 1, "servers": {"ours": {"old": true}, // why\n "other": 2}}\n',
];
const JSON5 = ["// mine\n{ servers: { other: 'it\\'s', ours: +1, }, n: 0x1f, /* x */ }", ...JSONC];
const TOML = [
  '# mine\nmodel = "a"\n\n[servers.other]\nargs = [1, 2,] # why\n\n[servers.ours]\nx = 1\n[servers.ours.env]\nA = "b"\n',
  'servers = { other = { a = 1 }, ours.x = 2 }\r\n[[list]]\r\ntext = """\r\n[servers.ours]"""\r\n',
  '[servers]\nours = { x = 1 }\nother.y = 2\n',
];
const PATH = ['servers', 'ours'];

/** Nothing, where the file is refused in words for the person. */
function unlessRefused(edit) {
  try {
    return edit();
  } catch (error) {
    if (!(error instanceof UnusableFileError)) throw error;
    return undefined;
  }
}

function allButOurs({ servers, ...rest }) {
  const { ours: _, ...others } = isRecord(servers) ? servers : {};
  return { ...rest, others };
}

describe.each([
  ['JSONC', jsonc, JSONC],
  ['JSON5', json5, JSON5],
  ['TOML', toml, TOML],
])('%s', SEARCH, (_, format, samples) => {
  test('a file is refused, or takes our entry and gives it up again with all else unchanged', () => {
    const entry = fc.record({ command: fc.string({ unit: 'binary' }), args: fc.array(fc.string()) });
    const holds = ([text, ours]) => {
      const added = unlessRefused(() => format.parse(text) && format.set(text, PATH, ours));
      if (added === undefined) return;
      const [before, during, after] = [text, added, format.remove(added, PATH)].map(format.parse);
      expect([valueAt(during, PATH), valueAt(after, PATH)]).toEqual([ours, undefined]);
      expect([during, after].map(allButOurs)).toEqual([before, before].map(allButOurs));
    };
    return fuzz(fc.tuple(mutated(...samples), entry), holds, { runs: 400 });
  });

  test('no file hangs an edit, or nests too deep for a refusal', () =>
    neverHangs((text) => unlessRefused(() => format.remove(format.set(text, PATH, { a: 1 }), PATH)), {
      samples,
      bytes: MIB / 16,
      known: [[format === toml ? 'a = ' : '{"a":', '[']],
      runs: 4,
    }));
});
