import { isDeepStrictEqual } from 'node:util';
import { configFile, formatOf } from '../../../clients/install/edits/config-file.ts';
import { entriesAt, type Path, valueAt } from '../../../clients/install/formats/format.ts';
import type { FileEdit, Installer, Machine } from '../../../clients/install/installer.ts';
import { SERVER_NAME } from '../../../clients/names.ts';
import { isRecord } from '../../../core/json.ts';

const ENTRY_NAME = `${SERVER_NAME}-openclaw`;

function pathOfEntry(value: unknown): Path | undefined {
  for (const [key, inner] of entriesAt(value, [])) {
    const rest = key === ENTRY_NAME ? [] : pathOfEntry(inner);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/**
 * The toolset's entry in one client's config, and nothing else of an install: someone who wants OpenClaw's
 * tools has not asked for the chat loop. Its place and shape are read off what a whole install would write.
 */
export function toolsetEntry(machine: Machine, installer: Installer): FileEdit[] {
  const files = installer.userFiles({ ...machine, toolsets: ['openclaw'] });
  return files.flatMap(({ path: file, roles, apply }) => {
    if (!roles.includes('server')) return [];
    const whole = formatOf(file).parse(apply('').text);
    const path = pathOfEntry(whole);
    const wanted = path && valueAt(whole, path);
    if (!path || !isRecord(wanted)) return [];
    return configFile(file, [
      {
        role: 'server',
        apply(draft) {
          // Variables that the person has added, such as a longer timeout, stay.
          const own = ['command', 'args'].filter((key) => key in wanted);
          if (draft.get(path) === undefined) draft.set(path, { ...wanted, ...installer.alwaysLoadKeys });
          else if (own.every((key) => isDeepStrictEqual(draft.get([...path, key]), wanted[key]))) return;
          else for (const key of own) draft.set([...path, key], wanted[key]);
          draft.note({ en: `set the MCP server ${ENTRY_NAME}`, zh: `设置 MCP 服务器 ${ENTRY_NAME}` });
        },
        withdraw(draft, original) {
          if (draft.get(path) === undefined) return;
          draft.prune(path, original);
          draft.note({ en: `remove the MCP server ${ENTRY_NAME}`, zh: `移除 MCP 服务器 ${ENTRY_NAME}` });
        },
      },
    ]);
  });
}
