import { isAutomatic, type ListedMessage } from '../../core/session/message.ts';

export type Entry = { message: ListedMessage } | { collapsed: ListedMessage[] };

function isRoutine(message: ListedMessage): boolean {
  const { source, status = 'progress' } = message;
  return isAutomatic(message) || source === 'verifier' || (source === 'agent' && status === 'progress');
}

/**
 * Collapses each run of two or more automatic rounds, leaving its last report in view. Nothing after
 * `lastCollapsibleSeq` is collapsed, so a report does not vanish while the person reads it.
 */
export function collapseRounds(messages: ListedMessage[], lastCollapsibleSeq = Infinity): Entry[] {
  const entries: Entry[] = [];
  let run: ListedMessage[] = [];
  const closeRun = (next?: ListedMessage): void => {
    const lastReport = run.findLastIndex(({ source }) => source === 'agent');
    const endsInReport = next?.source === 'agent' && !isRoutine(next);
    const collapsed = endsInReport || lastReport < 0 ? run : run.slice(0, lastReport);
    const worthCollapsing = collapsed.filter(isAutomatic).length >= 2;
    if (worthCollapsing) entries.push({ collapsed });
    for (const message of run.slice(worthCollapsing ? collapsed.length : 0)) entries.push({ message });
    run = [];
  };
  for (const message of messages) {
    // A page may begin in the middle of a round.
    const startsRun = isAutomatic(message) || (entries.length === 0 && message.round !== undefined);
    if (
      isRoutine(message) &&
      (run.length > 0 || startsRun) &&
      (message.seq ?? Infinity) <= lastCollapsibleSeq
    ) {
      run.push(message);
    } else {
      closeRun(message);
      entries.push({ message });
    }
  }
  closeRun();
  return entries;
}
