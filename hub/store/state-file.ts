import { createHash, type Hash } from 'node:crypto';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { type Adapter, Low } from 'lowdb';
import * as z from 'zod';
import { isRecord, parseOrUndefined } from '../../core/json.ts';
import { type Disk, readWhole } from './disk.ts';
import { FORMAT, isCounter, refuseNewerFormat } from './format.ts';

export const STATE_FILE = 'state.json';
/** The same bytes again, to fall back on. An earlier state would still hold what has been deleted. */
export const SPARE_FILE = 'state.spare.json';
/** About a millisecond's worth of sessions. */
const ROWS_PER_SLICE = 100;

/** The start of the file, with the hash of all that follows it. A state file without one is taken on trust. */
const SEAL = /^\{"format":\d+,"sha256":"(.{64})",/;

const counter = z.number().refine(isCounter);

const stateFile = z.object({
  format: z.number(),
  /** The first journal generation that is not part of it. */
  journal: counter,
  historySeq: counter,
  logBytes: z.record(z.string(), counter).optional(),
  /** Pairs, because an object would put numeric keys out of order. */
  tables: z.record(z.string(), z.array(z.tuple([z.string(), z.unknown()]))),
});
export type StateFile = z.infer<typeof stateFile>;

/** lowdb's own adapters never sync, widen the file's mode, and throw on an empty file. */
export class StateFileAdapter implements Adapter<StateFile> {
  bytes = 0;
  /** `repaired` has lost nothing, and `salvaged` may have. */
  found: 'whole' | 'repaired' | 'salvaged' | 'nothing' = 'nothing';
  readonly #disk: Disk;
  readonly #files: string[];

  /** It reads the first of `files` that is whole. */
  constructor(disk: Disk, files = [STATE_FILE, SPARE_FILE]) {
    this.#disk = disk;
    this.#files = files;
  }

  async read(): Promise<StateFile | null> {
    const damaged: string[] = [];
    for (const file of this.#files) {
      const content = await readWhole(this.#disk, file);
      if (!content) continue;
      const text = new TextDecoder().decode(content);
      const whole = parse(file, text);
      // Short of its last brace, it still holds everything.
      const data = whole ?? parse(file, `${text}}`);
      if (data) {
        this.bytes = content.length;
        this.found = whole && file === STATE_FILE ? 'whole' : 'repaired';
        return data;
      }
      refuseNewerFormat(file, salvageFormat(text));
      damaged.push(text);
    }
    if (damaged.length === 0) return null;
    this.found = 'salvaged';
    return salvage(damaged);
  }

  async write(data: StateFile): Promise<void> {
    const content = await serialize(data);
    await this.#disk.replace(STATE_FILE, content);
    this.bytes = content.length;
    // With no room for it, none is better than one whose journals are about to go.
    await this.#disk.replace(SPARE_FILE, content).catch(() => this.#disk.remove(SPARE_FILE));
  }
}

function parse(file: string, text: string): StateFile | undefined {
  const value = parseOrUndefined(text);
  if (isRecord(value)) refuseNewerFormat(file, value.format);
  const [seal, hash] = SEAL.exec(text) ?? [];
  if (seal && hash !== createHash('sha256').update(text.slice(seal.length).trimEnd()).digest('hex'))
    return undefined;
  return stateFile.safeParse(value).data;
}

/** Each copy may have rows that the other has lost. */
function salvage(texts: string[]): StateFile {
  const tables = new Map<string, [string, unknown][]>();
  for (const [name, rows] of texts.toReversed().flatMap((text) => Object.entries(salvageTables(text))))
    tables.set(name, [...(tables.get(name) ?? []), ...rows]);
  // Every journal that is still there is replayed, since the number of the first cannot be trusted.
  return { format: FORMAT, journal: 1, historySeq: 0, tables: Object.fromEntries(tables) };
}

/** As `JSON.stringify` would, but a slice at a time, so that no reply waits for the whole live state. */
async function serialize({ format, tables, ...head }: StateFile): Promise<Buffer> {
  const [parts, hash]: [Buffer[], Hash] = [[], createHash('sha256')];
  const add = (text: string): void => {
    const bytes = Buffer.from(text);
    parts.push(bytes);
    hash.update(bytes);
  };
  add(`${JSON.stringify(head).slice(1, -1)},"tables":{`);
  for (const [place, [name, rows]] of Object.entries(tables).entries()) {
    add(`${place ? ',' : ''}${JSON.stringify(name)}:[`);
    for (let start = 0; start < rows.length; start += ROWS_PER_SLICE) {
      if (start) await yieldToEventLoop();
      add((start ? ',' : '') + JSON.stringify(rows.slice(start, start + ROWS_PER_SLICE)).slice(1, -1));
    }
    add(']');
  }
  add('}}');
  return Buffer.concat([Buffer.from(`{"format":${format},"sha256":"${hash.digest('hex')}",`), ...parts]);
}

export function stateDatabase(adapter: StateFileAdapter): Low<StateFile> {
  return new Low(adapter, { format: FORMAT, journal: 1, historySeq: 0, tables: {} });
}

// Reads what it can of a state file that is not valid JSON. Quotes inside a text are escaped, so no text
// looks like the start of a table.

const TABLE_START = /"(\w+)":\[(?=\[")/;
const BETWEEN_ROWS = /(?<=\]),(?=\[")/;
/** The end of a table, any empty ones that follow it, and the end of the file. */
const AFTER_LAST_ROW = /\](,"\w+":\[\])*(,|\}*\s*)$/;

type Row = [key: string, row: unknown];

function salvageFormat(text: string): number {
  return Number(/^\{"format":(\d+),/.exec(text)?.[1] ?? 0);
}

/** Only whole rows: half of one could pass for a record whose optional fields are absent. */
function salvageTables(text: string): Record<string, Row[]> {
  const [, ...parts] = text.split(TABLE_START);
  const tables = new Map<string, Row[]>();
  for (let place = 0; place < parts.length; place += 2) {
    const [name = '', body = ''] = parts.slice(place, place + 2);
    const rows = body
      .split(BETWEEN_ROWS)
      .map((piece) => parseOrUndefined(piece) ?? parseOrUndefined(piece.replace(AFTER_LAST_ROW, '')));
    tables.set(name, rows.filter(isRow));
  }
  return Object.fromEntries(tables);
}

function isRow(value: unknown): value is Row {
  return Array.isArray(value) && value.length === 2 && typeof value[0] === 'string';
}
