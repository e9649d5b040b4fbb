// What OpenCode needs in its own folders in order to load the plugin.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Localized } from '../../core/language.ts';
import { lineEndOf, UnusableFileError } from '../install/formats/format.ts';
import type { FileEdit, Machine, Role } from '../install/installer.ts';
import { SERVER_NAME } from '../names.ts';
import { pluginCopyPath } from './plugin-copy.ts';

const LOADER_HEAD = '// Written by "pchat install opencode".';

function loaderText(home: string): string {
  return `${LOADER_HEAD} It does nothing once Persistent Chat is gone.
export const PersistentChat = async (input) => {
  const plugin = await import(${JSON.stringify(pathToFileURL(pluginCopyPath(home)).href)}).catch(() => undefined);
  return plugin?.start(input, ${JSON.stringify(home)}) ?? {};
};
`;
}

function withRole(role: Role, edit: Omit<FileEdit, 'roles'>): FileEdit {
  const whole: FileEdit = { ...edit, roles: [role], only: (asked) => (asked === role ? whole : undefined) };
  return whole;
}

const squeeze = (text: string): string => text.replace(/\s+/g, '');

/** The file that OpenCode finds. It only loads the copy, so an update leaves OpenCode's folder alone. */
export function pluginLoader({ home }: Machine, folder: string): FileEdit {
  const loader = loaderText(home);
  const added: Localized = { en: 'add the plugin', zh: '添加插件' };
  return withRole('hooks', {
    path: join(folder, 'plugins', `${SERVER_NAME}.js`),
    apply(text) {
      if (squeeze(text) === squeeze(loader))
        return { text, details: existsSync(pluginCopyPath(home)) ? [] : [added] };
      if (text.trim() === '' || text.includes(LOADER_HEAD)) return { text: loader, details: [added] };
      throw new UnusableFileError({ en: 'it is not our plugin', zh: '它不是我们的插件' });
    },
    withdraw: (text) =>
      text.includes(LOADER_HEAD)
        ? { text: '', details: [{ en: 'remove the plugin', zh: '移除插件' }] }
        : { text, details: [] },
  });
}

const NPM_COMMENT = '; persistent-chat: with no network, OpenCode starts without waiting for npm';
const NPM_LINES = [NPM_COMMENT, 'fetch-retries=0', 'fetch-timeout=30000'];
const MANIFEST = '{ "private": true }\n';
const OUR_NPM_LINES = new RegExp(NPM_LINES.map((line) => `${line}\\r?\\n`).join(''));

/**
 * OpenCode installs a package from npm into each of its config folders, and once it has any plugin, it shows nothing
 * until that is done. With no network npm retries for 70 s, at every start. So in a folder where that install has
 * never succeeded, npm is told to try only once.
 */
export function quickStart(folder: string, { isMadeByUs = false } = {}): FileEdit[] {
  const isNeeded = (): boolean =>
    (isMadeByUs || existsSync(folder)) && !existsSync(join(folder, 'node_modules', '@opencode-ai', 'plugin'));
  const details = [{ en: 'let OpenCode start with no network', zh: '让 OpenCode 没有网络也能立即启动' }];
  const removed = [{ en: 'remove our npm settings', zh: '移除我们的 npm 设置' }];
  const settings = withRole('hooks', {
    path: join(folder, '.npmrc'),
    apply(text) {
      if (!isNeeded() || text.includes(NPM_COMMENT)) return { text, details: [] };
      // First, since a later line wins and the person's own must.
      const head = text.startsWith('\uFEFF') ? '\uFEFF' : '';
      const lines = [...NPM_LINES, text.slice(head.length)];
      return { text: head + lines.join(lineEndOf(text)), details };
    },
    withdraw(text) {
      const rest = text.replace(OUR_NPM_LINES, '');
      return { text: rest, details: rest === text ? [] : removed };
    },
  });
  // Without one, npm would take its settings from a package further up. OpenCode fills it in.
  const manifest = withRole('hooks', {
    path: join(folder, 'package.json'),
    apply: (text) => (text === '' && isNeeded() ? { text: MANIFEST, details } : { text, details: [] }),
    withdraw: (text) => (text === MANIFEST ? { text: '', details: removed } : { text, details: [] }),
  });
  return [settings, manifest];
}
