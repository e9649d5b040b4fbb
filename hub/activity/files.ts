import { readFileSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { toolEntry } from '../../core/api/activity.ts';

/** What a headless agent said between its tools, or a step that the hub took for it. */
const textEntry = z.object({
  seq: z.number(),
  at: z.number(),
  kind: z.enum(['text', 'hub']),
  text: z.string(),
});
export type TextEntry = z.infer<typeof textEntry>;

/** `call` is the client's id for it, by which its end is matched. */
const entries = z.array(z.union([toolEntry.extend({ call: z.string().optional() }), textEntry]));
export type Entry = z.infer<typeof entries>[number];

export const FEED_FOLDER = 'activity';
export const FEED_FILE = 'ct_\\w+\\.json';

/** A file for each session's feed. None is synced, so one that a crash has torn reads as empty. */
export function feedFiles(home: string) {
  const folder = join(home, FEED_FOLDER);
  const pathOf = (token: string): string => join(folder, `${token}.json`);
  return {
    read(token: string): Entry[] {
      try {
        return entries.parse(JSON.parse(readFileSync(pathOf(token), 'utf8')));
      } catch {
        return [];
      }
    },
    async write(token: string, content: Entry[]): Promise<void> {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await writeFile(pathOf(token), JSON.stringify(content), { mode: 0o600 });
    },
    remove: (token: string): Promise<void> => rm(pathOf(token), { force: true }),
    async tokens(): Promise<string[]> {
      const names = await readdir(folder).catch(() => []);
      return names.filter((name) => new RegExp(`^${FEED_FILE}$`).test(name)).map((name) => name.slice(0, -5));
    },
  };
}
