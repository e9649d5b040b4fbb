// Reading what a person wrote: a file, or what they pipe to a command.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { ApiError, codeOf, wordsOf } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';

/** By byte order mark. Windows PowerShell's `>` and Notepad's "Unicode" write UTF-16. */
const MARKED_ENCODINGS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** UTF-8, or UTF-16 with a mark. Anything else is refused, since a guess would be wrong in silence. */
export function decodeText(bytes: Buffer): string {
  try {
    const encoding = MARKED_ENCODINGS[bytes.toString('hex', 0, 2)];
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    // UTF-32, and UTF-16 with no mark, can be valid UTF-8 that is full of these.
    if (!text.includes('\0')) return text;
  } catch {
    // Refused below.
  }
  throw new ApiError(422, 'bad_encoding', {
    en: 'its encoding is not UTF-8, nor UTF-16 with a byte order mark; convert it to UTF-8',
    zh: '编码不是 UTF-8，也不是带 BOM 的 UTF-16，请转换为 UTF-8',
  });
}

/** Stops reading at the limit, so a huge file or an endless pipe is refused at once. */
export async function readBytes(source: AsyncIterable<Buffer>, limit: number, code: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of source) {
    length += chunk.length;
    if (length > limit) {
      throw new ApiError(413, code, {
        en: `it is over the limit of ${limit / 2 ** 20} MiB`,
        zh: `超过了 ${limit / 2 ** 20} MiB 的上限`,
      });
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** What it throws is a cause, for the caller to put after the name of what it was reading. */
export async function readText(source: AsyncIterable<Buffer>): Promise<string> {
  return decodeText(await readBytes(source, LIMITS.textBytes, 'text_too_large'));
}

/** For a file that we came upon. It is looked at first, since opening a pipe could wait for ever. */
export async function readTextFile(path: string): Promise<string> {
  if (!(await stat(path)).isFile())
    throw new ApiError(422, 'not_a_file', { en: 'it is not a file', zh: '这不是文件' });
  return readText(createReadStream(path));
}

/** Throws the failure of a read again, as a sentence that names what was being read. */
export function unreadable(name: string, code?: string): (error: unknown) => never {
  return (error) => {
    const { en, zh } = wordsOf(error);
    throw new ApiError(422, code ?? codeOf(error) ?? 'unreadable', {
      en: `${name} cannot be read: ${en}.`,
      zh: `无法读取 ${name}：${zh}。`,
    });
  };
}
