import type { Readable } from 'node:stream';
import { parseRecord } from '../../core/json.ts';
import { withoutSecrets } from '../../core/text/without-secrets.ts';
import { LineSplitter } from '../../host/lines.ts';
import { type ParsedEvent, RunError, type RunEvent, type Runner, type Usage } from './runner.ts';

/** A longer line is a tool's output or an image, which nothing here reads. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;

interface StreamOptions {
  totalsBefore?: Usage;
  /** Gets each line that cannot be read, since some CLIs print their errors that way. */
  onNoise?(line: string): void;
  /** To mask in an error. */
  secrets?: string[];
}

/** The events in a CLI's output, however it is cut up. Ends at the result, or where the output does. */
export async function* readRunStream(
  runner: Runner,
  input: Readable,
  { totalsBefore, onNoise, secrets }: StreamOptions = {},
): AsyncGenerator<RunEvent> {
  const read = runner.reader(totalsBefore);
  let sessionId: string | undefined;
  let text = '';
  let finalText = '';
  for await (const line of linesOf(input)) {
    const events = eventsIn(line, read);
    if (!events && line) onNoise?.(line);
    for (const event of events ?? []) {
      if (event.type === 'error') throw explainFailure(runner, withoutSecrets(event.message, secrets));
      if (event.type === 'end') {
        yield { ...event, type: 'result', text, finalText: finalText.trim() };
        return;
      }
      if (event.type === 'session') {
        if (event.id === sessionId) continue;
        sessionId = event.id;
      }
      if ('text' in event && !event.text) continue;
      if (event.type === 'tool-start') finalText = '';
      if (event.type === 'text') {
        text += event.text;
        finalText += event.text;
      }
      yield event;
    }
  }
}

/** Not `readline`, which has no bound, and in newer versions of Node also cuts at U+2028 inside a JSON string. */
async function* linesOf(input: Readable): AsyncGenerator<string> {
  const lines = new LineSplitter(MAX_LINE_BYTES);
  // The CLI may still be writing after its result.
  for await (const chunk of input.iterator({ destroyOnReturn: false })) {
    for (const { bytes } of lines.push(chunk)) yield bytes.toString().trim();
  }
  yield lines.takeRest().toString().trim();
}

/** A reader trusts its CLI's format. When that changes, a line is lost and the turn goes on. */
function eventsIn(line: string, read: (line: unknown) => ParsedEvent[]): ParsedEvent[] | undefined {
  const parsed = parseRecord(line);
  try {
    return parsed && read(parsed).flatMap(wellTyped);
  } catch {
    return undefined;
  }
}

function wellTyped(event: ParsedEvent): ParsedEvent[] {
  if (event.type === 'end') {
    return [{ type: 'end', usage: ifCounts(event.usage), totals: ifCounts(event.totals) }];
  }
  if (event.type === 'error' && typeof event.message !== 'string') {
    return [{ type: 'error', message: JSON.stringify(event.message) }];
  }
  const fits = ([name, value]: [string, unknown]): boolean =>
    typeof value === 'string' || name === 'failed' || (name === 'detail' && value === undefined);
  return Object.entries(event).every(fits) ? [event] : [];
}

function ifCounts(usage: Usage | undefined): Usage | undefined {
  const isCount = (value: unknown): boolean =>
    typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER;
  return usage && Object.values(usage).every(isCount) ? usage : undefined;
}

export function explainFailure(runner: Runner, said: string): RunError {
  const { label, loginCommand } = runner;
  if (runner.staleResume.test(said)) {
    return new RunError('stale_resume', `${label} no longer has the conversation to resume: ${said}`);
  }
  if (runner.loggedOut.test(said)) {
    return new RunError('logged_out', `${label} is not signed in. Run "${loginCommand}". It said: ${said}`);
  }
  return new RunError('failed', `${label} failed: ${said}`);
}
