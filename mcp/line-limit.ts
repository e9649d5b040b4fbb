import { Transform } from 'node:stream';
import type { RequestId } from '@modelcontextprotocol/sdk/types.js';

const NEWLINE = 0x0a;
const EDGE_BYTES = 1024;

// A request's id comes before its params or after them, with only the envelope's other fields in between.
const OTHER_FIELD = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"`;
const ID_FIELD = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
const ID_AT_START = new RegExp(String.raw`^\s*\{\s*(?:${OTHER_FIELD}\s*,\s*)*${ID_FIELD}`);
const ID_AT_END = new RegExp(String.raw`,\s*${ID_FIELD}\s*(?:,\s*${OTHER_FIELD}\s*)*\}\s*$`);

/**
 * Passes on lines of JSON-RPC, but for those over the limit for their start, at which the SDK would close the connection.
 * Only the two ends of such a line are held, which is enough to tell the request that is to be refused.
 */
export function limitLines(
  maxBytesOf: (start: string) => number,
  refuse: (id: RequestId, bytes: number) => void,
): Transform {
  let pieces: Buffer[] = [];
  let bytes = 0;
  let maxBytes = EDGE_BYTES;

  function add(piece: Buffer): void {
    pieces.push(piece);
    bytes += piece.length;
    if (maxBytes === EDGE_BYTES && bytes > EDGE_BYTES)
      maxBytes = maxBytesOf(Buffer.concat(pieces, EDGE_BYTES).toString());
    if (bytes <= maxBytes) return;
    const held = Buffer.concat(pieces);
    pieces = [held.subarray(0, EDGE_BYTES), held.subarray(-EDGE_BYTES)];
  }

  function finishLine(): Buffer | undefined {
    const line = Buffer.concat(pieces);
    const length = bytes;
    const fits = bytes <= maxBytes;
    [pieces, bytes, maxBytes] = [[], 0, EDGE_BYTES];
    if (fits) return line;
    const ends = line.toString();
    const id = (ID_AT_START.exec(ends) ?? ID_AT_END.exec(ends))?.[1];
    if (id) refuse(id.startsWith('"') ? id.slice(1, -1) : Number(id), length);
    return undefined;
  }

  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      let rest = chunk;
      for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
        add(rest.subarray(0, end + 1));
        rest = rest.subarray(end + 1);
        const line = finishLine();
        if (line) this.push(line);
      }
      if (rest.length > 0) add(rest);
      done();
    },
  });
}
