// What the fuzz tests share. FUZZ_RUNS=N searches N times longer from a new seed; FUZZ_SEED replays a failure.
import { Script } from 'node:vm';
import fc from 'fast-check';

export const MIB = 1024 * 1024;

const { FUZZ_RUNS, FUZZ_SEED } = process.env;
const [seed = FUZZ_RUNS ? Date.now() % 2 ** 31 : 1, path] = FUZZ_SEED?.split('/') ?? [];

/** Options for a test that fuzzes: a long search takes as long as it takes. */
export const SEARCH = FUZZ_RUNS ? { timeout: 0 } : {};

/** Linear work on a mebibyte ends a hundred times sooner than this, and quadratic work many times later. */
const HANG_MS = 20_000;
const call = new Script('work()');

/** Gives what `work` gives, or throws if it never ends. A test's own timeout cannot stop a busy loop. */
export function finishes(work) {
  return call.runInNewContext({ work }, { timeout: HANG_MS });
}

/** Checks that `holds` throws for no input. */
export async function fuzz(input, holds, { runs = 200, ...options } = {}) {
  const property = fc.asyncProperty(input, async (value) => void (await holds(value)));
  const numRuns = runs * Number(FUZZ_RUNS ?? 1);
  const found = await fc.check(property, { seed: Number(seed), path, numRuns, ...options });
  if (!found.failed) return;
  const shown = fc
    .stringify(found.counterexample[0])
    .replace(/(.{1,6}?)\1{20,}/gs, '$1…')
    .slice(0, 2000);
  const replay = `FUZZ_SEED=${found.seed}/${found.counterexamplePath}`;
  throw new Error(`${replay} replays this failure, on ${shown}`, { cause: found.errorInstance });
}

const ODD_PIECES = [
  ...'\n\r\t \0\x07\x1b"\'`\\[]{}<>:,#*-|.0x\u2028\uFEFF\u00A0\u0301字🙂',
  ...['\r\n', '\uD83D', '__proto__', 'constructor', 'null', '1e999', '-1'],
];
const oddPiece = fc.constantFrom(...ODD_PIECES);

/** Unlike `fc.nat`, it does not favour the two ends. */
const place = fc.noBias(fc.nat());

/** One of the samples after a few cuts, insertions and copies. */
export function mutated(...samples) {
  const edit = fc.record({ at: place, cut: fc.nat(8), put: fc.oneof(oddPiece, place, fc.constant('')) });
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 5 })).map(([sample, edits]) =>
    edits.reduce((text, { at, cut, put }) => {
      const from = at % (text.length + 1);
      const added = typeof put === 'string' ? put : sample.slice(put % sample.length).slice(0, 12);
      return text.slice(0, from) + added + text.slice(from + cut);
    }, sample),
  );
}

/** Values that are not text, among them an object that cannot be turned into any. */
export const oddValue = fc.constantFrom(
  ...[null, true, false, 0, -1, 0.5, 2 ** 31, 2 ** 53, 1e308, -1e308],
  ...[[], [null], [[]], {}, { toString: 0 }, [{ toString: 0 }], JSON.parse('{"__proto__":{"a":1}}')],
);

function placesIn(value, trail = []) {
  const inside = typeof value === 'object' && value ? Object.keys(value) : [];
  return inside.flatMap((key) => [[...trail, key], ...placesIn(value[key], [...trail, key])]);
}

function withValueAt(node, [key, ...rest], value) {
  if (key === undefined) return value;
  const changed = withValueAt(node[key], rest, value);
  return Array.isArray(node) ? node.with(Number(key), changed ?? null) : { ...node, [key]: changed };
}

/** A value of `samples`, which is an arbitrary, with a few of its parts dropped or replaced. */
export function reshaped(samples, replacement = fc.oneof(oddValue, oddPiece)) {
  const edit = fc.tuple(place, fc.option(replacement, { nil: undefined }));
  return fc.tuple(samples, fc.array(edit, { maxLength: 3 })).map(([sample, edits]) =>
    edits.reduce((value, [at, put]) => {
      const places = placesIn(value);
      return places.length > 0 ? withValueAt(value, places[at % places.length], put) : value;
    }, sample),
  );
}

/** Places at which to cut a stream, for `chunksOf`. */
export const cuts = fc.array(place, { maxLength: 30, size: 'max' });

export function chunksOf(bytes, places) {
  const ends = [...places.map((at) => at % (bytes.length + 1)), bytes.length].sort((a, b) => a - b);
  return ends.map((end, index) => Buffer.from(bytes.subarray(ends[index - 1] ?? 0, end)));
}

/**
 * Checks that `read` ends on texts of about `bytes` that repeat one short piece, which is what makes a regular
 * expression backtrack. Each is `[before, piece, after]`: first the `known` ones, then some cut from `samples`.
 */
export function neverHangs(read, { samples, bytes = MIB, known = [], runs = 3 }) {
  const stretch = fc
    .tuple(fc.constantFrom(...samples), place, fc.integer({ min: 1, max: 12 }), fc.nat(3), oddPiece)
    .map(([sample, at, length, kind, odd]) => {
      const from = at % sample.length;
      const piece = [sample[from], sample[from], sample.slice(from, from + length), odd][kind];
      return [
        sample.slice(0, from),
        piece,
        (length % 2 ? '' : `x${odd}x`) + sample.slice(from + (length % 3)),
      ];
    });
  const holds = ([before, piece, after = '']) => {
    const times = (bytes - Buffer.byteLength(before + after)) / Buffer.byteLength(piece);
    return finishes(() => read(before + piece.repeat(times) + after));
  };
  const examples = known.map((each) => [each]);
  return fuzz(stretch, holds, { runs: runs + known.length, examples, endOnFailure: true });
}
