import type { Badge, RequestAttention, SessionView } from '../api/views.ts';
import { comingStep } from '../modes/modes.ts';
import { REQUEST_WORDS } from '../wording/requests.ts';
import { countQueuedByPerson } from './message.ts';
import { isAnswer } from './person.ts';
import { RUN_OUTCOMES, type Session } from './session.ts';
import { isOccupied, onceResumed, openClaim } from './state.ts';
import { type RuleContext, spentOf } from './transaction.ts';
import { automaticDueAt } from './wait.ts';
import { resumesAt } from './waking.ts';

/** What only a running hub knows about a session. */
export interface LinkState {
  pendingWait: boolean;
  linked: boolean;
}

export function viewOf(
  session: Session,
  context: RuleContext,
  link: LinkState,
  clientLabel: string | null,
): SessionView {
  const { dialogueState, conflict, renewals, customMode } = session;
  const spent = spentOf(session);
  const waking = dialogueState === 'OFF' ? wakingOf(session, link) : undefined;
  const isResting = waking === 'wakes' && session.offReason === 'resting';
  const { paused, attention: remaining } = onceResumed(session);
  // A message that cannot reach the agent settles nothing.
  const own = waking && waking !== 'wakes' ? session.attention : remaining;
  const attention = requestAttention(session, context) ?? own;
  const autoDueAt = dialogueState === 'WAITING' ? (automaticDueAt(session, context) ?? null) : null;
  return {
    token: session.token,
    title: session.title,
    planLabel: session.planLabel,
    workspace: session.workspace,
    client: session.client,
    clientLabel,
    composerId: session.conversation?.id ?? null,
    createdAt: session.createdAt,
    status: dialogueState === 'ENDED' ? 'ended' : dialogueState === 'WAITING' ? 'waiting' : 'holding',
    badge:
      (session.run && runBadgeOf(session, { attention, paused })) ??
      badgeOf({ dialogueState: isResting ? 'WAITING' : dialogueState, attention }, autoDueAt !== null),
    dialogueState,
    pendingWait: link.pendingWait,
    linked: link.linked,
    connectionHeld: dialogueState !== 'ENDED',
    cursorOccupied: isOccupied(session),
    stateSince: session.stateSince,
    lastContactAt: session.lastContactAt,
    offReason: session.offReason ?? null,
    wakeable: session.wakeable,
    waking,
    resumesAt: waking && resumesAt(session, context),
    failure: session.offReason === 'failed' ? session.failure : undefined,
    hooksActive: session.hooks !== undefined,
    queued: countQueuedByPerson(session),
    answerQueued: Object.values(session.queue).some((entry) => isAnswer(session, entry)) || undefined,
    paused,
    pausedWithAll: session.pausedWithAll,
    interrupted: session.interrupted,
    slowTool: session.slowTool,
    archived: session.archived ?? false,
    attention,
    conflict: conflict ? { composerId: conflict.id, title: conflict.title ?? null, at: conflict.at } : null,
    joinOffered: session.lookalikes && true,
    summary: session.report?.summary || null,
    ...session.config,
    step: comingStep(session).id,
    autoDueAt,
    continueAsked: session.continueAsked || !!session.roundAsked,
    customMode: customMode && { name: customMode.name, steps: customMode.steps.map(({ label }) => label) },
    hasGoal: session.focus && true,
    verifying: (openClaim(session) && !session.paused && !session.attention) || undefined,
    proposal: session.proposal,
    compactions: session.hooks?.compactions,
    budget: session.budget,
    spent: {
      since: spent.startedAt,
      timeMs: spent.spentMs ?? 0,
      rounds: spent.rounds,
      tokens: spent.tokens ?? null,
      costUsd: spent.costUsd,
    },
    totalRounds: session.totalRounds,
    renewalsToday: renewals.day === context.day ? renewals.count : 0,
  };
}

function requestAttention({ request }: Session, { language }: RuleContext): RequestAttention | undefined {
  if (!request) return undefined;
  const { id, kind, since } = request;
  return { kind: 'request', cause: kind, id, since, reason: REQUEST_WORDS[language].needs[kind] };
}

function wakingOf({ offReason, wakeable, serverId }: Session, { linked }: LinkState): SessionView['waking'] {
  if (offReason === 'client-left') return 'closed';
  if (wakeable) return offReason === 'cleared' ? 'cleared' : 'wakes';
  return serverId && !linked ? 'closed' : 'cannot';
}

/** Nothing where a run is like any other session. It has no tab, so a reply reaches it even when it is OFF. */
function runBadgeOf(
  { run, dialogueState, wakeAt, report }: Session,
  { attention, paused }: Pick<SessionView, 'attention' | 'paused'>,
): Badge | undefined {
  if (run === 'merging') return run;
  if (dialogueState === 'ENDED') return RUN_OUTCOMES.find((outcome) => outcome === run);
  if (attention) return attention.cause === 'run' ? 'crashed' : attention.kind;
  if (dialogueState === 'WORKING') return run === 'queued' ? run : undefined;
  if (paused) return 'stopped';
  return report?.sleeps && wakeAt !== undefined ? 'sleeping' : undefined;
}

/** OFF outranks a question: answering a dead tab must not look as if it would reach anyone. */
function badgeOf(
  { dialogueState, attention }: Pick<SessionView, 'dialogueState' | 'attention'>,
  autoIsDue: boolean,
): Badge {
  if (dialogueState === 'ENDED') return 'ended';
  if (dialogueState === 'OFF' && attention?.kind !== 'request') return 'off';
  if (attention) return attention.kind;
  if (dialogueState === 'WORKING') return 'working';
  return autoIsDue ? 'auto' : 'waiting';
}
