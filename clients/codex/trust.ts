import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { isRecord } from '../../core/json.ts';
import type { Client } from '../client.ts';
import { ourHandlers } from '../install/edits/config-parts.ts';
import { entriesAt, valueAt } from '../install/formats/format.ts';
import { jsonc } from '../install/formats/jsonc.ts';
import { toml } from '../install/formats/toml.ts';
import { readUserFile } from '../install/user-file.ts';

/** What Codex trusts: a hash of the hook as it understands it, in JSON with sorted keys. */
export function hashOf(event: string, handler: unknown): string {
  const isCommand = valueAt(handler, ['type']) === 'command';
  const identity = { event_name: event, hooks: [{ ...(isCommand && { async: false }), ...Object(handler) }] };
  const sorted = (_: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return `sha256:${createHash('sha256').update(JSON.stringify(identity, sorted)).digest('hex')}`;
}

/** Our events whose hooks, as they are today, have no trust record in Codex's config. The records are only ever read. */
export async function untrustedEvents(folder: string, codex: Client): Promise<string[]> {
  const hooks = jsonc.parse((await readUserFile(join(folder, 'hooks.json'))).text ?? '');
  const config = toml.parse((await readUserFile(join(folder, 'config.toml'))).text ?? '');
  const records = entriesAt(config, ['hooks', 'state']).filter(
    ([, record]) => valueAt(record, ['enabled']) !== false,
  );

  return Object.keys({ ...codex.hooks?.events, ...codex.hooks?.requests }).filter((event) => {
    const path = ourHandlers(hooks, event)[0] ?? [];
    const [, , group, , index] = path;
    const snakeCase = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    const place = `${join(basename(folder), 'hooks.json')}:${snakeCase}:${group}:${index}`;
    const hash = hashOf(snakeCase, valueAt(hooks, path));
    return !records.some(
      ([key, record]) => key.endsWith(place) && valueAt(record, ['trusted_hash']) === hash,
    );
  });
}
