// OpenCode reads the files of the first of several names that it finds, from where it starts up to the
// repository's root, and also those that its config lists.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fallbackNames, instructionsName } from '../codex/instructions.ts';
import { configFile, type Part } from '../install/edits/config-file.ts';
import type { FileEdit } from '../install/edits/file-edit.ts';
import { listItem } from '../install/edits/settings.ts';
import type { Site } from '../install/installer.ts';
import { foldersFromRoot, isProjectsOwn } from '../install/project-folder.ts';
import { RULE_FILES } from '../rule-files.ts';

const NAMES = [RULE_FILES.agents, RULE_FILES.claudeMemory, 'CONTEXT.md'];

/** The config in a folder that we write to, and the other one, which OpenCode merges with it. */
export function configsIn(folder: string): [used: string, other: string] {
  const plain = join(folder, 'opencode.json');
  const commented = `${plain}c`;
  return existsSync(commented) && !existsSync(plain) ? [commented, plain] : [plain, commented];
}

/** What OpenCode reads only if it is listed: the file that our AGENTS.md hides, or the one that has the rule. */
export function unreadName(site: Site, project: string): string | undefined {
  const folders = [...foldersFromRoot(project), project];
  const read = NAMES.find((name) => folders.some((folder) => isProjectsOwn(site, join(folder, name))));
  const withRule = instructionsName(site, project);
  if (read === withRule) return undefined;
  return withRule === RULE_FILES.agents ? read : withRule;
}

/** Lists that file. It takes out whichever we have listed, since the project may have changed by then. */
export function listedInstructions(site: Site, project: string): Part {
  const listed = (name: string): Part =>
    listItem('rule', ['instructions'], name, { en: 'so that OpenCode reads it', zh: '使 OpenCode 读取它' });
  return {
    role: 'rule',
    apply(draft) {
      const name = unreadName(site, project);
      if (name) listed(name).apply(draft);
    },
    withdraw(draft, original) {
      for (const name of [...NAMES.slice(1), ...fallbackNames(site, project)])
        listed(name).withdraw(draft, original);
    },
  };
}

export function formerListings(site: Site, project: string): FileEdit[] {
  return configsIn(project).map((path) => configFile(path, [listedInstructions(site, project)]));
}
