import { existsSync } from 'node:fs';
import { readFile, realpath, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import which from 'which';
import * as z from 'zod';
import { recordsFolder } from '../../../clients/install/records.ts';
import { expandTilde, homeFolder } from '../../../host/home.ts';
import { writeFileAtomically } from '../../../host/write-file.ts';

const bridge = z.object({
  stateFolder: z.string(),
  configPath: z.string(),
  /** OpenClaw's own npm package, which holds the bundled plugins. */
  packageFolder: z.string().optional(),
  /** The agent clients that were given the toolset. */
  clients: z.array(z.string()),
  /** Patterns of the only tools to offer. With none, OpenClaw's own policy decides. */
  allow: z.array(z.string()),
});

/** Where OpenClaw is, and what the person chose. Kept on disk, since an MCP server lacks their variables. */
export type Bridge = z.infer<typeof bridge>;

export const bridgeFolder = (home: string): string => join(recordsFolder(home), 'openclaw');
const recordFile = (env: NodeJS.ProcessEnv): string => join(bridgeFolder(homeFolder(env)), 'bridge.json');

export function expandPath(path: string, env: NodeJS.ProcessEnv): string {
  return resolve(expandTilde(path.trim(), expandTilde(env.OPENCLAW_HOME?.trim() || '~')));
}

async function findPackage(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const command = await which('openclaw', { nothrow: true, path: env.PATH });
  if (!command) return undefined;
  // npm's command is a link into the package, and on Windows a batch file beside node_modules.
  const folders = [dirname(await realpath(command)), join(dirname(command), 'node_modules', 'openclaw')];
  return folders.find((folder) => existsSync(join(folder, 'openclaw.mjs')));
}

/** OpenClaw's variables come first, then what setup recorded, then the usual places. */
export async function findBridge(env: NodeJS.ProcessEnv): Promise<Bridge> {
  const recorded = await readFile(recordFile(env), 'utf8')
    .then((text) => bridge.parse(JSON.parse(text)))
    .catch(() => undefined);
  const profile =
    env.OPENCLAW_PROFILE && env.OPENCLAW_PROFILE !== 'default' ? `-${env.OPENCLAW_PROFILE}` : '';
  const kept = env.OPENCLAW_STATE_DIR || env.OPENCLAW_HOME || profile ? undefined : recorded;
  const stateFolder = kept?.stateFolder ?? expandPath(env.OPENCLAW_STATE_DIR || `~/.openclaw${profile}`, env);
  const configPath = env.OPENCLAW_CONFIG_PATH || kept?.configPath || join(stateFolder, 'openclaw.json');
  return {
    stateFolder,
    configPath: expandPath(configPath, env),
    packageFolder: (await findPackage(env)) ?? recorded?.packageFolder,
    clients: recorded?.clients ?? [],
    allow: recorded?.allow ?? [],
  };
}

export const isBridgeRecorded = (env: NodeJS.ProcessEnv): boolean => existsSync(recordFile(env));

export function recordBridge(env: NodeJS.ProcessEnv, value: Bridge | undefined): Promise<void> {
  const file = recordFile(env);
  return value ? writeFileAtomically(file, JSON.stringify(value)) : rm(file, { force: true });
}

export async function openClawVersion({ packageFolder }: Bridge): Promise<string | undefined> {
  if (!packageFolder) return undefined;
  return readFile(join(packageFolder, 'package.json'), 'utf8')
    .then((text): string => JSON.parse(text).version)
    .catch(() => undefined);
}
