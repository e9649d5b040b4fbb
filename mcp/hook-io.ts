// How a hook reads its event and gives its answer.
import { writeSync } from 'node:fs';
import type { Payload } from '../clients/hooks/protocol.ts';
import { messageOf } from '../core/errors.ts';

/** An event may hold all that a tool gave, such as a screenshot. */
const MAX_INPUT_MIB = 32;

export function finish(output: object, trouble?: string): never {
  if (trouble) writeSync(2, `pchat hook: ${trouble}\n`);
  // In ASCII, since PowerShell reads a command's output in the console's code page.
  const json = JSON.stringify(output).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  writeSync(1, `${json}\n`);
  process.exit(0);
}

/** Ends as soon as the JSON is whole, because Cursor may never close stdin. */
export function readPayload(): Promise<Payload> {
  return new Promise((resolve, reject) => {
    let input = '';
    const parse = (isAll: boolean): void => {
      try {
        // `trim` also takes off byte order marks, of which Windows can send two.
        resolve(JSON.parse(input.trim()) ?? {});
      } catch (error) {
        if (isAll) reject(new Error(`the input is not JSON: ${messageOf(error)}`));
      }
    };
    process.stdin.setEncoding('utf8').on('error', reject);
    process.stdin.on('end', () => parse(true));
    process.stdin.on('data', (chunk: string) => {
      input += chunk;
      if (input.length > MAX_INPUT_MIB * 2 ** 20)
        reject(new Error(`the input is over the limit of ${MAX_INPUT_MIB} MiB`));
      else if (chunk.trimEnd().endsWith('}')) parse(false);
    });
  });
}
