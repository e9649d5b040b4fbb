import * as routes from '../../core/api/goals.ts';
import { ApiError } from '../../core/errors.ts';
import { auditTrail } from '../../core/goals/audit.ts';
import { cardMarkdown, cardOf } from '../../core/goals/card.ts';
import { attemptCount, type Goal } from '../../core/goals/goal.ts';
import { declineProposal } from '../../core/goals/rules.ts';
import { protectionSummary, stateOf } from '../../core/goals/state.ts';
import { requireLive } from '../../core/session/person.ts';
import type { Session } from '../../core/session/session.ts';
import { normalizeWorkspace } from '../../core/workspace.ts';
import { isSamePath } from '../../host/folder-id.ts';
import type { Capability, Hub, Started } from '../hub.ts';
import { followShownFiles } from '../lib/shown-files.ts';
import { recentMessages } from '../sessions/recent-messages.ts';
import { watchChecklists } from './checklists.ts';
import { checkClaims } from './claim-checker.ts';
import { goalsData } from './data.ts';
import { type Goals, openGoals } from './goals.ts';
import { suggestFor } from './suggest.ts';

const AUDITED_MESSAGES = 1000;

export const goalsCapability: Capability<Goals> = { data: goalsData, start };

async function start(hub: Hub): Promise<Started<Goals>> {
  const { api, store, settings } = hub;
  const { registry } = hub.sessions;
  const goals = await openGoals(hub);
  const { checklists } = goals;
  const follow = followShownFiles(hub);
  const view = (token: string): routes.GoalView => viewOf(goals.get(token), registry.require(token));

  api.serve(routes.setGoal, async ({ token, workspace, ...spec }) => {
    const current = registry.require(token).workspace;
    if (workspace !== undefined && !isSamePath(normalizeWorkspace(workspace), current))
      throw new ApiError(409, 'workspace_changed', {
        en: `The chat's workspace is ${current}, not ${workspace}.`,
        zh: `对话的工作区是 ${current}，不是 ${workspace}。`,
      });
    await goals.set(token, spec, { byPerson: true });
    return { goal: view(token) };
  });

  api.serve(routes.readGoal, ({ token }) => {
    const card = cardOf(registry.require(token), goals.get(token), checklists.get(token), settings.language);
    return { goal: view(token), card, markdown: card && cardMarkdown(card, settings.language) };
  });

  api.serve(routes.acceptChanges, async ({ token }) => {
    const accepted = await goals.accept(token);
    return { goal: view(token), accepted };
  });

  api.serve(routes.cancelGoal, ({ token }) => {
    if (!goals.active(registry.require(token).token))
      throw new ApiError(409, 'no_goal', {
        en: 'This chat has no goal under way.',
        zh: '这个对话没有进行中的目标。',
      });
    goals.abandon(token, 'cancelled');
    return { goal: view(token) };
  });

  api.serve(routes.declineGoal, ({ token }) => {
    registry.change(token, declineProposal);
    return { goal: view(token) };
  });

  api.serve(routes.suggestGoal, async ({ token }) => {
    const { workspace } = registry.require(token);
    return { suggestion: workspace ? await suggestFor(workspace) : { verify: [], floors: [] } };
  });

  api.serve(routes.readChecklist, async ({ token }) => {
    const path = checklists.get(token)?.path;
    if (path) {
      follow({ topic: 'goal', id: token }, [path]);
      await checklists.refresh(token);
    }
    return checklists.view(token);
  });

  api.serve(routes.setChecklist, async ({ token, path }) => {
    requireLive(registry.require(token));
    await checklists.choose(token, path);
    await store.saved();
    return checklists.view(token);
  });

  api.serve(routes.readAudit, async ({ token }) => {
    const messages = await recentMessages(store, registry.require(token), 0, AUDITED_MESSAGES);
    return { rounds: auditTrail(messages, goals.get(token)?.attempts ?? []) };
  });

  return { service: goals, hooks: watchChecklists(hub, checklists), resume: () => checkClaims(hub, goals) };
}

function viewOf(goal: Goal | undefined, session: Session): routes.GoalView {
  return {
    ...stateOf(goal, session),
    ...goal?.spec,
    attempts: goal ? attemptCount(goal) : 0,
    failures: goal?.failures ?? 0,
    workspace: goal?.workspace,
    defaults: goal?.protection && protectionSummary(goal.protection),
    unmatched: goal?.unmatched,
    output: goal?.lastRuns.at(-1)?.output,
    diff: goal?.survey?.diff || undefined,
    proposal: session.proposal,
  };
}
