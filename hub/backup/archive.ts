// The backup file: a gzipped tar of a first entry, numbered parts of tables and logs, files, and a last entry.
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { extract, pack } from 'tar-stream';
import * as z from 'zod';
import { ApiError, codeOf, messageOf } from '../../core/errors.ts';
import { cancelled, incompleteBackup, notABackup, unexpectedEntry } from '../../core/wording/backup.ts';
import { writeNamedFile } from '../../host/write-file.ts';
import { type BackupSource, backupMatcher, type Chunk, type Manifest, readManifest } from './contents.ts';

const FIRST_ENTRY = 'persistent-chat-backup.json';
const LAST_ENTRY = 'end.json';
const MAX_ENTRY_BYTES = 256 * 1024 * 1024;

export interface Entry<Content = Buffer | string> {
  name: string;
  content: Content;
}

type PathMatcher = (path: string) => boolean;

const row = z.tuple([z.string(), z.unknown()]);
const numbered = z.looseObject({ seq: z.number() });

/** The file appears only once it is whole. */
export async function writeArchive(
  file: string,
  about: Manifest,
  body: AsyncIterable<Entry>,
  signal?: AbortSignal,
): Promise<void> {
  const tar = pack();
  const add = ({ name, content }: Entry) =>
    new Promise<void>((resolve, reject) => {
      tar
        .entry({ name, mode: 0o600 }, content, (error) => (error ? reject(error) : resolve()))
        .on('error', reject);
    });
  async function fill(): Promise<void> {
    let entries = 0;
    await add({ name: FIRST_ENTRY, content: JSON.stringify(about) });
    for await (const entry of body) {
      if (signal?.aborted) throw cancelled();
      await add(entry);
      entries += 1;
    }
    await add({ name: LAST_ENTRY, content: JSON.stringify({ entries }) });
    tar.finalize();
  }
  fill().catch((error: Error) => tar.destroy(error));
  const zipped = createGzip();
  // The writer meets any failure of these. As their last stage, its own would be reported as an abort.
  pipeline(Readable.from(tar), zipped).catch(() => {});
  await writeNamedFile(file, zipped, { mode: 0o600 }).finally(() => zipped.destroy());
}

export function archiveSource(file: string): BackupSource {
  return async (catalog, take) => {
    let about: Manifest | undefined;
    for await (const read of readArchive(file, backupMatcher(catalog))) {
      about = read.about;
      if (read.chunk) await take(read.chunk, about);
    }
    if (!about) throw notABackup(file);
    return about;
  };
}

/** Undefined for a file that is no backup that this release can read. */
export async function manifestOfArchive(file: string): Promise<Manifest | undefined> {
  try {
    for await (const { about } of readArchive(file, () => false)) return about;
  } catch {}
  return undefined;
}

/** A generator, so that a failure of whoever takes the chunks is not blamed on the file. */
async function* readArchive(
  file: string,
  isBackedUp: PathMatcher,
): AsyncGenerator<{ about: Manifest; chunk?: Chunk }> {
  let about: Manifest | undefined;
  let [count, promised] = [0, -1];
  try {
    // Past the last entry too, since gzip's checksum follows it.
    for await (const { name, content } of entriesOf(file)) {
      if (!about) {
        about = readManifest(file, JSON.parse(String(content)));
        yield { about };
      } else if (name === LAST_ENTRY) promised = JSON.parse(String(content)).entries;
      else {
        count += 1;
        yield { about, chunk: chunkOf(file, { name, content }, isBackedUp) };
      }
    }
  } catch (error) {
    throw explain(file, error, about !== undefined);
  }
  if (about && count !== promised) throw incompleteBackup(file);
}

/** Nothing for an archive that does not start as ours do. */
async function* entriesOf(file: string): AsyncGenerator<Entry<Buffer>> {
  const tar = extract();
  const [input, unzip] = [createReadStream(file), createGunzip()];
  for (const stream of [input, unzip]) stream.on('error', (error: Error) => tar.destroy(error));
  // By hand, since tar-stream's streams are not Node's.
  unzip.on('data', (chunk) => tar.write(chunk) || unzip.pause()).on('end', () => tar.end(undefined));
  tar.on('drain', () => unzip.resume());
  input.pipe(unzip);
  let isFirst = true;
  try {
    for await (const entry of tar) {
      const { name, type, size = 0 } = entry.header;
      if (isFirst && name !== FIRST_ENTRY) return;
      isFirst = false;
      if (type !== 'file' || size > MAX_ENTRY_BYTES) throw unexpectedEntry(file, JSON.stringify(name));
      const chunks: Uint8Array[] = [];
      for await (const chunk of entry) chunks.push(chunk as Uint8Array);
      yield { name, content: Buffer.concat(chunks) };
    }
  } finally {
    input.destroy();
  }
}

function chunkOf(file: string, { name, content }: Entry<Buffer>, isBackedUp: PathMatcher): Chunk {
  const path = name.replace(/^files\//, '');
  if (path !== name && isBackedUp(path)) return { kind: 'file', path, content };
  const [, folder, encoded] = /^(tables|logs)\/([^/]+)\/\d+\.jsonl$/.exec(name) ?? [];
  if (!encoded) throw unexpectedEntry(file, JSON.stringify(name));
  const values = String(content)
    .split('\n')
    .slice(0, -1)
    .map((line): unknown => JSON.parse(line));
  const subject = decodeURIComponent(encoded);
  return folder === 'tables'
    ? { kind: 'rows', table: subject, rows: values.map((each) => row.parse(each)) }
    : { kind: 'entries', log: subject, entries: values.map((each) => numbered.parse(each)) };
}

/** A parser's own message would only quote the damage. */
function explain(file: string, error: unknown, isOurs: boolean): ApiError {
  const code = codeOf(error);
  if (error instanceof ApiError) return error;
  if (code === 'ENOENT')
    return new ApiError(409, 'no_such_file', {
      en: `There is no file ${file}. Nothing was changed.`,
      zh: `找不到文件 ${file}。没有做任何改动。`,
    });
  if (code && /^E[A-Z]+$/.test(code))
    return new ApiError(409, 'unreadable', {
      en: `${file} cannot be read: ${code}. Nothing was changed.`,
      zh: `无法读取 ${file}：${code}。没有做任何改动。`,
    });
  if (code === 'Z_BUF_ERROR') return incompleteBackup(file);
  const startsAsGzip = code === 'Z_DATA_ERROR' && messageOf(error) !== 'incorrect header check';
  if (isOurs || startsAsGzip)
    return new ApiError(409, 'backup_damaged', {
      en: `${file} is damaged: its content fails its checks. Nothing was changed.`,
      zh: `${file} 已损坏，内容未通过校验。没有做任何改动。`,
    });
  return notABackup(file);
}
