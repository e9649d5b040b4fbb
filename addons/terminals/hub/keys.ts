import { ApiError } from '../../../core/errors.ts';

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
export function keystroke(key: string): string {
  if ([...key].length === 1) return key;
  const lower = key.trim().toLowerCase();
  const controlled = /^(?:(?:ctrl|control|c)[+-]|\^)([a-z[\\\]_])$/.exec(lower)?.[1];
  const sent = controlled ? String.fromCharCode(controlled.charCodeAt(0) & 0x1f) : NAMED.get(lower);
  if (sent) return sent;
  const known = [...NAMED.keys()].join(', ');
  throw new ApiError(
    400,
    'unknown_key',
    `There is no key "${key}". Use one character, Ctrl+LETTER, or: ${known}.`,
  );
}
