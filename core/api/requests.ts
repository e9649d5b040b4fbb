import * as z from 'zod';
import { asked, type Decision, decision, origin, type RequestView } from '../requests/request.ts';
import { route } from './route.ts';

const ANSWER_CHARS = 30_000;

/**
 * The open requests, oldest first: `id`, `token`, `kind` (`permission`, `question` or `plan`), `tool`, `summary`,
 * `detail` and any `questions`. Topic: `requests`.
 */
export const listRequests = route<{ requests: RequestView[] }>('GET /api/requests')({ input: z.object({}) });

const answerText = z.string().max(ANSWER_CHARS);

/**
 * Answers with `allow`, `always` or `deny`. `text` is the reason, and `answers` has a text or a list of labels
 * for each question. The first answer wins, and a later one gets 409. 400 for `always` with no rule, for allowing
 * what is `cut`, and for a request without `canAnswer`.
 */
export const answerRequest = route('POST /api/requests/answer')({
  input: z.object({
    id: z.string().min(1).max(200),
    decision: decision.shape.decision,
    text: answerText.optional(),
    /** By the text of each question, as it is shown. */
    answers: z.record(z.string(), z.union([answerText, z.array(answerText).max(100)])).optional(),
  }),
});
export type Answer = z.infer<typeof answerRequest.input>;

/** Held until the request is settled. With no decision, the client is left to ask in its own way. */
export const holdRequest = route<{ decision?: Decision }>('POST /api/agent/request')({
  input: origin.extend({
    /** The same whenever this asker reconnects, and never used for another request. */
    key: z.string().min(1).max(500),
    asked,
    /** The client shows no prompt of its own while this is held, so the hold is bounded. */
    hidesPrompt: z.boolean().optional(),
    /** Names the turn of a headless run, in place of a conversation. */
    run: z.string().max(200).optional(),
  }),
});
