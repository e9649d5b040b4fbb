import { expect, test } from 'vitest';
import { protectOf, runInput, runSpec, toRunSpec } from './run.ts';

const RUN = { agent: 'claude', folder: '/shop', verify: ['npm test'] };
const given = (fields) => protectOf(toRunSpec(runInput.parse({ ...RUN, ...fields })));

test('a run protects by default, and only a caller’s empty list turns that off', () => {
  expect([given({}), given({ protect: ['docs'] }), given({ protect: [] })]).toEqual([
    undefined,
    ['docs'],
    [],
  ]);
});

test('a trigger stored with an empty list protects by default, also once it has been edited', () => {
  const stored = runSpec.parse({ ...RUN, protect: [] });
  expect([protectOf(stored), given(stored)]).toEqual([undefined, undefined]);
});
