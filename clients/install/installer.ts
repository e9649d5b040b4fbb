import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import which from 'which';
import type { Language, Localized } from '../../core/language.ts';
import { homeFolder } from '../../host/home.ts';
import type { Client } from '../client.ts';
import type { FileEdit } from './edits/file-edit.ts';

/** The machine that we install on, and what was asked for. */
export interface Site {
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

export function thisSite(language: Language, home = homeFolder()): Site {
  const { env, platform } = process;
  return { env, platform, userHome: homedir(), home, language, toolsets: [], serverEnv: {} };
}

/** How to set one client up. Kept apart from `Client`, which the MCP server loads on each start. */
export interface Installer {
  client: Client;
  /** Any of these commands or paths shows that the client is on this machine. */
  signs(site: Site): { commands: string[]; paths: string[] };
  /** `projects` are those that have a rule, which may need a setting in order to be read. */
  userFiles(site: Site, projects?: string[]): FileEdit[];
  projectFiles(site: Site, project: string): FileEdit[];
  /** What an install may have written while the project or the client's settings were different. */
  formerFiles?(site: Site, project: string): FileEdit[];
  /** What is left for the person to do after an install. */
  steps(site: Site): Localized[];
  deeplink?(site: Site): string;
  /** The events that it skips, where it runs only hooks that the person has trusted. */
  untrustedHooks?(site: Site): Promise<string[]>;
}

/** The folder that `variable` names, else the usual one under the person's home. */
export function folderOf({ env, userHome }: Site, variable: string, ...usual: string[]): string {
  const chosen = env[variable];
  return chosen ? resolve(chosen) : join(userHome, ...usual);
}

export function isFound(installer: Installer, site: Site): boolean {
  const { commands, paths } = installer.signs(site);
  const isOnPath = (command: string) => which.sync(command, { nothrow: true, path: site.env.PATH });
  return paths.some((path) => existsSync(path)) || commands.some(isOnPath);
}
