// What we read of the items of a turn. Two of them ask the person something without stopping the agent.
import * as z from 'zod';
import type { Asked, Decision } from '../../core/requests/request.ts';
import { HOOK_MARKER } from '../../core/wording/to-agent.ts';
import { firstText } from '../hooks/protocol.ts';
import { fileChange } from './prompts.ts';

const asyncQuestion = z.object({ title: z.string(), options: z.array(z.string()).nullish() });

/** Any other item is `undefined`. */
export const item = z
  .discriminatedUnion('type', [
    z.object({
      type: z.literal('fileChange'),
      id: z.string(),
      status: z.string(),
      changes: z.array(fileChange),
    }),
    z.object({ type: z.literal('plan'), id: z.string(), text: z.string() }),
    z.object({ type: z.literal('agentMessage'), id: z.string(), questions: z.array(asyncQuestion).min(1) }),
    z.object({ type: z.literal('userMessage'), content: z.unknown() }),
    z.object({ type: z.literal('mcpToolCall'), result: z.unknown() }),
  ])
  .optional()
  .catch(undefined);
export type Item = z.infer<typeof item>;
export type AskingItem = Extract<Item, { type: 'plan' | 'agentMessage' }>;

/** Starts the id of a message that carries the answer to one of these. */
export const ANSWER_ID = 'codex-';

/** The person has spoken, in the terminal or through a wait, and what was asked before is overtaken. */
export function isFromPerson(given: Item): boolean {
  if (given?.type === 'userMessage') return !firstText(given.content)?.includes(HOOK_MARKER);
  const result = given?.type === 'mcpToolCall' ? firstText(given.result) : undefined;
  return !!result?.startsWith('[USER_MESSAGE]') && !result.startsWith(`[USER_MESSAGE] id=${ANSWER_ID}`);
}

export function askedBy(given: AskingItem): Asked {
  if (given.type === 'plan') return { kind: 'plan', tool: 'plan', detail: given.text, format: 'markdown' };
  return {
    kind: 'question',
    tool: 'request_user_input_async',
    detail: given.questions.map(({ title }) => title).join('\n\n'),
    format: 'markdown',
    questions: given.questions.map(({ title, options }) => ({
      question: title,
      options: options?.map((label) => ({ label })),
    })),
  };
}

/** The answer as a message, which is how the agent expects it. */
export function messageFor({ questions }: Asked, { answers, text }: Decision): string | undefined {
  const quoted = (at: number): string => questions?.[at]?.question.replace(/^/gm, '> ') ?? '';
  return answers?.map((chosen, at) => `${quoted(at)}\n\n${chosen.join(', ')}`).join('\n\n') ?? text;
}
