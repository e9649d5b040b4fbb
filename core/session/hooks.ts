// Hooks ring and the tool delivers: an answer here only ever sends the agent back to its wait.
import type { HookAnswer, HookEvent } from '../api/hooks.ts';
import { clipToBytes, LIMITS } from '../limits.ts';
import { NOTES } from '../wording/notes.ts';
import { HOOK_MARKER, TO_AGENT } from '../wording/to-agent.ts';
import { followWorkspace, type ReportedWorkspace, reportedAfter } from '../workspace.ts';
import { openQuestion } from './answers.ts';
import { block, trippedBreaker } from './breakers.ts';
import { isHeldBack, onceResumed } from './held-back.ts';
import { goOff, noteContact } from './liveness.ts';
import { isFromPerson } from './message.ts';
import { receiveTypedPrompt } from './person.ts';
import { countQueuedByPerson, inOrder } from './queue.ts';
import { confirmIfShown, confirmUnlessLate, doubtOutgoing } from './receipts.ts';
import type { Session } from './session.ts';
import { addNote, enterState, type Turn } from './turn.ts';

const MAX_CALLS_BACK = 3;
const MAX_FAILED_TURNS = 3;

type Hooks = NonNullable<Session['hooks']>;
type EventOf<Kind extends HookEvent['kind']> = Extract<HookEvent, { kind: Kind }>;

export function noteHooks(turn: Turn, event: ReportedWorkspace & { transcriptPath?: string }): Hooks {
  const { session } = turn;
  const released = session.offReason === 'released' || session.offReason === 'idle-limit' || undefined;
  session.hooks ??= { toolsRunning: 0, callsBack: 0, failedTurns: 0, compactions: 0, released };
  session.hooks.transcriptPath = event.transcriptPath ?? session.hooks.transcriptPath;
  const last = session.hooks.workspace;
  const now = reportedAfter(last, event);
  const workspace = followWorkspace(session.workspace, { last, now, checkout: event.checkout });
  if (workspace && session.workspace && workspace !== session.workspace)
    addNote(turn, 'workspace', NOTES[turn.language].workspaceMoved(workspace));
  session.workspace = workspace;
  session.hooks.workspace = now;
  return session.hooks;
}

export function applyHook(turn: Turn, event: HookEvent): HookAnswer {
  if (event.subagent) {
    // Its parent is busy for as long as it is, and that is all that a subagent may tell us.
    if (turn.session.dialogueState === 'WORKING') noteContact(turn);
    return {};
  }
  const hooks = noteHooks(turn, event);
  switch (event.kind) {
    case 'prompt':
      return onPrompt(turn, hooks, event);
    case 'before-tool':
      return beforeTool(turn, hooks, event);
    case 'after-tool':
      return afterTool(turn, hooks, event);
    case 'stop':
      return onStop(turn, hooks, event);
    case 'compact':
      hooks.compactions += 1;
      return {};
    case 'end':
      goOff(turn, 'client-left');
      return {};
    case 'start':
      return {};
  }
}

function onPrompt(turn: Turn, hooks: Hooks, { text }: EventOf<'prompt'>): HookAnswer {
  // Some clients pass our own call-back through the prompt hook, and it must not pose as the person.
  if (text.includes(HOOK_MARKER)) return {};
  const context = invitation(turn);
  // Had the agent seen the last result, the hook after that call would have confirmed it.
  doubtOutgoing(turn.session);
  Object.assign(hooks, { toolsRunning: 0, released: undefined });
  showWork(turn);
  receiveTypedPrompt(turn, clipToBytes(text, LIMITS.inlineTextBytes));
  return turn.session.dialogueState === 'ENDED'
    ? { context: TO_AGENT[turn.language].endedInClient(countQueuedByPerson(turn.session)) }
    : { context };
}

function beforeTool(turn: Turn, hooks: Hooks, { chatTool }: EventOf<'before-tool'>): HookAnswer {
  if (chatTool) {
    if (!invitation(turn)) noteContact(turn);
    return {};
  }
  hooks.toolsRunning += 1;
  confirmUnlessLate(turn);
  showWork(turn);
  return {};
}

function afterTool(turn: Turn, hooks: Hooks, event: EventOf<'after-tool'>): HookAnswer {
  const { session } = turn;
  if (event.failure === 'interrupt') return stopByPerson(turn, event.chatTool !== undefined);
  if (event.chatTool) {
    if (event.failure) doubtOutgoing(session);
    else confirmIfShown(turn, event.resultText);
    return {};
  }
  hooks.toolsRunning = Math.max(0, hooks.toolsRunning - 1);
  const invited = invitation(turn);
  showWork(turn);
  return { context: invited ?? steering(turn) };
}

/** Calls the agent to a steering message, if its next wait would return that. */
function steering(turn: Turn): string | undefined {
  const { session, language } = turn;
  const next = inOrder(session)[0]?.message;
  if (!next?.steer || openQuestion(session)) return undefined;
  if (isFromPerson(next)) return TO_AGENT[language].steerWaiting(session.token);
  const isHeld = isHeldBack(session) || trippedBreaker(session, turn);
  return isHeld ? undefined : TO_AGENT[language].scriptWaiting(session.token);
}

function onStop(turn: Turn, hooks: Hooks, { outcome, readOnlyMode }: EventOf<'stop'>): HookAnswer {
  const { session, language } = turn;
  hooks.toolsRunning = 0;
  if (outcome === 'aborted') return stopByPerson(turn, true);
  if (onceResumed(session).paused || hooks.released) return letTurnEnd(turn, 'turn-ended');

  hooks.failedTurns = outcome === 'completed' ? 0 : hooks.failedTurns + 1;
  if (outcome === 'rate-limit' || hooks.failedTurns >= MAX_FAILED_TURNS) {
    const cause = outcome === 'rate-limit' ? outcome : 'failed-turns';
    const reason = NOTES[language].failures[cause];
    // An open question holds the session already, and a block in its place would lose it.
    if (openQuestion(session)) addNote(turn, 'blocked', reason);
    else if (session.attention?.cause !== cause) block(turn, cause, reason);
    return letTurnEnd(turn, 'turn-ended');
  }
  if (readOnlyMode) return letTurnEnd(turn, 'read-only-mode');
  if (hooks.callsBack >= MAX_CALLS_BACK) return letTurnEnd(turn, 'turn-ended');

  hooks.callsBack += 1;
  const continueWith = invitation(turn) ?? TO_AGENT[language].callBack(session.token);
  // Most clients ignore a call-back after a failed turn, so the agent is OFF until it shows otherwise.
  if (outcome === 'error') goOff(turn, 'turn-ended');
  else showWork(turn);
  return { continueWith };
}

function stopByPerson(turn: Turn, mayHaveLostResult: boolean): HookAnswer {
  Object.assign(turn.session, {
    paused: true,
    continueAsked: false,
    resumedBy: undefined,
    pausedWithAll: undefined,
  });
  if (mayHaveLostResult) doubtOutgoing(turn.session);
  return letTurnEnd(turn, 'stopped');
}

function letTurnEnd(turn: Turn, reason: 'turn-ended' | 'read-only-mode' | 'stopped'): HookAnswer {
  goOff(turn, reason);
  return {};
}

/** An adopted chat stays OFF until its agent has really joined. */
function showWork(turn: Turn): void {
  if (invitation(turn)) return;
  noteContact(turn);
  enterState(turn, 'WORKING');
}

function invitation({ session, language }: Turn): string | undefined {
  return session.offReason === 'not-started' ? TO_AGENT[language].join(session.token) : undefined;
}
