// Where Codex and OpenCode get the rule. Both read AGENTS.md, so what we write for one changes what the other reads.
import { existsSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { convertPathToPattern, globSync } from 'tinyglobby';
import { configFile, type Part } from './edits/config-file.ts';
import { listItem } from './edits/config-parts.ts';
import { hasSection, noRuleBlock, READ_BYTES, ruleBlock, SECTION_BYTES } from './edits/rule.ts';
import { itemsAt, valueAt } from './formats/format.ts';
import { type FileEdit, folderOf, type Machine } from './installer.ts';
import { contentOf, foldersFromRoot, isProjectsOwn, settingsIn } from './project-folder.ts';

// In each folder from the repository's root down to where it starts, Codex reads the first file that it finds of
// several names. It stops when all of them together have reached a limit.

const RULE_FILE = 'AGENTS.md';
/** Codex reads this in place of AGENTS.md where it exists. */
export const OVERRIDE_FILE = 'AGENTS.override.md';
const LIMIT = 'project_doc_max_bytes';
const FALLBACKS = 'project_doc_fallback_filenames';
/** How far below a project we look for more instructions, since a whole tree can take minutes. */
const DEPTH = 4;

export const codexFolder = (machine: Machine): string => folderOf(machine, 'CODEX_HOME', '.codex');
export const codexProjectConfig = (folder: string): string => join(folder, '.codex', 'config.toml');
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
    .map((folder) => valueAt(settingsIn(codexProjectConfig(folder)), [key]))
    .findLast((value) => value !== undefined);
}

/** What Codex reads in a folder that has no AGENTS.md. */
function fallbackNames(machine: Machine, project: string): string[] {
  return namesIn(projectSetting(machine, project, FALLBACKS) ?? valueAt(userSettings(machine), [FALLBACKS]));
}

/** AGENTS.md, unless a new one would take the place of the file that Codex reads today. */
function instructionsName(machine: Machine, project: string): string {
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
      draft.restore([LIMIT], original);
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

// OpenCode reads the files of the first of several names that it finds, from where it starts up to the
// repository's root, and also those that its config lists.

const INSTRUCTION_FILES = [RULE_FILE, 'CLAUDE.md', 'CONTEXT.md'];

export const opencodeFolder = (machine: Machine): string =>
  join(folderOf(machine, 'XDG_CONFIG_HOME', '.config'), 'opencode');
export const opencodeSigns = (machine: Machine) => ({
  commands: ['opencode'],
  paths: [opencodeFolder(machine)],
});

/** The config in a folder that we write to, and the other one, which OpenCode merges with it. */
export function opencodeConfigs(folder: string): [used: string, other: string] {
  const plain = join(folder, 'opencode.json');
  const commented = `${plain}c`;
  return existsSync(commented) && !existsSync(plain) ? [commented, plain] : [plain, commented];
}

/** What OpenCode reads only if it is listed: the file that our AGENTS.md hides, or the one that has the rule. */
function unreadName(machine: Machine, project: string): string | undefined {
  const folders = [...foldersFromRoot(project), project];
  const read = INSTRUCTION_FILES.find((name) =>
    folders.some((folder) => isProjectsOwn(machine, join(folder, name))),
  );
  const withRule = instructionsName(machine, project);
  if (read === withRule) return undefined;
  return withRule === RULE_FILE ? read : withRule;
}

/** Lists that file. It takes out whichever we have listed, since the project may have changed by then. */
function listedInstructions(machine: Machine, project: string): Part {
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

/** That listing, in a project that needs one. */
export function opencodeListing(machine: Machine, project: string): Part[] {
  return unreadName(machine, project) ? [listedInstructions(machine, project)] : [];
}

export function formerListings(machine: Machine, project: string): FileEdit[] {
  return opencodeConfigs(project).map((path) => configFile(path, [listedInstructions(machine, project)]));
}
