import { basename, extname, join } from 'node:path';
import { chooseMode, listModes, type ModeList } from '../../core/api/context.ts';
import { messageOf, Refusal } from '../../core/errors.ts';
import type { CustomMode } from '../../core/modes/custom.ts';
import { requireLive } from '../../core/session/person.ts';
import { readTextFile } from '../../host/text.ts';
import type { Hub } from '../hub.ts';
import { findFiles } from '../kit/find-files.ts';

const MAX_MODES = 50;

/** Modes that are Markdown files, in the project or in the home. */
export function serveModes({ api, home, sessions, store }: Hub): void {
  const { registry, waits } = sessions;

  async function modesOf(token: string): Promise<Omit<ModeList, 'modes'> & { modes: CustomMode[] }> {
    const { workspace } = registry.require(token);
    const folders = [...(workspace ? [join(workspace, '.pchat', 'modes')] : []), join(home, 'modes')];
    const paths = await Promise.all(
      folders.map((folder) => findFiles(folder, 0, (name) => /\.md$/i.test(name))),
    );
    const modes: CustomMode[] = [];
    const faults: ModeList['faults'] = [];
    for (const path of paths.flat().slice(0, MAX_MODES)) {
      try {
        const mode = await readMode(path);
        if (!modes.some(({ name }) => name === mode.name)) modes.push(mode);
      } catch (error) {
        faults.push({ path, cause: messageOf(error) });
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
      throw new Refusal(
        400,
        'mode_unknown',
        `There is no mode "${name}" in ${folders.join(' or ')}.${causes}`,
      );
    }
    registry.change(token, ({ session }) => {
      requireLive(session);
      Object.assign(session, { customMode: mode, step: 0 });
    });
    await store.saved();
    return { session: sessions.view(registry.require(token)) };
  });

  // An edit shows in the next round. While the file is broken or gone, the last good steps go on.
  waits.beforeRound.push(async (token) => {
    const path = registry.get(token)?.customMode?.path;
    if (!path) return;
    await readMode(path)
      .then((mode) =>
        registry.change(token, ({ session }) => {
          if (session.customMode?.path === path) session.customMode = mode;
        }),
      )
      .catch(() => {});
  });
}

async function readMode(path: string): Promise<CustomMode> {
  const { parseMode } = await import('../../core/modes/parse-mode.ts');
  return parseMode(await readTextFile(path), path, basename(path, extname(path)));
}
