import { randomBytes } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { jsonc } from '../../../clients/install/formats/jsonc.ts';
import { readUserFile } from '../../../clients/install/user-file.ts';
import { parseInput } from '../../../core/api/parse.ts';
import { ApiError, codeOf, messageOf, wordError } from '../../../core/errors.ts';
import { typedPath } from '../../../host/home.ts';
import { readTextFile, unreadable } from '../../../host/text.ts';
import { writeFileAtomically } from '../../../host/write-file.ts';
import { type BrainChange, type BrainSettings, brainChange, DEFAULT_BRAIN_SETTINGS } from '../core/api.ts';
import { brainPaths } from './paths.ts';

async function readSaved(home: string): Promise<{ text: string; saved: BrainChange }> {
  const path = brainPaths(home).settings;
  try {
    const text = (await readUserFile(path)).text ?? '';
    return { text, saved: parseInput(brainChange, jsonc.parse(text)) };
  } catch (error) {
    throw new ApiError(422, 'unreadable_settings', {
      en: `${path} cannot be used: ${messageOf(error)}`,
      zh: `无法使用 ${path}：${wordError(error, 'zh')}`,
    });
  }
}

export async function readSettings(home: string): Promise<BrainSettings> {
  return { ...DEFAULT_BRAIN_SETTINGS, ...(await readSaved(home)).saved };
}

export async function saveSettings(home: string, given: BrainChange): Promise<void> {
  const change = given.agentPath ? { ...given, agentPath: typedPath(given.agentPath) } : given;
  const { text, saved } = await readSaved(home);
  // One agent's path is no use for another.
  const isOtherAgent = change.agent && change.agent !== (saved.agent ?? DEFAULT_BRAIN_SETTINGS.agent);
  const entries = Object.entries(isOtherAgent && saved.agentPath ? { agentPath: '', ...change } : change);
  const edited = entries.reduce((draft, [name, value]) => jsonc.set(draft, [name], value), text);
  if (edited !== text) await writeFileAtomically(brainPaths(home).settings, edited);
}

/** The settings that variables stand for. */
export function fromVariables(agent: BrainSettings['agent'], env: NodeJS.ProcessEnv): BrainChange {
  const { CURSOR_PATH, CURSOR_WORKSPACE_DIR } = env;
  const port = env.CURSOR_PROXY_PORT?.trim();
  if (port && !(/^\d+$/.test(port) && Number(port) <= 65535)) {
    throw new ApiError(400, 'invalid_port', {
      en: `CURSOR_PROXY_PORT must be a number from 0 to 65535, not "${port}".`,
      zh: `CURSOR_PROXY_PORT 必须是 0 到 65535 之间的数字，而不是“${port}”。`,
    });
  }
  return {
    ...(port && { port: Number(port) }),
    ...(CURSOR_PATH && agent === 'cursor-agent' && { agentPath: absoluteIfPath(CURSOR_PATH) }),
    ...(CURSOR_WORKSPACE_DIR && { workspace: resolve(CURSOR_WORKSPACE_DIR) }),
  };
}

/** The agent starts in another folder, where a relative path would be wrong. A bare name is left to PATH. */
export function absoluteIfPath(program: string): string {
  return /[\\/]/.test(program) ? resolve(program) : program;
}

export async function settingsInForce(home: string, env: NodeJS.ProcessEnv): Promise<BrainSettings> {
  const saved = await readSettings(home);
  return { ...saved, ...fromVariables(saved.agent, env) };
}

/** `CURSOR_PROXY_API_KEY`, else the key in the home, which is made on first use. */
export async function loadApiKey(home: string, env: NodeJS.ProcessEnv): Promise<string> {
  const given = env.CURSOR_PROXY_API_KEY?.trim();
  if (given) return given;
  const path = brainPaths(home).key;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  // Exclusive, so that two programs which both find none end up with the same one.
  await writeFile(path, `pchat-${randomBytes(24).toString('hex')}\n`, { flag: 'wx', mode: 0o600 }).catch(
    (error: unknown) => {
      if (codeOf(error) !== 'EEXIST') throw error;
    },
  );
  const key = (await readTextFile(path).catch(unreadable(path))).trim();
  if (key) return key;
  throw new ApiError(422, 'empty_key', {
    en: `${path} is empty. Put a key in it, or delete it to get a new one.`,
    zh: `${path} 是空的。请写入密钥，或删除它以生成新的。`,
  });
}
