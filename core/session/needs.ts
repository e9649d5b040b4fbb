// Whether a session needs the person, and why. The panel, the tray, channels and the CLI only present this.
import type { SessionView } from '../api/views.ts';
import type { Localized } from '../language.ts';
import { wordSlowTool } from '../wording/activity.ts';
import { wordFailure } from '../wording/failures.ts';
import { NOTES } from '../wording/notes.ts';
import { REQUEST_WORDS } from '../wording/requests.ts';
import { countQueuedByPerson } from './message.ts';
import type { OffReason, Session } from './session.ts';

export const NEED_KINDS = ['question', 'request', 'done', 'blocked', 'off'] as const;

export interface Need {
  kind: (typeof NEED_KINDS)[number];
  since: number;
  reason: Localized;
}

/** What a stored session and its view both have. */
interface SessionState
  extends Pick<Session, 'dialogueState' | 'stateSince' | 'request' | 'archived' | 'slowTool'> {
  attention: SessionView['attention'];
  offReason?: OffReason | null;
  wakeable?: boolean;
  failure?: Session['failure'];
  /** Where a view and a stored session keep the same thing. */
  sessionAutoContinue?: boolean;
  config?: { sessionAutoContinue: boolean };
  queued?: number;
  queue?: Session['queue'];
  conflict?: { at: number } | null;
}

export const CONFLICT: Localized = {
  en: 'Another chat is using this token',
  zh: '另一个对话正在使用这个 token',
};

/** The person did these, so they know. */
const OFF_BY_PERSON: OffReason[] = ['not-started', 'stopped', 'released'];

/** Every reason that it needs the person. What they have to decide comes before what they have to repair. */
export function needsOf(session: SessionState): Need[] {
  const { dialogueState, attention, conflict } = session;
  if (session.archived || dialogueState === 'ENDED') return [];
  const needs: Need[] = [];
  const request = attention?.kind === 'request' ? { ...attention, kind: attention.cause } : session.request;
  if (request) {
    const reason = { en: REQUEST_WORDS.en.needs[request.kind], zh: REQUEST_WORDS.zh.needs[request.kind] };
    needs.push({ kind: 'request', since: request.since, reason });
  }
  // The second chat gets no message until the person has chosen.
  if (conflict) needs.push({ kind: 'blocked', since: conflict.at, reason: CONFLICT });
  if (attention && attention.kind !== 'request') {
    const { kind, since, reason } = attention;
    needs.push({ kind, since, reason: { en: reason, zh: reason } });
  }
  if (session.slowTool) {
    const { name, since } = session.slowTool;
    needs.push({ kind: 'blocked', since, reason: wordSlowTool(name) });
  }
  const offReason = session.offReason ?? 'silent';
  const isKnown = OFF_BY_PERSON.includes(offReason) && (offReason === 'not-started' || !isStranded(session));
  if (dialogueState === 'OFF' && !isKnown && !goesOn(session)) {
    const failure = offReason === 'failed' && session.failure;
    const reason = failure
      ? wordFailure(failure)
      : { en: NOTES.en.off[offReason], zh: NOTES.zh.off[offReason] };
    needs.push({ kind: 'off', since: session.stateSince, reason });
  }
  return needs;
}

/** It is as good as waiting: it is woken for whatever comes next. */
function goesOn(session: SessionState): boolean {
  const { offReason, wakeable, attention, failure } = session;
  if (offReason === 'failed') return !!wakeable && (!failure || failure.retryAt !== undefined);
  const hasNext = attention !== null || !!(session.config ?? session).sessionAutoContinue;
  return !!wakeable && (offReason === 'resting' || (offReason === 'turn-ended' && hasNext));
}

/** The person's message waits for an agent that nothing will bring back. */
function isStranded({ queued, queue = {}, wakeable, offReason }: SessionState): boolean {
  return (!wakeable || offReason === 'cleared') && (queued ?? countQueuedByPerson({ queue })) > 0;
}

/** OFF takes no answer, so it counts only if it began after the person last looked, or holds up their message. */
export function openNeed(session: SessionState, seenAt: number): Need | undefined {
  return needsOf(session).find(({ kind, since }) => kind !== 'off' || since > seenAt || isStranded(session));
}

/** For counts and lists. */
export function needsPerson(session: SessionState, seenAt: number): boolean {
  return openNeed(session, seenAt) !== undefined;
}

export function includesNeed(needs: Need[], { kind, since }: Need): boolean {
  return needs.some((need) => need.kind === kind && need.since === since);
}

/** For notifications: gives each need once, and none from before `startedAt`, as of a session out of the archive. */
export function trackNewNeeds(): (
  session: SessionState & { token: string },
  startedAt: number,
) => Need | undefined {
  const known = new Map<string, Need[]>();
  return (session, startedAt) => {
    const earlier = known.get(session.token);
    const needs = needsOf(session);
    known.set(session.token, needs);
    return needs.find((need) => (earlier ? !includesNeed(earlier, need) : need.since > startedAt));
  };
}
