import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { homePaths } from '../../host/home.ts';
import { writeFileAtomically } from '../../host/write-file.ts';

const fields = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }).optional(),
  maximized: z.boolean().optional(),
  staysOutsideApplications: z.boolean().optional(),
});

type Fields = z.infer<typeof fields>;

export type Preferences = Awaited<ReturnType<typeof loadPreferences>>;

/** What belongs to this machine's desktop and not in a backup. None of it is worth an error. */
export async function loadPreferences(home: string) {
  const file = join(homePaths(home).appData, 'desktop.json');
  const current: Fields = await readFile(file, 'utf8')
    .then((text) => fields.parse(JSON.parse(text)))
    .catch(() => ({}));
  let saved = Promise.resolve();

  function change(changed: Fields): Promise<void> {
    Object.assign(current, changed);
    saved = saved.then(() => writeFileAtomically(file, JSON.stringify(current))).catch(() => {});
    return saved;
  }
  return { current, change, saved: (): Promise<void> => saved };
}
