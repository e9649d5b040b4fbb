import type { Hub, StopReason } from '../hub.ts';

export type Lifetime = Pick<Hub, 'onStop' | 'stop' | 'stopped'>;

export function newLifetime(): Lifetime {
  const undos: ((reason: StopReason) => unknown)[] = [];
  let begin: (reason: StopReason) => void = () => {};
  const stopped = new Promise<StopReason>((resolve) => {
    begin = resolve;
  }).then(async (reason) => {
    // One that fails must not keep the store from closing or the lock from being freed.
    for (const undo of undos.toReversed()) await (async () => undo(reason))().catch(console.error);
    return reason;
  });
  return {
    stopped,
    onStop: (undo) => void undos.push(undo),
    async stop(reason) {
      begin(reason);
      await stopped;
    },
  };
}
