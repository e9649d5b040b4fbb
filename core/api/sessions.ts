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

/** `ended` and `undelivered` come when the session is over, as after the stop phrase. A script's gets `ended: false`. */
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

/** Sends the next automatic message now. A `shortcut` first moves the mode to the step that it names. */
export const askContinue = route<{ queued: boolean }>('POST /api/continue')({
  access: 'token',
  input: z.object({ token, shortcut: z.enum(SHORTCUTS).optional() }),
});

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

export const linkStatus = route<LinkStatus>('GET /api/link/status')({
  access: 'token',
  input: byToken,
});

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

export const repair = route<{ repaired: string[] }>('POST /api/repair')({
  input: z.object({ token: token.optional() }),
});

/** `stillPaused` are the tokens that resuming all has left alone. */
export const pause = route<{ stillPaused?: string[] }>('POST /api/session/pause')({
  input: z.object({ token: token.optional(), paused: z.boolean(), keepBlocked: z.boolean().default(false) }),
});

export const setBudget = route<{ budget: Budget }>('POST /api/session/budget')({
  input: z.object({
    token,
    maxRounds: positiveInt.optional(),
    maxMinutes: positiveInt.optional(),
    maxTokens: positiveInt.optional(),
  }),
});

export const endSession = route<WithSession & Undelivered>('POST /api/session/end')({ input: byToken });

/** Answers the open wait with `[RELEASED]`, for a subagent that should not be in it. */
export const releaseWait = route<{ released: boolean }>('POST /api/session/release')({ input: byToken });

export const rename = route<WithSession>('POST /api/session/rename')({ input: z.object({ token, title }) });

/** Holds back automatic messages for `TYPING_HOLD_MS`. Call it again while the person goes on typing. */
export const typing = route('POST /api/session/typing')({
  input: z.object({ token, typing: z.boolean().default(true) }),
});
export const TYPING_HOLD_MS = 30_000;

export const BINDING_CHOICES = ['keep', 'move', 'new'] as const;
export type BindingChoice = (typeof BINDING_CHOICES)[number];

export const settleConflict = route<WithSession>('POST /api/session/binding')({
  input: z.object({ token, choice: z.enum(BINDING_CHOICES) }),
});

/** A plan that no agent has joined yet. `token` takes over one from persistent-chat 1.x. */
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

/** With no `tokens`, archives the ended sessions and those OFF for a day. `archived: false` undoes it. */
export const archive = route<{ tokens: string[] }>('POST /api/session/archive')({
  input: z.object({ tokens: z.array(token).optional(), archived: z.boolean().default(true) }),
});

/** Oldest first. `query` picks by title or token, `limit` keeps the newest, and `total` counts past it. */
export const listArchived = route<{ sessions: SessionView[]; total: number }>('GET /api/session/archived')({
  input: z.object({
    query: z.string().max(200).default(''),
    limit: z.coerce.number().pipe(positiveInt).optional(),
  }),
});

/** Delivers nothing for `TYPING_HOLD_MS`, while a queued message is edited. Call it again to go on holding. */
export const holdQueue = route('POST /api/queue/hold')({
  input: z.object({ token, held: z.boolean().default(true) }),
});

// A message that has left the queue gets 409 from these four.

export const editQueued = route('POST /api/queue/edit')({
  input: z.object({ token, id: z.string(), text: z.string() }),
});

export const steerQueued = route('POST /api/queue/steer')({
  input: z.object({ token, id: z.string() }),
});

export const withdrawQueued = route('POST /api/queue/withdraw')({
  input: z.object({ token, id: z.string() }),
});

/** The named messages take each other's places, in the order given. */
export const reorderQueued = route('POST /api/queue/reorder')({
  input: z.object({ token, ids: z.array(z.string()).max(LIMITS.queuedMessages) }),
});

/** The live sessions whose agent this one's may be, oldest first. */
export const listLookalikes = route<{ sessions: SessionView[] }>('GET /api/session/lookalikes')({
  input: byToken,
});

/** Moves a session's agent, messages and history `into` an earlier one: by default, its only lookalike. */
export const joinSessions = route<WithSession>('POST /api/session/join')({
  input: z.object({ token, into: token.optional() }),
});

/** It is a chat of its own, and may go on. */
export const keepSessionApart = route<WithSession>('POST /api/session/keep-apart')({ input: byToken });
