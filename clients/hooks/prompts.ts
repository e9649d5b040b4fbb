// Clients pass their own prompts through the hook that the person's go through, and only the text tells which is which.
import { clipToBytes, LIMITS } from '../../core/limits.ts';
import { type Happening, text } from './dialect.ts';

/** Elements that carry news or another agent's words. Those may close the element themselves, so all that follows is theirs. */
const NEWS =
  /^(\[[^\]\n]{1,80}\]\s*)?<(task-notification|(agent|teammate|cross-session|non-user)-message|scheduled-task|channel|wake|relay|event|heartbeat|(system|subagent)[-_]notification|codex_(internal_context|delegation)|hook_prompt)[\s>]/;

/** Any other element with a name of several words, which a client may also put in front of what was typed. */
const ELEMENT = /^<([a-z]+[-_][a-z_-]{1,60})[\s>]/;

/** Elements in which clients wrap what the person pasted, said or chose. */
const THE_PERSONS = /^(pasted|command|user[-_](query|input)|send_user|realtime)/;

/** Nothing, for a prompt that the client made itself. `ownWords` matches the start of those that are plain text. */
export function prompted(prompt: unknown, ownWords?: RegExp): Happening | undefined {
  const whole = clipToBytes(text(prompt) ?? '', LIMITS.textBytes);
  return isAutomatic(whole.trim(), ownWords) ? undefined : { kind: 'prompt', text: whole };
}

function isAutomatic(prompt: string, ownWords: RegExp | undefined): boolean {
  let rest = prompt;
  while (!NEWS.test(rest) && !ownWords?.test(rest)) {
    const name = ELEMENT.exec(rest)?.[1];
    const end = name && !THE_PERSONS.test(name) ? rest.indexOf(`</${name}>`) : -1;
    // With nothing outside its elements, nobody typed it.
    if (end < 0) return rest === '' && prompt !== '';
    rest = rest.slice(end + `</${name}>`.length).trimStart();
  }
  return true;
}
