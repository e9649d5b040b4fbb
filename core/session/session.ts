import * as z from 'zod';
import { customMode } from '../modes/custom.ts';
import { requestKind } from '../requests/request.ts';
import { modeId } from '../settings.ts';
import { message } from './message.ts';

export const RUN_OUTCOMES = ['merged', 'kept', 'discarded'] as const;

const attention = z.object({
  kind: z.enum(['question', 'done', 'blocked']),
  /** For the person to read: the question, the agent's words, or the breaker's. */
  reason: z.string(),
  /** Who raised it: `agent`, or a breaker such as `rounds`, `minutes`, `tokens`, `daily` or `stall`. */
  cause: z.string(),
  since: z.number(),
  /** What an answer names an agent's question by. */
  id: z.string().optional(),
  options: z.array(z.string()).optional(),
  multiple: z.boolean().optional(),
});

const conversation = z.object({
  id: z.string(),
  /** False when only the model vouches for the id. */
  trusted: z.boolean(),
});

/** By a script, or for the work that a failed turn cut short. */
const roundAsked = z.union([z.boolean(), z.literal('retry')]);

const queued = z.object({
  message,
  /** Lower goes first. */
  rank: z.number(),
  /** The person sent it while the open question was showing, so it may answer it. */
  answers: z.boolean().optional(),
  /** It has had its one resend on suspicion alone. */
  resent: z.boolean().optional(),
});

/** The message that the last wait returned, until there is evidence that the agent saw it. */
const outgoing = queued.extend({
  callId: z.string(),
  /** `handed` to a server; `written` by it to the client; or written, and then `cancelled`. */
  stage: z.enum(['handed', 'written', 'cancelled']),
  /** The call had been open so long that the client may have given up on it in silence. */
  late: z.boolean(),
  /** The question that it closed, to open again if the agent turns out not to have seen it. */
  closed: attention.optional(),
  /** For an automatic message: the mode's step before it, to go back to if it never arrives. */
  step: z.number().optional(),
  /** This round was asked for, and another is owed if it never arrives. */
  asked: roundAsked.optional(),
});

const checkpoint = z.object({
  goal: z.string().optional(),
  decisions: z.array(z.string()).optional(),
  openItems: z.array(z.string()).optional(),
  files: z.array(z.string()).optional(),
});

/** A goal or a checklist, as the agent is told of it. While a session has one, `done` is only a claim. */
const focus = z.object({
  /** All of it: said once, and again when the agent may have lost it. */
  brief: z.string(),
  /** What leads each automatic round. */
  reminder: z.string(),
  unheard: z.boolean().optional(),
});

/** A goal that the agent suggests. Nothing reads it but the person. */
const proposal = z.object({ text: z.string(), verify: z.array(z.string()), protect: z.array(z.string()) });

const scheduled = z.object({ start: z.string(), fired: z.boolean().optional() });

const failure = z.object({
  kind: z.enum(['error', 'limit']),
  /** The client's own words. */
  text: z.string().optional(),
  /** How many of this kind in a row. */
  count: z.number(),
  resetsAt: z.number().optional(),
  /** Absent once only the person can help. */
  retryAt: z.number().optional(),
  retriesItself: z.boolean().optional(),
});

/** One window of a provider's usage limit. */
const providerLimit = z.object({ percent: z.number(), minutes: z.number(), resetsAt: z.number() });

const OFF_REASONS = [
  'not-started',
  'silent',
  'client-left',
  'turn-ended',
  'read-only-mode',
  'stopped',
  'idle-limit',
  'released',
  'failed',
  'resting',
  'cleared',
] as const;

export const session = z.object({
  token: z.string(),
  createdAt: z.number(),
  /** The call that created it, so that a retry of that call creates no second one. */
  createdBy: z.string().optional(),
  title: z.string(),
  /** The title as the agent last gave it. Only a change of this undoes the person's rename. */
  agentTitle: z.string().optional(),
  /** The name of its tab, as last read from the client. It outranks the agent's title. */
  tabTitle: z.string().optional(),
  /** The person gave it its title, which outranks the agent's. */
  renamed: z.boolean().optional(),
  planLabel: z.string().nullable(),
  workspace: z.string().nullable(),
  client: z.string().nullable(),
  /** The MCP server process that last spoke for it. */
  serverId: z.string().optional(),
  /** That server is on another machine, and so is the workspace. */
  isRemote: z.boolean().optional(),
  conversation: conversation.optional(),
  /** Another conversation has presented this token. */
  conflict: conversation
    .extend({ title: z.string().optional(), serverId: z.string().optional(), at: z.number() })
    .optional(),
  /** The tokens of earlier sessions whose agent this one's may be, until the person has said. Never shown to it. */
  lookalikes: z.array(z.string()).optional(),
  /** The tokens of sessions that the person joined to this one, which their agent goes on using. */
  joinedTokens: z.array(z.string()).optional(),
  archived: z.boolean().optional(),
  /** The hub archived it and not the person, so search still finds it. */
  archivedByAge: z.boolean().optional(),
  /** When it last came back from retirement, which then waits its full time again. */
  revivedAt: z.number().optional(),

  dialogueState: z.enum(['WAITING', 'WORKING', 'OFF', 'ENDED']),
  stateSince: z.number(),
  offReason: z.enum(OFF_REASONS).optional(),
  lastContactAt: z.number(),
  /** Its client has a waker, which can start a turn. */
  wakeable: z.boolean().optional(),
  /** The wakes since its last wait, and when the last was. */
  wakes: z.object({ count: z.number(), at: z.number() }).optional(),
  /** The last wake was charged as a round, so the message that it fetches is not. */
  roundPaid: z.boolean().optional(),
  /** The last failed turn, until the agent reports again. */
  failure: failure.optional(),
  paused: z.boolean(),
  /** Only Pause all has paused it, so Resume all resumes it. */
  pausedWithAll: z.boolean().optional(),
  /** The person has interrupted it, so its hooks refuse its tools until it waits or is resumed. */
  interrupted: z.boolean().optional(),
  /** A tool has run unusually long. This calls the person, and holds nothing up. */
  slowTool: z.object({ name: z.string(), since: z.number() }).optional(),
  attention: attention.nullable(),
  /** The oldest of its open requests. */
  request: z.object({ id: z.string(), kind: requestKind, since: z.number() }).optional(),
  /** The person's queued messages that lift the pause or block once they go out, and not if they are withdrawn. */
  resumedBy: z.array(z.string()).optional(),

  config: z.object({
    continueMode: modeId,
    sessionAutoContinue: z.boolean(),
    timedReplyIntervalMs: z.number(),
    autoContinueDelayMs: z.number(),
  }),
  budget: z.object({ maxRounds: z.number(), maxMinutes: z.number(), maxTokens: z.number() }),
  /** Read through `spentOf`. `tokens` is absent where the client reports none. */
  stretch: z.object({
    startedAt: z.number(),
    spentMs: z.number().optional(),
    rounds: z.number(),
    tokens: z.number().optional(),
    costUsd: z.number().optional(),
  }),
  totalRounds: z.number(),
  totalTokens: z.number().optional(),
  /** As its client last told. */
  providerLimits: z.array(providerLimit).optional(),
  /** The index of the mode's next step. */
  step: z.number(),
  /** The person has asked for a continue. */
  continueAsked: z.boolean(),
  /** A script or a retry has, and that is a round. */
  roundAsked: roundAsked.optional(),
  /** A script set the keep-alive interval, so each keep-alive is a round. */
  intervalByScript: z.boolean().optional(),

  /** By `queueKey`. A record, so that the journal holds one entry per change and not the whole queue. */
  queue: z.record(z.string(), queued.readonly()),
  outgoing: outgoing.optional(),

  report: z
    .object({
      digest: z.string(),
      summary: z.string(),
      nextStep: z.string().optional(),
      hasReview: z.boolean(),
      /** Nothing has reached the agent since it was made. */
      fresh: z.boolean(),
      /** It said `done`, which has yet to be verified: an id for that claim. */
      claim: z.string().optional(),
      /** It asked to be woken, so no automatic message comes sooner. */
      sleeps: z.boolean().optional(),
      /** It came after the session had ended, and so is the last. */
      afterEnd: z.boolean().optional(),
    })
    .optional(),
  checkpoint: checkpoint.optional(),
  /** What the person has undone, in words that go to the agent with its next message. */
  undone: z.array(z.string()).optional(),
  /** The last cause that the person was told of for its having no restore points. */
  noPoints: z.string().optional(),
  /** For a headless run: what the rest does not tell of its state. */
  run: z.enum(['queued', 'begun', 'merging', ...RUN_OUTCOMES]).optional(),
  /** When the agent asked to be woken. */
  wakeAt: z.number().optional(),
  focus: focus.optional(),
  proposal: proposal.optional(),
  /** What the agent has been given, so that it gets it again only when it may have lost it. */
  context: z
    .object({
      chat: z.string().optional(),
      compactions: z.number(),
      /** The plan has been taken up again, perhaps in a chat that knows nothing of it. */
      resumed: z.boolean().optional(),
      /** The digest of the catalog of playbooks. */
      catalog: z.string().optional(),
      /** The playbooks in use, and those whose body was sent. Format 1 also has `terms`, which nothing reads. */
      workingSet: z
        .looseObject({ names: z.array(z.string()), sent: z.array(z.string()).optional() })
        .optional(),
    })
    .optional(),
  /** Takes the place of `config.continueMode`. A copy, so that no rule has to read a file. */
  customMode: customMode.optional(),
  /** When the agent ran out of things to do: the start of the automatic delay. */
  idleSince: z.number().optional(),
  /** Renewals and keep-alives since the last real message. */
  idleCalls: z.number(),
  /** How far the hold has grown, on a client whose limit is found by trying. */
  grownHoldMs: z.number().optional(),
  renewals: z.object({ day: z.string(), count: z.number() }),

  progress: z.object({
    /** An automatic round has gone out and has not been judged yet. */
    roundOpen: z.boolean(),
    /** The workspace has been looked at since the agent last got a message. */
    inspected: z.boolean(),
    fingerprint: z.string().nullable(),
    digest: z.string().optional(),
    sameRounds: z.number(),
    unchangedRounds: z.number(),
  }),

  /** The prompts that its client is to submit by itself, which are not the person's. */
  scheduled: z.array(scheduled).optional(),
  /** Present once one of our hooks has fired in this conversation. */
  hooks: z
    .object({
      toolsRunning: z.number(),
      /** Times that the end of a turn was sent back, with no delivery since. */
      callsBack: z.number(),
      /** Format 1 has it, and nothing reads it. */
      failedTurns: z.number().optional(),
      /** The hub has woken it from a limit, so the client's own resume would be a second one. */
      resumed: z.boolean().optional(),
      /** Its stop hook can stay open, and so wake it. */
      holdsStop: z.boolean().optional(),
      /** The agent was told to end its turn, so it is not called back. */
      released: z.boolean().optional(),
      transcriptPath: z.string().optional(),
      /** The workspace that they last stood for, which the agent may have named otherwise. */
      workspace: z.string().optional(),
      compactions: z.number(),
    })
    .optional(),
});

export type Session = z.infer<typeof session>;
export type Attention = z.infer<typeof attention>;
export type Conversation = z.infer<typeof conversation>;
export type Queued = Readonly<z.infer<typeof queued>>;
export type Outgoing = z.infer<typeof outgoing>;
export type Checkpoint = z.infer<typeof checkpoint>;
export type Focus = z.infer<typeof focus>;
export type Proposal = z.infer<typeof proposal>;
export type ProviderLimit = z.infer<typeof providerLimit>;
export type Scheduled = z.infer<typeof scheduled>;
export type Failure = z.infer<typeof failure>;
export type OffReason = (typeof OFF_REASONS)[number];
export type SessionConfig = Session['config'];
export type Budget = Session['budget'];
