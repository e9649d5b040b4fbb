import type { Localized } from '../language.ts';
import type { Failure } from '../session/session.ts';

/** What went wrong, ending with the client's own words where it gave any. */
export function wordFailure({ kind, text, count }: Pick<Failure, 'kind' | 'text' | 'count'>): Localized {
  const { en, zh } =
    kind === 'limit'
      ? { en: 'The client has hit its rate or usage limit', zh: '客户端触发了速率或用量限制' }
      : count > 1
        ? { en: `${count} turns in a row ended in an error`, zh: `连续 ${count} 个回合都以出错告终` }
        : { en: 'The turn ended in an error', zh: '回合以出错告终' };
  return text ? { en: `${en}: ${text}`, zh: `${zh}：${text}` } : { en: `${en}.`, zh: `${zh}。` };
}
