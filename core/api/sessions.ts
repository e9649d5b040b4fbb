import * as z from 'zod';
import { LIMITS } from '../limits.ts';
import type { ListedMessage } from '../session/message.ts';
import type { Budget } from '../session/session.ts';
import { delayMs, modeId, positiveInt } from '../settings.ts';
import { defuseMarkers } from '../wording/markers.ts';
import { saying, textLike } from './parse.ts';
import { route } from './route.ts';
import type { LinkStatus, SessionView } from './views.ts';

export const token = z.string().min(1).max(200);
export const byToken = z.object({ token });
const title = z.string().trim().min(1).max(200);

export type WithSession = { session: SessionView };

/** How many queued messages the end of a session has left, which will never reach its agent. */
type Undelivered = { undelivered: number };

/**
 * Sends `text` (or `message`), and `images` as `{mimeType, data}` in base64. A retry with the same `id` adds
 * nothing. `queued` is true if no wait took it. The stop phrase gives `ended` and `undelivered`. 409 if the chat
 * has ended.
 */
export const reply = route<
  { id: string; queued: boolean; withdrawn?: true; ended?: boolean } & Partial<Undelivered>
>('POST /api/reply')({
  access: 'token',
  maxBodyBytes: LIMITS.bodyWithImagesBytes,
  input: z.object({
    token,
    text: z.string().optional(),
    message: z.string().optional(),
    id: textLike(
      /^[^\s\p{Cc}]{1,200}$/u,
      'must be 1 to 200 characters with no spaces',
      '必须是 1 到 200 个字符，且不含空格',
    )
      .refine(
        (id) => defuseMarkers(id) === id,
        saying('must not hold a marker such as [ENDED]', '不能包含 [ENDED] 这样的标记'),
      )
      .optional(),
    images: z
      .array(
        z.object({
          mimeType: textLike(
            /^image\/[\w.+-]+$/i,
            'must be a type such as image/png',
            '必须是 image/png 这样的类型',
          ),
          data: z.string(),
        }),
      )
      .optional(),
    steer: z.boolean().optional(),
    /** The `attention.id` of the question that it answers, or null for none. By default, whichever is open. */
    question: z.string().min(1).max(200).nullish(),
  }),
});

export const SHORTCUTS = ['questions-done', 'research-done', 'develop'] as const;
export type Shortcut = (typeof SHORTCUTS)[number];

/**
 * Sends the next automatic message now. A `shortcut` first moves the mode to the step that it names:
 * `questions-done`, `research-done` or `develop`.
 */
export const askContinue = route<{ queued: boolean }>('POST /api/continue')({
  access: 'token',
  input: z.object({ token, shortcut: z.enum(SHORTCUTS).optional() }),
});

/** Changes one chat's settings. */
export const configure = route<WithSession>('POST /api/session/config')({
  access: 'token',
  input: z.object({
    token,
    continueMode: modeId.optional(),
    sessionAutoContinue: z.boolean().optional(),
    timedReplyIntervalMs: delayMs.optional(),
    autoContinueDelayMs: delayMs.optional(),
  }),
});

/**
 * `pendingWait`, `connectionHeld` (until the chat ends), `linked` (an MCP server is attached), `cursorOccupied`
 * (waiting or working) and `dialogueState`.
 */
export const linkStatus = route<LinkStatus>('GET /api/link/status')({
  access: 'token',
  input: byToken,
});

/** Gives the chat its client's title. 409 if it belongs to another conversation. */
export const syncTitle = route<WithSession>('POST /api/binding/sync-title')({
  access: 'token',
  input: z.object({ token, composerId: z.string().max(200), cursorTitle: z.string() }),
});

/**
 * A page of the conversation, oldest first. The newest page ends with the messages still on their way.
 * `before` is the `seq` or the `id` of a message.
 */
export const listMessages = route<{ messages: ListedMessage[]; hasMore: boolean }>(
  'GET /api/session/messages',
)({
  input: z.object({
    token,
    before: z.string().optional(),
    limit: z.coerce.number<number | string>().int().min(1).default(100),
  }),
});

/** The bytes of an image, or of a text too long to carry. */
export const readAttachment = route('GET /api/session/attachment')({
  input: z.object({
    token,
    file: textLike(/^[0-9a-f]+\.\w+$/, 'must name an attachment', '必须是附件的文件名'),
  }),
});

/** Gets an OFF chat going again, or with no token all of them. */
export const repair = route<{ repaired: string[] }>('POST /api/repair')({
  input: z.object({ token: token.optional() }),
});

/**
 * Pauses or resumes a chat, or with no token all. Resuming lifts a block too, unless it is for all and has
 * `keepBlocked`. `stillPaused` are those paused singly, which resuming all leaves alone.
 */
export const pause = route<{ stillPaused?: string[] }>('POST /api/session/pause')({
  input: z.object({ token: token.optional(), paused: z.boolean(), keepBlocked: z.boolean().default(false) }),
});

/** Changes one chat's budget. */
export const setBudget = route<{ budget: Budget }>('POST /api/session/budget')({
  input: z.object({
    token,
    maxRounds: positiveInt.optional(),
    maxMinutes: positiveInt.optional(),
    maxTokens: positiveInt.optional(),
  }),
});

/** Ends a chat. `undelivered` counts the queued messages that will never arrive. */
export const endSession = route<WithSession & Undelivered>('POST /api/session/end')({ input: byToken });

/** Answers the open wait with `[RELEASED]`, for a subagent that should not be in it. */
export const releaseWait = route<{ released: boolean }>('POST /api/session/release')({ input: byToken });

/** Renames a chat. */
export const rename = route<WithSession>('POST /api/session/rename')({ input: z.object({ token, title }) });

/** Holds back automatic messages for 30 s. Call it again while the person goes on typing. */
export const typing = route('POST /api/session/typing')({
  input: z.object({ token, typing: z.boolean().default(true) }),
});
export const TYPING_HOLD_MS = 30_000;

export const BINDING_CHOICES = ['keep', 'move', 'new'] as const;
export type BindingChoice = (typeof BINDING_CHOICES)[number];

/** Settles which conversation a chat belongs to, with `keep`, `move` or `new`. */
export const settleConflict = route<WithSession>('POST /api/session/binding')({
  input: z.object({ token, choice: z.enum(BINDING_CHOICES) }),
});

/** Creates a chat that no agent has joined yet. `token` takes over one from persistent-chat 1.x. */
export const createPlan = route<WithSession>('POST /api/session/create')({
  input: z.object({
    title,
    planLabel: title.optional(),
    workspace: z.string().max(4096).optional(),
    token: textLike(
      /^ct_[0-9a-f]{8}$/,
      'must be ct_ and 8 lower-case hex digits',
      '必须是 ct_ 加 8 位小写十六进制数字',
    ).optional(),
  }),
});

/** Archives chats, by default those that have ended or been OFF for a day. `archived: false` undoes it. */
export const archive = route<{ tokens: string[] }>('POST /api/session/archive')({
  input: z.object({ tokens: z.array(token).optional(), archived: z.boolean().default(true) }),
});

/** The archived chats, oldest first. `query` picks by title or token, and `limit` keeps the newest. */
export const listArchived = route<{ sessions: SessionView[]; total: number }>('GET /api/session/archived')({
  input: z.object({
    query: z.string().max(200).default(''),
    limit: z.coerce.number().pipe(positiveInt).optional(),
  }),
});

/** Delivers nothing for 30 s, or until `held: false`, while a queued message is edited. */
export const holdQueue = route('POST /api/queue/hold')({
  input: z.object({ token, held: z.boolean().default(true) }),
});

// A message that has left the queue gets 409 from these four.

/** Edits a queued message. 409 once it has been sent. The stop phrase ends the chat. */
export const editQueued = route('POST /api/queue/edit')({
  input: z.object({ token, id: z.string(), text: z.string() }),
});

/** Makes a queued message steer the agent at work. 409 once it has been sent. */
export const steerQueued = route('POST /api/queue/steer')({
  input: z.object({ token, id: z.string() }),
});

/** Takes a queued message back. 409 once it has been sent. */
export const withdrawQueued = route('POST /api/queue/withdraw')({
  input: z.object({ token, id: z.string() }),
});

/** The named messages take each other's places, in the order given. */
export const reorderQueued = route('POST /api/queue/reorder')({
  input: z.object({ token, ids: z.array(z.string()).max(LIMITS.queuedMessages) }),
});

/** The earlier chats whose agent this one's may be, oldest first. Such a chat has `joinOffered`. */
export const listLookalikes = route<{ sessions: SessionView[] }>('GET /api/session/lookalikes')({
  input: byToken,
});

/** Moves a chat's agent, messages and history `into` an earlier one: by default, its only lookalike. */
export const joinSessions = route<WithSession>('POST /api/session/join')({
  input: z.object({ token, into: token.optional() }),
});

/** Says that it is a chat of its own, and may go on. */
export const keepSessionApart = route<WithSession>('POST /api/session/keep-apart')({ input: byToken });
