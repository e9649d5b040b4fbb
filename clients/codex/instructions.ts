// In each folder from the repository's root down to where it starts, Codex reads the first file that it finds of
// several names. It stops when all of them together have reached a limit.
import { dirname, join, sep } from 'node:path';
import { convertPathToPattern, globSync } from 'tinyglobby';
import type { Part } from '../install/edits/config-file.ts';
import { hasSection, noRuleBlock, READ_BYTES, ruleBlock, SECTION_BYTES } from '../install/edits/rule.ts';
import { itemsAt, valueAt } from '../install/formats/format.ts';
import type { FileEdit } from '../install/installer.ts';
import { folderOf, type Machine } from '../install/installer.ts';
import { contentOf, foldersFromRoot, isProjectsOwn, settingsIn } from '../install/project-folder.ts';

export const RULE_FILE = 'AGENTS.md';
/** Codex reads this in place of AGENTS.md where it exists. */
export const OVERRIDE_FILE = 'AGENTS.override.md';
const LIMIT = 'project_doc_max_bytes';
const FALLBACKS = 'project_doc_fallback_filenames';
/** How far below a project we look for more instructions, since a whole tree can take minutes. */
const DEPTH = 4;

export const codexFolder = (machine: Machine): string => folderOf(machine, 'CODEX_HOME', '.codex');
export const projectConfig = (folder: string): string => join(folder, '.codex', 'config.toml');
const userSettings = (machine: Machine): unknown => settingsIn(join(codexFolder(machine), 'config.toml'));
const namesIn = (list: unknown): string[] => itemsAt(list, []).filter((name) => typeof name === 'string');

function repositoryFolders(machine: Machine, project: string): string[] {
  return foldersFromRoot(
    project,
    namesIn(valueAt(userSettings(machine), ['project_root_markers']) ?? ['.git']),
  );
}

/** The value in the nearest of the repository's own configs, which override the user's. */
function projectSetting(machine: Machine, project: string, key: string): unknown {
  return [...repositoryFolders(machine, project), project]
    .map((folder) => valueAt(settingsIn(projectConfig(folder)), [key]))
    .findLast((value) => value !== undefined);
}

/** What Codex reads in a folder that has no AGENTS.md. */
export function fallbackNames(machine: Machine, project: string): string[] {
  return namesIn(projectSetting(machine, project, FALLBACKS) ?? valueAt(userSettings(machine), [FALLBACKS]));
}

/** AGENTS.md, unless a new one would take the place of the file that Codex reads today. */
export function instructionsName(machine: Machine, project: string): string {
  const names = [RULE_FILE, ...fallbackNames(machine, project)];
  return names.find((name) => isProjectsOwn(machine, join(project, name))) ?? RULE_FILE;
}

/** The rule of Codex and OpenCode. They share it, so that neither's file hides the other's. */
export function sharedRule(machine: Machine, project: string): FileEdit[] {
  const name = instructionsName(machine, project);
  const hiding = name === RULE_FILE ? [] : [noRuleBlock(join(project, RULE_FILE))];
  return [ruleBlock(join(project, name), machine.language), ...hiding];
}

/** The most that Codex has to read, with our section, in a chat that starts in the project or below it. */
function bytesToRead(machine: Machine, project: string): number {
  const names = [OVERRIDE_FILE, RULE_FILE, ...fallbackNames(machine, project)];
  const firstOf = (folder: string, among = names): Buffer =>
    among.map((name) => contentOf(join(folder, name))).find(Boolean) ?? Buffer.alloc(0);
  const sizeOf = (folders: string[]): number =>
    folders.reduce((sum, folder) => sum + firstOf(folder).length, 0);

  const repository = repositoryFolders(machine, project);
  const patterns = names.filter(Boolean).map((name) => `*/**/${convertPathToPattern(name)}`);
  const search = { cwd: project, deep: DEPTH, ignore: ['**/node_modules'], followSymbolicLinks: false };
  const files = repository.length > 0 ? globSync(patterns, search) : [];
  const below = [...new Set(files.map((file) => dirname(join(project, file))))];
  const downTo = (last: string): number => sizeOf(below.filter((it) => (last + sep).startsWith(it + sep)));

  const own = firstOf(project, [OVERRIDE_FILE, instructionsName(machine, project)]);
  const section = hasSection(own.toString()) ? 0 : SECTION_BYTES;
  return sizeOf(repository.slice(0, -1)) + own.length + section + Math.max(0, ...below.map(downTo));
}

/** Raises the limit where it would cut off our section, or the project's own instructions after it. */
function readLimit(needed: () => number, inherited = READ_BYTES): Part {
  return {
    role: 'rule',
    apply(draft) {
      const [limit, bytes] = [Number(draft.get([LIMIT]) ?? inherited), needed()];
      if (limit === 0 || bytes <= limit) return;
      const raised =
        Math.max(1, Math.ceil((bytes - SECTION_BYTES) / READ_BYTES)) * READ_BYTES + SECTION_BYTES;
      draft.set([LIMIT], raised);
      draft.note({
        en: `set ${LIMIT} = ${raised}, so that Codex reads both the rule and all of the project's instructions`,
        zh: `设置 ${LIMIT} = ${raised}，使 Codex 能读完规则和项目的全部说明`,
      });
    },
    withdraw(draft, original) {
      const [limit, before] = [draft.get([LIMIT]), valueAt(original, [LIMIT])];
      // Any number that `apply` cannot have written is one that the person has set since.
      if (limit === before || Number(limit) % READ_BYTES !== SECTION_BYTES) return;
      if (before === undefined) draft.remove([LIMIT]);
      else draft.set([LIMIT], before);
      draft.note({ en: `put ${LIMIT} back as it was`, zh: `将 ${LIMIT} 恢复原样` });
    },
    obstacles(settings) {
      if ((valueAt(settings, [LIMIT]) ?? inherited) !== 0 || needed() === 0) return [];
      return [
        { en: `${LIMIT} = 0 keeps Codex from reading the rule`, zh: `${LIMIT} = 0 使 Codex 读不到规则` },
      ];
    },
  };
}

export function userReadLimit(machine: Machine, projects: string[]): Part {
  return readLimit(() => Math.max(0, ...projects.map((project) => bytesToRead(machine, project))));
}

/** Only a repository that sets a limit of its own needs it raised there. */
export function projectReadLimit(machine: Machine, project: string): Part {
  const limit = projectSetting(machine, project, LIMIT);
  return typeof limit === 'number'
    ? readLimit(() => bytesToRead(machine, project), limit)
    : readLimit(() => 0);
}
