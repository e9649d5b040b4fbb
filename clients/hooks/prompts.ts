// Clients pass their own prompts through the hook that the person's go through, and only the text tells which is which.
import { clipToBytes, LIMITS } from '../../core/limits.ts';
import { type Happening, text } from './dialect.ts';

/**
 * Elements that carry news or another agent's words. Those may close the element themselves, so all that follows is
 * theirs. A name that people's own XML has too, such as `event`, counts only in the form that a client gives it.
 */
const NEWS =
  /^(\[[^\]\n]{1,80}\]\s*)?<((task-notification|(agent|teammate|cross-session|non-user)-message|scheduled-task|mcp-\w+-update|(system|subagent)[-_]notification|codex_(internal_context|delegation)|hook_prompt)[\s>]|channel\s+source=|wake reason=|relay from=|event (nonce=|kind=|source="(mcp|session-inbox)")|heartbeat>\s*<automation_id>)/;

/** A client's note, which it may also put in front of what was typed. People write tags too, so not just any. */
const NOTE =
  /^<([\w-]+[-_](?:notification|reminder)|(?:ide_|local-command-)\w+|\w+-[\w-]+(?= from="))[\s>][\s\S]*?<\/\1>\s*/;

/** Nothing, for a prompt that the client made itself. `ownWords` matches the start of those that are plain text. */
export function prompted(prompt: unknown, ownWords?: RegExp): Happening | undefined {
  const whole = clipToBytes(text(prompt) ?? '', LIMITS.textBytes);
  return isAutomatic(whole.trim(), ownWords) ? undefined : { kind: 'prompt', text: whole };
}

function isAutomatic(prompt: string, ownWords: RegExp | undefined): boolean {
  let rest = prompt;
  while (!NEWS.test(rest) && !ownWords?.test(rest)) {
    const note = NOTE.exec(rest)?.[0];
    // With nothing outside the notes, nobody typed it.
    if (!note) return rest === '' && prompt !== '';
    rest = rest.slice(note.length);
  }
  return true;
}
