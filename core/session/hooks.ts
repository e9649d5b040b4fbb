// What a hook event does to a session. An answer here carries no message: it only sends the agent back to its wait.

import { isWaitTool } from '../api/agent.ts';
import type { HookAnswer, HookEvent } from '../api/hooks.ts';
import { clipToBytes, LIMITS } from '../limits.ts';
import { withoutSecrets } from '../text/without-secrets.ts';
import { NOTES } from '../wording/notes.ts';
import { HOOK_MARKER, TO_AGENT } from '../wording/to-agent.ts';
import { followWorkspace, type ReportedWorkspace, reportedAfter } from '../workspace.ts';
import { trippedBreaker } from './breakers.ts';
import { failTurn } from './failures.ts';
import { countQueuedByPerson, inOrder, isFromPerson } from './message.ts';
import { receiveTypedPrompt } from './person.ts';
import { confirmIfShown, confirmUnlessLate, doubtOutgoing } from './receipts.ts';
import type { OffReason, Session } from './session.ts';
import { goOff, isOccupied, isPausedOrBlocked, noteContact, onceResumed, openQuestion } from './state.ts';
import { addNote, enterState, type Transaction } from './transaction.ts';
import { giveUpWaking } from './waking.ts';

const MAX_CALLS_BACK = 3;
const FAILURE_BYTES = 600;
/** A turn may still have been running in these, so it can yet fail. */
const MAY_FAIL: OffReason[] = ['silent', 'turn-ended', 'resting', 'failed'];

type Hooks = NonNullable<Session['hooks']>;
type EventOf<Kind extends HookEvent['kind']> = Extract<HookEvent, { kind: Kind }>;

export function noteHooks(tx: Transaction, event: ReportedWorkspace & { transcriptPath?: string }): Hooks {
  const { session } = tx;
  const released = session.offReason === 'released' || session.offReason === 'idle-limit' || undefined;
  session.hooks ??= { toolsRunning: 0, callsBack: 0, compactions: 0, released };
  session.hooks.transcriptPath = event.transcriptPath ?? session.hooks.transcriptPath;
  const last = session.hooks.workspace;
  const now = reportedAfter(last, event);
  const workspace = followWorkspace(session.workspace, { last, now, checkout: event.checkout });
  if (workspace && session.workspace && workspace !== session.workspace)
    addNote(tx, 'workspace', NOTES[tx.language].workspaceMoved(workspace));
  session.workspace = workspace;
  session.hooks.workspace = now;
  return session.hooks;
}

/**
 * Clients give up on a call in silence, and a message handed to such a wait would only have to be repeated. This
 * tells whether the event shows that the open wait is over, and why. Only `died` says anything of a time limit.
 */
export function waitEndedBy(event: HookEvent): 'person' | 'chat-closed' | 'died' | undefined {
  if (event.subagent) return undefined;
  switch (event.kind) {
    case 'prompt':
      return 'person';
    case 'end':
      return 'chat-closed';
    case 'stop':
      return event.outcome === 'aborted' ? 'person' : 'died';
    case 'before-tool':
      return isWaitTool(event.chatTool?.name) ? 'died' : undefined;
    case 'after-tool':
      if (event.failure === 'interrupt') return 'person';
      return event.failure && isWaitTool(event.chatTool?.name) ? 'died' : undefined;
    default:
      return undefined;
  }
}

export function applyHook(tx: Transaction, event: HookEvent): HookAnswer {
  if (event.subagent) {
    // Its parent is busy for as long as it is, and that is all that a subagent may tell us.
    if (tx.session.dialogueState === 'WORKING') noteContact(tx);
    return {};
  }
  const hooks = noteHooks(tx, event);
  hooks.holdsStop ||= event.holdsStop;
  switch (event.kind) {
    case 'prompt':
      return onPrompt(tx, hooks, event);
    case 'before-tool':
      return beforeTool(tx, hooks, event);
    case 'after-tool':
      return afterTool(tx, hooks, event);
    case 'stop':
      return onStop(tx, hooks, event);
    case 'compact':
      hooks.compactions += 1;
      return {};
    case 'resume':
      return onResume(tx, hooks);
    case 'end':
      return onEnd(tx, event.cleared ? 'cleared' : 'client-left');
    case 'start':
      return {};
  }
}

function onPrompt(tx: Transaction, hooks: Hooks, { text }: EventOf<'prompt'>): HookAnswer {
  // Some clients pass our own call-back through the prompt hook, and it must not pose as the person.
  if (text.includes(HOOK_MARKER)) return {};
  const context = invitation(tx);
  // Had the agent seen the last result, the hook after that call would have confirmed it.
  doubtOutgoing(tx.session);
  Object.assign(hooks, { toolsRunning: 0, released: undefined });
  showWork(tx);
  receiveTypedPrompt(tx, clipToBytes(text, LIMITS.inlineTextBytes));
  return tx.session.dialogueState === 'ENDED'
    ? { context: TO_AGENT[tx.language].endedInClient(countQueuedByPerson(tx.session)) }
    : { context };
}

function beforeTool(tx: Transaction, hooks: Hooks, { chatTool }: EventOf<'before-tool'>): HookAnswer {
  if (chatTool) {
    if (!invitation(tx)) noteContact(tx);
    return {};
  }
  hooks.toolsRunning += 1;
  confirmUnlessLate(tx);
  showWork(tx);
  return {};
}

function afterTool(tx: Transaction, hooks: Hooks, event: EventOf<'after-tool'>): HookAnswer {
  const { session } = tx;
  if (event.failure === 'interrupt') return stopByPerson(tx, event.chatTool !== undefined);
  if (event.chatTool) {
    if (event.failure) doubtOutgoing(session);
    else confirmIfShown(tx, event.resultText);
    return {};
  }
  hooks.toolsRunning = Math.max(0, hooks.toolsRunning - 1);
  const invited = invitation(tx);
  showWork(tx);
  // An agent that the person set going in its client has had no message to tell it of an undo.
  const news = [...(session.undone ?? []), invited ?? steering(tx)].filter(Boolean);
  session.undone = undefined;
  return { context: news.join('\n') || undefined };
}

/** Calls the agent to a steering message, if its next wait would return that. */
function steering(tx: Transaction): string | undefined {
  const { session, language } = tx;
  const next = inOrder(session)[0]?.message;
  if (!next?.steer || openQuestion(session)) return undefined;
  if (isFromPerson(next)) return TO_AGENT[language].steerWaiting(session.token);
  const isHeld = isPausedOrBlocked(session) || trippedBreaker(session, tx);
  return isHeld ? undefined : TO_AGENT[language].scriptWaiting(session.token);
}

function onStop(tx: Transaction, hooks: Hooks, event: EventOf<'stop'>): HookAnswer {
  const { session, language } = tx;
  const { outcome } = event;
  hooks.toolsRunning = 0;
  // Where the stop hook is the waker, each stop tells whether there is one.
  if (hooks.holdsStop) session.wakeable = (event.holdsStop && !hooks.released) || undefined;
  if (outcome === 'aborted') return stopByPerson(tx, true);
  if (hooks.released) return letTurnEnd(tx, 'turn-ended');
  if (outcome !== 'completed') return onFailure(tx, hooks, event);
  if (session.offReason === 'resting' && session.wakeable) return {};

  session.failure = undefined;
  const { paused } = onceResumed(session);
  if (event.readOnlyMode && !paused) return letTurnEnd(tx, 'read-only-mode');
  if (paused || hooks.callsBack >= MAX_CALLS_BACK) {
    giveUpWaking(tx);
    return letTurnEnd(tx, 'turn-ended');
  }
  hooks.callsBack += 1;
  const continueWith = invitation(tx) ?? TO_AGENT[language].callBack(session.token);
  showWork(tx);
  return { continueWith };
}

function onFailure(tx: Transaction, hooks: Hooks, { outcome, failure }: EventOf<'stop'>): HookAnswer {
  const { session, language } = tx;
  if (session.offReason && !MAY_FAIL.includes(session.offReason)) return {};
  const text = failure?.text && clipToBytes(withoutSecrets(failure.text).trim(), FAILURE_BYTES);
  failTurn(tx, outcome === 'error' ? 'error' : 'limit', { ...failure, text });
  const isLeft = session.wakeable || failure?.retriesItself || session.failure?.retryAt === undefined;
  if (isLeft || isPausedOrBlocked(session) || outcome !== 'error') return {};
  // With no waker, a call-back is the only retry. Most clients ignore it, so the agent stays OFF.
  if (hooks.callsBack >= MAX_CALLS_BACK) return {};
  hooks.callsBack += 1;
  return { continueWith: TO_AGENT[language].callBack(session.token) };
}

/** Whichever of the hub and the client comes first resumes the chat, and the other does not. */
function onResume(tx: Transaction, hooks: Hooks): HookAnswer {
  const { session } = tx;
  const isBack = hooks.resumed && isOccupied(session) && !session.wakes;
  hooks.resumed = undefined;
  if (isBack) return { skip: NOTES[tx.language].alreadyResumed };
  if (session.attention?.cause === 'rate-limit') session.attention = null;
  showWork(tx);
  return {};
}

/** A chat that was OFF already could still be woken, until now. */
function onEnd(tx: Transaction, reason: 'cleared' | 'client-left'): HookAnswer {
  if (tx.session.wakeable) enterState(tx, 'WORKING');
  goOff(tx, reason);
  return {};
}

function stopByPerson(tx: Transaction, mayHaveLostResult: boolean): HookAnswer {
  Object.assign(tx.session, {
    paused: true,
    continueAsked: false,
    resumedBy: undefined,
    pausedWithAll: undefined,
  });
  if (mayHaveLostResult) doubtOutgoing(tx.session);
  if (wasStillRunning(tx.session)) {
    tx.session.failure = undefined;
    enterState(tx, 'WORKING');
  }
  return letTurnEnd(tx, 'stopped');
}

/** An OFF chat may have a retry that its client has scheduled, or a stop hook, for the person to stop. */
function wasStillRunning({ hooks, offReason, failure }: Session): boolean {
  if (offReason === 'failed' && failure?.retriesItself) return true;
  return !!hooks?.holdsStop && !!offReason && MAY_FAIL.includes(offReason);
}

function letTurnEnd(tx: Transaction, reason: 'turn-ended' | 'read-only-mode' | 'stopped'): HookAnswer {
  goOff(tx, reason);
  return {};
}

/** An adopted chat stays OFF until its agent has really joined. */
function showWork(tx: Transaction): void {
  if (invitation(tx)) return;
  noteContact(tx);
  enterState(tx, 'WORKING');
}

function invitation({ session, language }: Transaction): string | undefined {
  return session.offReason === 'not-started' ? TO_AGENT[language].join(session.token) : undefined;
}
