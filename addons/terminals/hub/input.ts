import type { ParsedInputOf } from '../../../core/api/route.ts';
import { ApiError } from '../../../core/errors.ts';
import { type sendToTerminal, TERMINAL_LIMITS } from '../core/api.ts';
import type { Terminal } from './terminal.ts';

export function checkSize(what: string, text: string, maxBytes: number): void {
  if (Buffer.byteLength(text) <= maxBytes) return;
  throw new ApiError(413, 'too_large', {
    en: `The ${what} is over the limit of ${maxBytes / 1024} KiB.`,
    zh: `输入的内容超过了 ${maxBytes / 1024} KiB 的上限。`,
  });
}

/** Types into whatever holds the terminal. */
export async function send(terminal: Terminal, request: ParsedInputOf<typeof sendToTerminal>): Promise<void> {
  const { text, keys, secret, enter = keys.length === 0 } = request;
  if (text === undefined && keys.length === 0)
    throw new ApiError(400, 'nothing_to_send', {
      en: 'Give a text or keys to send.',
      zh: '请给出要发送的文字或按键。',
    });
  checkSize('text', text ?? '', TERMINAL_LIMITS.inputBytes);
  const pressed = keys.map(keystroke).join('') + (enter ? '\r' : '');
  // The Enter key sends a carriage return, and full-screen programs accept nothing else.
  const lines = text?.split(/\r?\n/) ?? [];
  // A shell leaves a line that starts with a space out of its history.
  const indent = secret && terminal.spec.dialect && !(await terminal.isBusy()) ? ' ' : '';
  terminal.asked = { at: terminal.transcript.end, echo: secret ? undefined : lines };
  await terminal.write(indent + lines.join('\r') + pressed);
}

/** A person's keystrokes. A line that they have begun holds back `exec`, which would wipe it. */
export function type(terminal: Terminal, data: string): Promise<void> {
  checkSize('input', data, TERMINAL_LIMITS.inputBytes);
  const leavesLineEmpty = ['\r', '\n', '\x03', '\x15'].some((key) => data.endsWith(key));
  terminal.typedAt = leavesLineEmpty ? Number.NEGATIVE_INFINITY : performance.now();
  return terminal.write(data);
}

// Cursor keys are in their application form, which full-screen programs need and line editors accept.
const NAMED = new Map(
  Object.entries({
    enter: '\r',
    tab: '\t',
    space: ' ',
    escape: '\x1b',
    esc: '\x1b',
    backspace: '\x7f',
    delete: '\x1b[3~',
    up: '\x1bOA',
    down: '\x1bOB',
    right: '\x1bOC',
    left: '\x1bOD',
    home: '\x1bOH',
    end: '\x1bOF',
    pageup: '\x1b[5~',
    pagedown: '\x1b[6~',
  }),
);

/** What a key sends. Control keys may be written `Ctrl+C`, `C-c` or `^C`. */
function keystroke(key: string): string {
  if ([...key].length === 1) return key;
  const lower = key.trim().toLowerCase();
  const controlled = /^(?:(?:ctrl|control|c)[+-]|\^)([a-z[\\\]_])$/.exec(lower)?.[1];
  const sent = controlled ? String.fromCharCode(controlled.charCodeAt(0) & 0x1f) : NAMED.get(lower);
  if (sent) return sent;
  const known = [...NAMED.keys()].join(', ');
  throw new ApiError(400, 'unknown_key', {
    en: `There is no key "${key}". Use one character, Ctrl+LETTER, or: ${known}.`,
    zh: `没有按键“${key}”。请用单个字符、Ctrl+字母，或：${known}。`,
  });
}
