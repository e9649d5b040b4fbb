import type { Language } from '../language.ts';
import type { RequestKind } from '../requests/request.ts';
import type { ListedMessage } from '../session/message.ts';
import type {
  Attention,
  Budget,
  Failure,
  OffReason,
  Proposal,
  Session,
  SessionConfig,
} from '../session/session.ts';
import type { Settings } from '../settings.ts';

export interface LinkStatus {
  /** A wait is open right now. */
  pendingWait: boolean;
  /** True until the session is ended. */
  connectionHeld: boolean;
  /** An MCP server is attached. */
  linked: boolean;
  /** The agent is waiting or working. */
  cursorOccupied: boolean;
  dialogueState: Session['dialogueState'];
}

/** `auto` is 续跑, `waiting` is 挂起 and `working` is 保活. */
export type Badge =
  'auto' | 'waiting' | 'working' | 'off' | 'request' | 'question' | 'done' | 'blocked' | 'ended' | RunBadge;

/** The states that only a headless run has. */
type RunBadge = 'crashed' | 'stopped' | 'sleeping' | Exclude<Session['run'], 'begun' | undefined>;

/** Shown in the place of any other attention while the session has an open request: `id` is its oldest. */
export interface RequestAttention extends Omit<Attention, 'kind'> {
  kind: 'request';
  cause: RequestKind;
}

/** A session as every client of the hub sees it. Times are milliseconds since 1970. */
export interface SessionView extends LinkStatus, SessionConfig {
  token: string;
  title: string;
  planLabel: string | null;
  workspace: string | null;
  client: string | null;
  clientLabel: string | null;
  composerId: string | null;
  createdAt: number;
  status: 'waiting' | 'holding' | 'ended';
  badge: Badge;
  stateSince: number;
  lastContactAt: number;
  offReason: OffReason | null;
  /** Its client has a waker, so a message reaches it even after its turn has ended. */
  wakeable?: boolean;
  /** For an OFF chat: a message wakes it, or why not. */
  waking?: 'wakes' | 'closed' | 'cleared' | 'cannot';
  /** When an OFF chat goes on by itself. */
  resumesAt?: number;
  /** Why its turn failed, while it is OFF for that. */
  failure?: Failure;
  /** Our hooks have fired in this conversation. */
  hooksActive: boolean;
  /** How many of the person's messages wait in the queue. */
  queued: number;
  /** One of them answers the open question. */
  answerQueued?: boolean;
  paused: boolean;
  /** Only Pause all has paused it. */
  pausedWithAll?: boolean;
  /** The person has interrupted it, and it has not waited since. */
  interrupted?: boolean;
  /** The tool that a working agent is running. */
  tool?: { name: string; summary: string; since: number };
  /** Since when a tool has been running unusually long. */
  slowTool?: Session['slowTool'];
  archived: boolean;
  attention: Attention | RequestAttention | null;
  conflict: { composerId: string; title: string | null; at: number } | null;
  /** It looks like an earlier session, and the person has yet to join the two or keep them apart. */
  joinOffered?: boolean;
  /** The first line of the agent's last report. */
  summary: string | null;
  /** The id of the mode's next step. */
  step: string;
  /** When the next automatic message goes out, if one is on its way. */
  autoDueAt: number | null;
  continueAsked: boolean;
  /** Takes the place of `continueMode`. `step` is then the number of one of its steps, from 1. */
  customMode?: { name: string; steps: string[] };
  /** It has an unfinished goal or checklist, so its `done` is verified. */
  hasGoal?: boolean;
  verifying?: boolean;
  /** A goal that the agent suggests, and the person has yet to approve. */
  proposal?: Proposal;
  /** How often the client has compacted this chat, where a hook tells. */
  compactions?: number;
  budget: Budget;
  /** `tokens` is null where the client reports none, and that budget is then not enforced. */
  spent: { since: number; timeMs: number; rounds: number; tokens: number | null; costUsd?: number };
  totalRounds: number;
  renewalsToday: number;
}

/** Something that the person should know about the hub itself: it moved port, or set a file aside. */
export interface Notice {
  id: string;
  code: string;
  text: string;
}

interface Totals {
  roundsToday: number;
}

export interface HubState {
  /** In order of creation, without the archived ones. */
  sessions: SessionView[];
  settings: Settings;
  /** The language in force, once `auto` and `PCHAT_LANG` are taken into account. */
  language: Language;
  totals: Totals;
  notices: Notice[];
  version: string;
}

/** The events of `GET /api/events`, by name. A stream that cannot resume starts with `state`. */
export interface HubEvents {
  state: HubState;
  /** Created or changed. One that says `archived` leaves the list. */
  session: SessionView;
  /** New, or changed under the same id. */
  message: { token: string; message: ListedMessage };
  /** The messages that are not in the history yet, in the order that they will reach the agent. */
  pending: { token: string; ids: string[] };
  settings: { settings: Settings; language: Language };
  totals: Totals;
  notices: { notices: Notice[] };
  /** Whatever the routes of this topic answer has changed. */
  changed: { topic: string; id?: string };
}

export type HubEvent = { [Name in keyof HubEvents]: { name: Name; data: HubEvents[Name] } }[keyof HubEvents];
