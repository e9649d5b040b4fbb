// What the mirror's three collections hold. Records are stored as JSON text, so no key of theirs can upset MongoDB.
import { Binary } from 'mongodb';
import type { Manifest } from '../contents.ts';

/** Far below MongoDB's 16 MiB, and quick to encode between two replies. */
const PART_BYTES = 512 * 1024;
const STEPS_PER_EPOCH = 1e9;

/** One home's copy. Only what its head vouches for counts, and the head changes in one write. */
export interface Head {
  _id: string;
  /** Proves to a home that nobody else has written since it did. */
  claim: string;
  /** For each epoch, which is one connection, the last step that it committed. */
  steps: number[];
  items: number;
  /** Absent until the first whole state has arrived. */
  about?: Manifest;
  machine?: string;
}

export interface Part {
  part: number;
  parts: number;
  data: string | Binary;
}

/** A version of a row, of a file, or of the extent of a log. */
export interface Item extends Part {
  copy: string;
  /** An `ItemName` as JSON. */
  name: string;
  version: number;
  /** Differs when the content does. Null marks a deletion. */
  stamp: string | null;
  /** Keeps a table's rows in their order of creation. */
  rank: number;
}

export type ItemName = ['row', table: string, key: string] | ['log', log: string] | ['file', path: string];

/** The stamp of a log, as JSON. */
export interface Extent {
  first: number;
  last: number;
  count: number;
}

export interface StoredEntry extends Part {
  _id: string;
  copy: string;
  log: string;
  seq: number;
}

export function versionOf(epoch: number, step: number): number {
  return epoch * STEPS_PER_EPOCH + step;
}

/** A write that was cut off, or that a frozen server carries out late, is never committed. */
export function isCommitted({ steps }: Head, version: number): boolean {
  return version % STEPS_PER_EPOCH <= (steps[Math.floor(version / STEPS_PER_EPOCH)] ?? 0);
}

export function partsOf(content: string | Buffer): Part[] {
  if (typeof content === 'string' && content.length < PART_BYTES)
    return [{ part: 0, parts: 1, data: content }];
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  const parts = Math.max(1, Math.ceil(bytes.length / PART_BYTES));
  return Array.from({ length: parts }, (_, part) => {
    return { part, parts, data: new Binary(bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES)) };
  });
}

export function sizeOf({ data }: Part): number {
  return (typeof data === 'string' ? data.length : data.length()) + 200;
}

/** Joins parts that come in order. What lacks one is left out. */
export async function* wholes<Doc extends Part>(docs: AsyncIterable<Doc>): AsyncGenerator<[Doc, Buffer]> {
  let chunks: Uint8Array[] = [];
  for await (const doc of docs) {
    if (doc.part === 0) chunks = [];
    chunks.push(typeof doc.data === 'string' ? Buffer.from(doc.data) : doc.data.value());
    if (doc.part + 1 === doc.parts && chunks.length === doc.parts) yield [doc, Buffer.concat(chunks)];
  }
}
