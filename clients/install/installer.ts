import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import which from 'which';
import type { Language, Localized } from '../../core/language.ts';
import { homeFolder } from '../../host/home.ts';
import type { Client } from '../client.ts';

/** The machine that we install on, and what was asked for. */
export interface Machine {
  env: NodeJS.ProcessEnv;
  platform: NodeJS.Platform;
  userHome: string;
  /** Our own home. */
  home: string;
  language: Language;
  toolsets: readonly string[];
  /** Variables for the MCP server, since some clients pass on none of their own. */
  serverEnv: Record<string, string>;
}

export function thisMachine(language: Language, home = homeFolder()): Machine {
  const { env, platform } = process;
  return { env, platform, userHome: homedir(), home, language, toolsets: [], serverEnv: {} };
}

/** How to set one client up. */
export interface Installer {
  client: Client;
  /** Any of these commands or paths shows that the client is on this machine. */
  signs(machine: Machine): { commands: string[]; paths: string[] };
  /** Puts in our own home what its files refer to. */
  prepare?(machine: Machine): Promise<void>;
  /** `projects` are those that have a rule, which may need a setting in order to be read. */
  userFiles(machine: Machine, projects?: string[]): FileEdit[];
  projectFiles(machine: Machine, project: string): FileEdit[];
  /** What an install may have written while the project or the client's settings were different. */
  formerFiles?(machine: Machine, project: string): FileEdit[];
  /** Takes out what else it keeps for these projects, or with none named for all. Gives what the person must know. */
  forget?(machine: Machine, projects?: string[]): Promise<Localized[]>;
  /** What is left for the person to do after an install. */
  steps(machine: Machine): Localized[];
  /** Keys of a server's entry without which its tools stay behind the client's tool search. */
  alwaysLoadKeys?: object;
  deeplink?(machine: Machine): string;
  /** The events that it skips, where it runs only hooks that the person has trusted. */
  untrustedHooks?(machine: Machine): Promise<string[]>;
}

/** The folder that `variable` names, else the usual one under the person's home. */
export function folderOf({ env, userHome }: Machine, variable: string, ...usual: string[]): string {
  const chosen = env[variable];
  return chosen ? resolve(chosen) : join(userHome, ...usual);
}

export function isFound(installer: Pick<Installer, 'signs'>, machine: Machine): boolean {
  const { commands, paths } = installer.signs(machine);
  const isOnPath = (command: string) => which.sync(command, { nothrow: true, path: machine.env.PATH });
  return paths.some((path) => existsSync(path)) || commands.some(isOnPath);
}

interface Edited {
  text: string;
  /** One line for each thing that changed. */
  details: Localized[];
}

/** What we put in one of the person's files, and how to take it out again. A missing file reads as ''. */
export interface FileEdit {
  path: string;
  /** What the file holds for us, the main thing first. `duplicates` is for a file that should hold nothing of ours. */
  roles: Role[];
  /** Our part is a section of a file of instructions. */
  isSection?: boolean;
  /** An install takes our part out of this file, as an uninstall does. */
  isUnwanted?: boolean;
  apply(text: string): Edited;
  /** `original` is the text without us, where it is known: it has the values that we replaced. */
  withdraw(text: string, original: string | undefined): Edited;
  /** Settings of the person's that keep ours from working. We name them and leave them. */
  obstacles?(text: string): Localized[];
  /** The share of this edit that has one role, so that a check can say which share is wrong. */
  only?(role: Role): FileEdit | undefined;
  /** An edit whose `withdraw` takes out the chat servers that we did not write, such as those of 1.x. */
  olderServers?(): FileEdit;
}

export type Role = 'server' | 'hooks' | 'rule' | 'duplicates';
