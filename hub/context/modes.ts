import { basename, dirname, extname, join } from 'node:path';
import { chooseMode, listModes, type ModeList } from '../../core/api/context.ts';
import { FILE_NOTES } from '../../core/context/wording.ts';
import { ApiError, wordError } from '../../core/errors.ts';
import type { CustomMode } from '../../core/modes/custom.ts';
import { setCustomMode } from '../../core/modes/modes.ts';
import { requireLive } from '../../core/session/person.ts';
import { addNote } from '../../core/session/transaction.ts';
import { readTextFile } from '../../host/text.ts';
import type { Hub } from '../hub.ts';
import { findFiles } from '../lib/folders.ts';
import type { LoopHooks } from '../sessions/loop-hooks.ts';

const MAX_MODES = 50;

/** Modes that are Markdown files, in the project or in the home. */
export function serveModes(hub: Hub): LoopHooks {
  const { api, home, log, sessions, store } = hub;
  const { registry, waits } = sessions;

  async function modesOf(token: string): Promise<Omit<ModeList, 'modes'> & { modes: CustomMode[] }> {
    const { workspace } = registry.require(token);
    const folders = [...(workspace ? [join(workspace, '.pchat', 'modes')] : []), join(home, 'modes')];
    const paths = await Promise.all(
      folders.map((folder) => findFiles(folder, 0, (name) => /\.md$/i.test(name))),
    );
    const modes: CustomMode[] = [];
    const faults: ModeList['faults'] = [];
    for (const path of paths.flat()) {
      try {
        if (modes.length >= MAX_MODES) throw new Error(`only ${MAX_MODES} modes are read`);
        const mode = await readMode(path);
        const first = modes.find(({ name }) => name.toLowerCase() === mode.name.toLowerCase());
        if (!first) modes.push(mode);
        // The project's may take the place of the person's, but not of its neighbour.
        else if (dirname(first.path) === dirname(path)) throw new Error(`${first.path} has the same name`);
      } catch (error) {
        faults.push({ path, cause: wordError(error, hub.settings.language) });
      }
    }
    return { modes, faults, folders };
  }

  api.serve(listModes, ({ token }) => modesOf(token));

  api.serve(chooseMode, async ({ token, name }) => {
    const { modes, faults, folders } = await modesOf(token);
    const mode = modes.find((each) => each.name.toLowerCase() === name.toLowerCase());
    if (!mode) {
      const causes = faults.map(({ path, cause }) => ` ${path} is not a mode: ${cause}.`).join('');
      throw new ApiError(400, 'mode_unknown', {
        en: `There is no mode "${name}" in ${folders.join(' or ')}.${causes}`,
        zh: `${folders.join(' 或 ')} 里没有名为“${name}”的模式。${faults.map(({ path, cause }) => `${path} 不是模式：${cause}。`).join('')}`,
      });
    }
    registry.change(token, ({ session }) => {
      requireLive(session);
      setCustomMode(session, mode);
    });
    await store.saved();
    return { session: sessions.view(registry.require(token)) };
  });

  /** Why each session's file could not be read, as the person was last told. */
  const told = new Map<string, string>();
  registry.left.subscribe((token) => told.delete(token));

  /** An edit shows in the next round. While the file is broken or gone, the last good steps go on. */
  async function reread(token: string): Promise<void> {
    const path = registry.get(token)?.customMode?.path;
    if (!path) return;
    const read = await readMode(path).catch((error: unknown) => wordError(error, hub.settings.language));
    if (registry.get(token)?.customMode?.path !== path || read === told.get(token)) return;
    registry.change(token, (tx) => {
      if (typeof read === 'string') addNote(tx, 'mode', FILE_NOTES[tx.language].mode(path, read));
      else tx.session.customMode = read;
    });
    if (typeof read === 'string') told.set(token, read);
    else told.delete(token);
  }
  const refresh = (token: string): Promise<void> =>
    reread(token).catch((error: unknown) => log.error('mode not read', error));
  // Nothing is read before the round of a session that has no workspace.
  waits.opened.subscribe((token) => void (registry.get(token)?.workspace || refresh(token)));
  return { beforeRound: refresh };
}

async function readMode(path: string): Promise<CustomMode> {
  const { parseMode } = await import('../../core/modes/parse-mode.ts');
  return parseMode(await readTextFile(path), path, basename(path, extname(path)));
}
