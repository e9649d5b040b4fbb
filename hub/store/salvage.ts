// Reads what it can of a checkpoint that is not valid JSON. Quotes inside a text are escaped, so no text
// looks like the start of a table.
import { parseOrUndefined } from '../../core/json.ts';

const TABLE_START = /"(\w+)":\[(?=\[")/;
const BETWEEN_ROWS = /(?<=\]),(?=\[")/;
/** The end of a table, any empty ones that follow it, and the end of the file. */
const AFTER_LAST_ROW = /\](,"\w+":\[\])*(,|\}*\s*)$/;

type Row = [key: string, row: unknown];

export function salvageFormat(text: string): number {
  return Number(/^\{"format":(\d+),/.exec(text)?.[1] ?? 0);
}

/** Only whole rows: half of one could pass for a record whose optional fields are absent. */
export function salvageTables(text: string): Record<string, Row[]> {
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
