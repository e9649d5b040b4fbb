import { InvalidArgumentError } from 'commander';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAssignments } from '../addons/brain/cli/assignments.ts';
import { ApiError } from '../core/errors.ts';
import { fuzz, mutated, neverHangs, SEARCH } from '../core/fuzz.testing.ts';
import { parseAssignment } from './commands/config.ts';
import { parseFloor } from './commands/goal.ts';
import { mcpServer } from './triggers/run-options.ts';

/** The longest argument that Linux passes on. */
const ARGUMENT_BYTES = 128 * 1024;

const orRefused = (split) => (text) => {
  try {
    return split(text);
  } catch (error) {
    if (!(error instanceof ApiError || error instanceof InvalidArgumentError)) throw error;
  }
};

test.each([
  ['config', parseAssignment, ['maxRounds=50', 'Sound=off', 'customMode=tdd', 'a={"b":[1]}']],
  [
    'brain config',
    (word) => parseAssignments([word]),
    ['port=8080', 'enabled=on', 'allowedOrigins=http://localhost:1, http://localhost:2'],
  ],
  ['--mcp', mcpServer, [`docs=node "my server.js" --name 'a b'`]],
  ['--floor', parseFloor, ['tests=# pass (\\d+)', 'lines>=80.5=(\\d+)%']],
])('%s splits or refuses any word, and never hangs', SEARCH, async (_, split, samples) => {
  for (const sample of samples) expect(split(sample)).toBeDefined();
  await fuzz(mutated(...samples), orRefused(split));
  await neverHangs(orRefused(split), { samples, bytes: ARGUMENT_BYTES });
});

test('a value keeps every = after the first', SEARCH, () =>
  fuzz(mutated('a=b=c'), (value) => {
    expect(parseAssignment(`customMode=${value}`)).toEqual(['customMode', value]);
    expect(parseFloor(`tests>=3=x${value}`)).toEqual({ name: 'tests', min: 3, pattern: `x${value}` });
  }),
);

test('--mcp gives back each quoted word', SEARCH, () => {
  const word = mutated('C:\\My Files\\a=b.js').map((text) => text.replaceAll('"', ''));
  return fuzz(fc.array(word), (args) => {
    const line = args.map((each) => `"${each}"`).join(' ');
    expect(mcpServer(`docs=node ${line}`)).toEqual({ docs: { command: 'node', args } });
  });
});

test("a floor's minimum is a number, or the floor is refused", SEARCH, () =>
  fuzz(fc.string({ unit: fc.constantFrom(...'019.'), minLength: 1 }), (min) => {
    const floor = orRefused(parseFloor)(`tests>=${min}=(\\d+)`);
    expect(floor?.min).toBe(Number.isNaN(Number(min)) ? undefined : Number(min));
  }),
);
