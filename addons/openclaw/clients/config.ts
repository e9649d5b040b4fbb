import { dirname, join, resolve } from 'node:path';
import { itemsAt, type Path, valueAt } from '../../../clients/install/formats/format.ts';
import { json5 } from '../../../clients/install/formats/json5.ts';
import { readUserFile } from '../../../clients/install/user-file.ts';
import { ApiError, messageOf, wordError } from '../../../core/errors.ts';
import { isRecord } from '../../../core/json.ts';
import { type Bridge, expandPath } from './bridge.ts';

/** OpenClaw's own limit, which also ends a circle. */
const MAX_INCLUDE_DEPTH = 10;

export function textAt(root: unknown, path: Path): string | undefined {
  const value = valueAt(root, path);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function textsAt(root: unknown, path: Path): string[] {
  return itemsAt(root, path).filter((item) => typeof item === 'string');
}

/** A JSON5 file. One that is missing is empty; one that is damaged is an error, never an empty one. */
export async function readJson5(path: string): Promise<unknown> {
  try {
    return json5.parse((await readUserFile(path)).text ?? '');
  } catch (error) {
    throw new ApiError(422, 'unreadable_config', {
      en: `${path} cannot be read: ${messageOf(error)}`,
      zh: `无法读取 ${path}：${wordError(error, 'zh')}`,
    });
  }
}

function overlay(base: unknown, top: unknown): unknown {
  if (!isRecord(base) || !isRecord(top)) return top;
  const merged = Object.entries(top).map(([key, value]) => [key, overlay(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

async function withIncludes(value: unknown, folder: string, depth: number): Promise<unknown> {
  if (!isRecord(value) || depth > MAX_INCLUDE_DEPTH) return value;
  const { $include, ...own } = value;
  const layers: unknown[] = [];
  for (const name of textsAt([$include].flat(), [])) {
    const path = resolve(folder, name);
    layers.push(await withIncludes(await readJson5(path), dirname(path), depth + 1));
  }
  for (const [key, inner] of Object.entries(own))
    layers.push({ [key]: await withIncludes(inner, folder, depth) });
  return layers.reduce(overlay, {});
}

/** `openclaw.json` as OpenClaw sees it, with the files that it includes. */
export async function readConfig({ configPath }: Bridge): Promise<unknown> {
  return withIncludes(await readJson5(configPath), dirname(configPath), 0);
}

export function workspaceOf(bridge: Bridge, config: unknown, env: NodeJS.ProcessEnv): string {
  const chosen = textAt(config, ['agents', 'defaults', 'workspace']);
  return chosen ? expandPath(chosen, env) : join(bridge.stateFolder, 'workspace');
}
