/** Numbers in [0, 1) that replay from a seed (mulberry32), with the draws that tests make from them. */
export function seeded(seed) {
  let state = seed;
  const random = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(random() * limit);
  return Object.assign(random, {
    below,
    chance: (odds) => random() < odds,
    pick: (choices) => choices[below(choices.length)],
    /** A stream of its own, so that one part's timing does not change what another part draws. */
    fork: () => seeded(below(2 ** 32)),
  });
}
