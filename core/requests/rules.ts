// How a request is settled: by the person's answer, or by what its client goes on to do.
import type { HookEvent } from '../api/hooks.ts';
import type { Answer } from '../api/requests.ts';
import { ApiError, fieldError } from '../errors.ts';
import { addNote, type Transaction } from '../session/transaction.ts';
import { dotted } from '../wording/labels.ts';
import { REQUEST_WORDS } from '../wording/requests.ts';
import type { Decision, Question, StoredRequest } from './request.ts';
import { oneLine } from './show.ts';

export type Settled = Exclude<StoredRequest['state'], 'open'>;

/** The only source of a decision. Throws unless the request, as it was shown, can take this answer. */
export function decisionOf({ state, shown }: StoredRequest, { decision, text, answers }: Answer): Decision {
  if (state !== 'open') {
    throw new ApiError(409, 'request_settled', {
      en: `This request is settled already: ${REQUEST_WORDS.en.states[state]}.`,
      zh: `这个请求已经处理过了：${REQUEST_WORDS.zh.states[state]}。`,
    });
  }
  if (!shown.canAnswer) {
    throw new ApiError(400, 'answer_in_client', {
      en: 'This request can be answered only in its client.',
      zh: '这个请求只能在它的客户端里回答。',
    });
  }
  if (decision === 'deny') return { decision, text: text?.trim() || undefined };
  if (shown.cut) {
    throw new ApiError(400, 'request_cut', {
      en: 'This request is too long to show in full, so it can be allowed only in its client.',
      zh: '这个请求太长，无法完整显示，只能在它的客户端里允许。',
    });
  }
  if (decision === 'always' && !shown.always) {
    throw fieldError('decision', {
      en: 'cannot be "always", since this request shows no rule to add',
      zh: '不能是 always，因为这个请求没有可添加的规则',
    });
  }
  if (shown.kind !== 'question') return { decision };
  const questions = shown.questions ?? [];
  const given = new Map(Object.entries(answers ?? {}));
  const sole = questions.length === 1 ? text : undefined;
  return { decision, answers: questions.map((each) => answerTo(each, given.get(each.question) ?? sole)) };
}

function answerTo({ question, options, multiple }: Question, given: string | string[] = []): string[] {
  const chosen = [given].flat().filter((each) => each.trim());
  if (chosen.length === 0 || (chosen.length > 1 && !multiple)) {
    throw fieldError('answers', {
      en: `must have ${multiple ? 'an' : 'one'} answer to “${oneLine(question)}”`,
      zh: `需要对「${oneLine(question)}」给出一个回答`,
    });
  }
  const listed = multiple && typeof given === 'string' ? given.split(/\s*,\s*/) : [];
  const isList = listed.length > 1 && listed.every((each) => options.some(({ label }) => label === each));
  return isList ? listed : chosen;
}

export function stateAfter({ decision, answers }: Decision): Settled {
  return decision === 'deny' ? 'denied' : answers ? 'answered' : 'allowed';
}

/**
 * What an event of its conversation shows of an open request, apart from the end of its own tool call. `isHeld`:
 * its asker is waiting at the hub.
 */
export function settledBy(event: HookEvent, request: StoredRequest, isHeld: boolean): Settled | undefined {
  if (event.subagent) return undefined;
  if (event.kind === 'end') return 'gone';
  // A subagent goes on asking through its parent's turns. A prompt that shows there is in front of whoever types.
  if (request.subagent) return event.kind === 'prompt' && !isHeld ? 'elsewhere' : undefined;
  if (request.inBackground) return event.kind === 'prompt' ? 'elsewhere' : undefined;
  if (event.kind === 'prompt' || event.kind === 'stop') return 'elsewhere';
  // A call that the person skipped may have no event at its end.
  if (event.kind === 'before-tool' && event.chatTool && !request.shown.canAnswer) return 'elsewhere';
  const namesItsCall = request.toolUseId ?? request.callDigest;
  return event.kind === 'after-tool' && !isHeld && !namesItsCall ? 'elsewhere' : undefined;
}

/** The line in the chat's history. `before` is the request as it stood. */
export function noteSettled(tx: Transaction, before: StoredRequest, after: StoredRequest): void {
  const words = REQUEST_WORDS[tx.language];
  const { kind, tool, summary, always } = before.shown;
  const { decision, text, answers } = after.decision ?? {};
  if (after.state === 'open') return;
  const outcome = before.state === 'denied' ? words.deniedTooLate : words.states[after.state];
  const added = decision === 'always' && always ? words.always(always) : (text ?? answers?.flat().join(', '));
  const subject = kind === 'permission' ? `${tool}: ${summary}` : summary;
  addNote(tx, 'request', dotted(outcome, subject, added && oneLine(added)));
}
