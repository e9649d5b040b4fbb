// OpenCode reads the files of the first of several names that it finds, from where it starts up to the
// repository's root, and also those that its config lists.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fallbackNames, instructionsName, RULE_FILE } from '../codex/instructions.ts';
import { configFile, type Part } from '../install/edits/config-file.ts';
import { listItem } from '../install/edits/settings.ts';
import { type FileEdit, folderOf, type Machine } from '../install/installer.ts';
import { foldersFromRoot, isProjectsOwn } from '../install/project-folder.ts';

const INSTRUCTION_FILES = [RULE_FILE, 'CLAUDE.md', 'CONTEXT.md'];

export const configFolder = (machine: Machine): string =>
  join(folderOf(machine, 'XDG_CONFIG_HOME', '.config'), 'opencode');
export const opencodeSigns = (machine: Machine) => ({
  commands: ['opencode'],
  paths: [configFolder(machine)],
});

/** The config in a folder that we write to, and the other one, which OpenCode merges with it. */
export function configsIn(folder: string): [used: string, other: string] {
  const plain = join(folder, 'opencode.json');
  const commented = `${plain}c`;
  return existsSync(commented) && !existsSync(plain) ? [commented, plain] : [plain, commented];
}

/** What OpenCode reads only if it is listed: the file that our AGENTS.md hides, or the one that has the rule. */
export function unreadName(machine: Machine, project: string): string | undefined {
  const folders = [...foldersFromRoot(project), project];
  const read = INSTRUCTION_FILES.find((name) =>
    folders.some((folder) => isProjectsOwn(machine, join(folder, name))),
  );
  const withRule = instructionsName(machine, project);
  if (read === withRule) return undefined;
  return withRule === RULE_FILE ? read : withRule;
}

/** Lists that file. It takes out whichever we have listed, since the project may have changed by then. */
export function listedInstructions(machine: Machine, project: string): Part {
  const listed = (name: string): Part =>
    listItem('rule', ['instructions'], name, { en: 'so that OpenCode reads it', zh: '使 OpenCode 读取它' });
  return {
    role: 'rule',
    apply(draft) {
      const name = unreadName(machine, project);
      if (name) listed(name).apply(draft);
    },
    withdraw(draft, original) {
      for (const name of [...INSTRUCTION_FILES.slice(1), ...fallbackNames(machine, project)])
        listed(name).withdraw(draft, original);
    },
  };
}

export function formerListings(machine: Machine, project: string): FileEdit[] {
  return configsIn(project).map((path) => configFile(path, [listedInstructions(machine, project)]));
}
