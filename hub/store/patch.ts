import { isRecord } from '../../core/json.ts';

/** Sets the value at a path. With no value, removes it. */
export type Patch = [path: string[], value?: unknown];

/** The patches that turn `before` into `after`. An array changes as a whole; `undefined` is absence. */
export function diff(path: string[], before: unknown, after: unknown, patches: Patch[] = []): Patch[] {
  if (before === after) return patches;
  if (isRecord(before) && isRecord(after)) {
    for (const key of Object.keys(after)) {
      if (before[key] !== after[key]) diff([...path, key], before[key], after[key], patches);
    }
    for (const key of Object.keys(before)) {
      if (before[key] !== undefined && !(key in after)) patches.push([[...path, key]]);
    }
  } else if (after === undefined) {
    patches.push([path]);
  } else if (!Array.isArray(after) || JSON.stringify(before) !== JSON.stringify(after)) {
    patches.push([path, after]);
  }
  return patches;
}

/** Applies a patch whose path starts with a table and a key. False if what it changes is not there. */
export function applyPatch(tables: Map<string, Map<string, unknown>>, [path, value]: Patch): boolean {
  const [name = '', key = '', ...inner] = path;
  const rows = tables.get(name) ?? new Map<string, unknown>();
  tables.set(name, rows);
  const field = inner.pop();
  if (field === undefined) {
    if (value === undefined) rows.delete(key);
    else rows.set(key, value);
    return true;
  }
  const parent = inner.reduce(
    (node, step) => (isRecord(node) && Object.hasOwn(node, step) ? node[step] : undefined),
    rows.get(key),
  );
  if (!isRecord(parent)) return false;
  if (value === undefined) delete parent[field];
  else parent[field] = value;
  return true;
}
