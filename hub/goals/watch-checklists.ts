import { claimToVerify } from '../../core/goals/state.ts';
import { GOAL_WORDS, wordChecklist } from '../../core/goals/to-agent.ts';
import { claimDone } from '../../core/session/report.ts';
import type { Hub } from '../hub.ts';
import type { LoopHooks } from '../sessions/loop-hooks.ts';
import type { Checklists } from './checklists.ts';

/** A session that has no checklist is not searched for one after every report. */
const SEARCH_EVERY_MS = 30_000;

/** Reads a session's checklist when it starts, when its agent reports, and before each round. */
export function watchChecklists({ sessions, clock, log }: Hub, checklists: Checklists): LoopHooks {
  const { registry } = sessions;
  const readAt = new Map<string, number>();
  const refresh = (token: string): Promise<void> => {
    readAt.set(token, clock.now());
    return checklists.refresh(token).catch((error: unknown) => log.error('checklist not read', error));
  };
  registry.left.subscribe((token) => readAt.delete(token));

  const preflight: LoopHooks['preflight'] = async (session, _, language) => {
    await refresh(session.token);
    const words = GOAL_WORDS[language];
    const list = checklists.get(session.token);
    const rivals = checklists.rivalsOf(session);
    const isAtStake = list || checklists.isUnclear(session.token) || rivals.some(({ focus }) => focus);
    const lines = [
      list && !list.finishedAt && wordChecklist(list, language),
      checklists.isUnclear(session.token) && words.gateUnclear,
      isAtStake && rivals.length > 0 && words.gateShared(rivals.length),
    ].filter(Boolean);
    return lines.join('\n');
  };

  registry.changed.subscribe(({ before, after, added }) => {
    const { token, workspace } = after;
    const left = before?.workspace;
    if (left && workspace && left !== workspace)
      queueMicrotask(() => checklists.move(token, left, workspace));
    const report = workspace && added.find(({ source }) => source === 'agent');
    // The referee reads the checklist before it verifies a claim.
    if (!report || claimToVerify(after)) return;
    const isDue = clock.now() - (readAt.get(token) ?? 0) > SEARCH_EVERY_MS;
    if (report.status === 'done') void refresh(token).then(() => reopen(token, report.at));
    else if (isDue || checklists.get(token)) void refresh(token);
  });

  /** The `done` was taken at its word, because the checklist, or its open items, were not yet known. */
  function reopen(token: string, at: number): void {
    const { focus, attention } = registry.get(token) ?? {};
    if (focus && attention?.kind === 'done' && attention.since === at) registry.change(token, claimDone);
  }

  return { beforeRound: refresh, preflight };
}
