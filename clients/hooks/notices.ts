// For clients that take an answer only in their own window, so that the person can merely be told.
import type { Asked } from '../../core/requests/request.ts';
import { type HookRequest, type Payload, text } from './protocol.ts';

export function notice(asked: Asked, toolUseId?: string): HookRequest {
  return { asked: { ...asked, canAnswer: false }, toolUseId, reply: () => ({}) };
}

const listOf = (value: unknown): Payload[] => (Array.isArray(value) ? value.map(Object) : []);

/** Of a call of the client's own question tool. */
export function questionNotice({ tool_name, tool_input, tool_use_id }: Payload): HookRequest {
  const questions = listOf(Object(tool_input).questions).map(({ question, options }) => ({
    question: text(question) ?? '',
    options: listOf(options).map(({ label }) => ({ label: text(label) ?? '' })),
  }));
  const detail = questions.map(({ question }) => question).join('\n\n');
  const tool = String(tool_name);
  return notice({ kind: 'question', tool, detail, format: 'markdown', questions }, text(tool_use_id));
}
