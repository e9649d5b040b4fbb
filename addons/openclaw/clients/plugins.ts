import { dirname, join, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { entriesAt, valueAt } from '../../../clients/install/formats/format.ts';
import { messageOf } from '../../../core/errors.ts';
import { type Bridge, expandPath } from './bridge.ts';
import { readJson5, textAt, textsAt, workspaceOf } from './config.ts';

const MANIFEST = 'openclaw.plugin.json';

export interface Plugin {
  id: string;
  description: string;
  /** Undefined for a manifest from before plugins declared their tools. */
  tools?: string[];
  skillFolders: string[];
  /** The person installed it or turned it on, where other plugins only came with OpenClaw. */
  isChosen: boolean;
}

interface Root {
  folder: string;
  patterns: string[];
  isBundled?: boolean;
}

/** Where plugins are kept. Of two with the same id, the first counts. */
function rootsOf(bridge: Bridge, config: unknown, env: NodeJS.ProcessEnv): Root[] {
  const recorded = entriesAt(config, ['plugins', 'installs']).flatMap(
    ([, it]) => textAt(it, ['installPath']) ?? [],
  );
  const named = [...textsAt(config, ['plugins', 'load', 'paths']), ...recorded].map((path) =>
    expandPath(path, env),
  );
  const installed = ['extensions/*', 'npm/{,projects/*/}node_modules/{*,@*/*}', 'git/{*,*/*}'];
  const bundled = { patterns: ['{dist/,}extensions/*'], isBundled: true };
  return [
    ...named.map((path) => ({
      folder: /\.[cm]?[jt]s$/.test(path) ? dirname(path) : path,
      patterns: ['.', '*'],
    })),
    { folder: workspaceOf(bridge, config, env), patterns: ['.openclaw/extensions/*'] },
    { folder: bridge.stateFolder, patterns: installed },
    ...(bridge.packageFolder ? [{ folder: bridge.packageFolder, ...bundled }] : []),
  ];
}

function isEnabled(id: string, manifest: unknown, config: unknown, isBundled: boolean): boolean {
  const plugins = valueAt(config, ['plugins']);
  const allowed = textsAt(plugins, ['allow']);
  if (valueAt(plugins, ['enabled']) === false || textsAt(plugins, ['deny']).includes(id)) return false;
  const setting = valueAt(plugins, ['entries', id, 'enabled']);
  if (setting === false) return false;
  if (id === (textAt(plugins, ['slots', 'memory']) ?? 'memory-core')) return true;
  if (allowed.length > 0 && !allowed.includes(id)) return false;
  const hasChannel = textsAt(manifest, ['channels']).some((name) => valueAt(config, ['channels', name]));
  return setting === true || !isBundled || hasChannel || valueAt(manifest, ['enabledByDefault']) === true;
}

/** The plugins that OpenClaw would load, from their manifests alone. One bad manifest hides no other. */
export async function findPlugins(bridge: Bridge, config: unknown, env: NodeJS.ProcessEnv) {
  const plugins: Plugin[] = [];
  const problems: string[] = [];
  const seen = new Set<string>();
  for (const { folder, patterns, isBundled = false } of rootsOf(bridge, config, env)) {
    const found = await glob(
      patterns.map((pattern) => `${pattern}/${MANIFEST}`),
      { cwd: folder },
    );
    for (const path of found.toSorted().map((name) => join(folder, name))) {
      const manifest = await readJson5(path).catch((error: unknown) => void problems.push(messageOf(error)));
      const id = textAt(manifest, ['id']);
      if (!id || seen.has(id)) continue;
      seen.add(id);
      if (!isEnabled(id, manifest, config, isBundled)) continue;
      plugins.push({
        id,
        description: textAt(manifest, ['description']) ?? textAt(manifest, ['name']) ?? id,
        tools: valueAt(manifest, ['contracts']) ? textsAt(manifest, ['contracts', 'tools']) : undefined,
        skillFolders: textsAt(manifest, ['skills']).map((name) => resolve(dirname(path), name)),
        isChosen: !isBundled || !isEnabled(id, manifest, {}, isBundled),
      });
    }
  }
  return { plugins, problems };
}
