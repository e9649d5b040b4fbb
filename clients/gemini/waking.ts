// How Gemini CLI tells of a failed turn, and when its stop hook may stay open.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { parseRecord } from '../../core/json.ts';
import { type EventDetails, firstText, type Payload, stopped, text } from '../hooks/protocol.ts';

const TAIL_BYTES = 32_768;
const API_ERROR = /^\[API Error: /;
const LIMIT = /\b429\b|RESOURCE_EXHAUSTED|quota/i;
const SIGNED_OUT = /\b40[13]\b|UNAUTHENTICATED|API key not valid/;

/** The last entry that is a message or an error, and no mere notice. */
function lastEntry(transcript: string): Payload | undefined {
  try {
    const found = statSync(transcript);
    if (!found.isFile()) return undefined;
    const tail = Buffer.alloc(TAIL_BYTES);
    const file = openSync(transcript, 'r');
    const length = readSync(file, tail, { position: Math.max(0, found.size - TAIL_BYTES) });
    closeSync(file);
    const entries = tail.toString('utf8', 0, length).split('\n').map(parseRecord);
    return entries.findLast((entry) => ['user', 'gemini', 'error'].includes(String(entry?.type)));
  } catch {
    return undefined;
  }
}

/** Its hook is the same after a failure. Only the transcript tells, which it has written by then. */
export function turnEnded({ transcript_path }: Payload): EventDetails {
  const entry = lastEntry(text(transcript_path) ?? '');
  const error = entry?.type === 'error' ? (firstText(entry.content) ?? '') : '';
  if (!API_ERROR.test(error)) return stopped('completed');
  const isLimit = LIMIT.test(error);
  const failure = { text: error, isFinal: !isLimit && SIGNED_OUT.test(error) };
  return { kind: 'stop', outcome: isLimit ? 'rate-limit' : 'error', failure };
}

/** A headless run would never exit. No field or variable tells one, so this looks at its terminal and its flags. */
export function isInteractive(): boolean {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const script = `stty -a < /dev/tty && ps -ww -o args= -p ${process.ppid}`;
  const { status, stdout } = spawnSync('sh', ['-c', script], { encoding: 'utf8', timeout: 2000 });
  return status === 0 && /-icanon\b/.test(stdout) && !/\s(-p|--prompt)[\s=]/.test(stdout);
}
