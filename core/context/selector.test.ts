import { expect, test } from 'vitest';
import { CONVERSATIONS, LOOSE_CONVERSATIONS, SHELF } from './conversations.testing.ts';
import { HELD_OUT, HELD_OUT_ON_OTHER_SHELF, OTHER_SHELF } from './held-out.testing.ts';
import { parsePlaybook } from './parse-playbook.ts';
import { libraryOf } from './selector.ts';

const libraryFrom = (shelf) =>
  libraryOf(
    Object.entries(shelf).map(([name, use]) =>
      parsePlaybook(`---\ndescription: ${use}\n---\nSteps.`, name, name),
    ),
    'digest',
  );

/** The first turn that comes out wrong, if any does. */
function faultIn(turns, library) {
  let before;
  for (const [message, wanted] of turns) {
    const { called, workingSet } = library.select(message, before);
    const passing = called.filter(({ configures }) => configures).map(({ name }) => `!${name}`);
    const got = [...passing, ...(workingSet?.names ?? [])].sort().join(' ');
    if (got !== wanted) return `"${message}" gave "${got}", not "${wanted}"`;
    before = workingSet;
  }
}

test.for([
  ['plain', Object.values(CONVERSATIONS), 0.9],
  ['loose', LOOSE_CONVERSATIONS, 0.9],
  ['held-out', HELD_OUT, 0.7],
  ['other project’s held-out', HELD_OUT_ON_OTHER_SHELF, 0.7, OTHER_SHELF],
])(
  'the %s conversations come out right at every turn',
  async ([, all, share, shelf = SHELF], { annotate }) => {
    const library = libraryFrom(shelf);
    const faults = all.map((turns) => faultIn(turns, library)).filter(Boolean);
    await annotate([`${all.length - faults.length} of ${all.length} right`, ...faults].join('\n'));
    expect(all.length - faults.length).toBeGreaterThanOrEqual(all.length * share);
  },
);

test.each(Object.keys(CONVERSATIONS).filter((name) => /rule|规则/.test(name)))('%s', (name) => {
  expect(faultIn(CONVERSATIONS[name], libraryFrom(SHELF))).toBeUndefined();
});
