import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { drawIcons } from './icons.ts';

const forNode = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Prefer ES builds: they shake better, and some UMD builds require files that no bundle has.
  mainFields: ['module', 'main'],
  outdir: 'dist',
  minify: true,
  metafile: true,
  logLevel: 'warning',
} satisfies BuildOptions;

/**
 * The SDK's server loads Ajv, a fifth of its start-up, only to check the answer to an elicitation. We ask for
 * none.
 */
const withoutAjv: Plugin = {
  name: 'without-ajv',
  setup({ onLoad }) {
    onLoad({ filter: /sdk.dist.esm.validation.ajv-provider\.js$/ }, () => ({
      contents: `export class AjvJsonSchemaValidator {
        getValidator() { throw new Error('This bundle has no schema validator: see build/bundle.ts.'); }
      }`,
    }));
  },
};

/** Express loads its body parsers, whose tables of encodings are a third of the hub's code. We read bodies ourselves. */
const withoutBodyParsers: Plugin = {
  name: 'without-body-parsers',
  setup({ onLoad }) {
    onLoad({ filter: /node_modules.body-parser.index\.js$/ }, () => ({
      contents: `exports.json = exports.raw = exports.text = exports.urlencoded = () => {
        throw new Error('This bundle has no body parsers: see build/bundle.ts.');
      };`,
    }));
  },
};

/** A client's installer, runner and usage reader. One file has no chunks, and neither the server nor the hook uses them. */
const withoutClientParts: Plugin = {
  name: 'without-client-parts',
  setup({ onResolve }) {
    onResolve({ filter: /^\.\// }, ({ kind, importer }) =>
      kind === 'dynamic-import' && /clients.[\w-]+.client\.ts$/.test(importer)
        ? { external: true }
        : undefined,
    );
  },
};

/** Programs that clients spawn all day. One CommonJS file starts sooner than ES modules do. */
const spawned: BuildOptions = {
  ...forNode,
  entryPoints: { pchat: 'cli/bin.ts', mcp: 'mcp/main.ts', hook: 'mcp/hook.ts', gate: 'mcp/gate.ts' },
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  external: ['./cli.mjs', './mcp.cjs', './hook.cjs', './gate.cjs'],
  plugins: [withoutAjv, withoutClientParts],
};

/** OpenCode runs this in its own process, from a copy in the home. */
const openCodePlugin: BuildOptions = {
  ...forNode,
  entryPoints: { 'opencode-plugin': 'clients/opencode/plugin/main.ts' },
  format: 'esm',
  outExtension: { '.js': '.mjs' },
  plugins: [withoutClientParts],
};

/** The CLI and the hub, split so that a command loads only what it uses. */
const onDemand: BuildOptions = {
  ...forNode,
  entryPoints: { cli: 'cli/main.ts' },
  format: 'esm',
  splitting: true,
  external: ['@lydell/node-pty'],
  // Feishu's SDK looks there for its own version, and does without.
  define: { __dirname: '"/"' },
  plugins: [withoutBodyParsers],
  chunkNames: '[name]-[hash]',
  outExtension: { '.js': '.mjs' },
  banner: {
    js: "import { createRequire as __cr } from 'node:module'; const require = __cr(import.meta.url);",
  },
};

/** The tray app. Its files all start with `app`, which the npm package leaves out. */
const trayApp: BuildOptions = {
  ...onDemand,
  entryPoints: { app: 'electron/main.ts' },
  chunkNames: 'app-[name]-[hash]',
  external: [...(onDemand.external ?? []), 'electron'],
};

/** A sandboxed preload has to be one CommonJS file. */
const preload: BuildOptions = {
  ...spawned,
  entryPoints: { 'app-preload': 'electron/window/preload.ts' },
  external: ['electron'],
};

export async function bundle(): Promise<void> {
  await rm('dist', { recursive: true, force: true });
  const programs = [spawned, openCodePlugin, onDemand, trayApp, preload].map(bundleProgram);
  const sources = await Promise.all([bundlePanel(), ...programs]);
  await drawIcons('dist/app-icons', 'dist/panel');
  await writeLicences(sources.flat(), 'dist/THIRD-PARTY-LICENSES.txt');
}

/** Each of these gives the files that went into its bundle. */
async function bundleProgram(options: BuildOptions): Promise<string[]> {
  return Object.keys((await build(options)).metafile?.inputs ?? {});
}

async function bundlePanel(): Promise<string[]> {
  const vite = await import('vite');
  const built = await vite.build({ configFile: 'renderer/vite.config.ts', logLevel: 'warn' });
  const files = [built].flat().flatMap((result) => ('output' in result ? result.output : []));
  return files.flatMap((file) =>
    file.type === 'chunk' ? file.moduleIds : file.originalFileNames.map((name) => join('renderer', name)),
  );
}

/** The folder of the innermost package that a bundled file belongs to. */
const PACKAGE_FOLDER = /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+/;

/** Bundling copies other people's code into ours, and their licences ask that their notices come along. */
async function writeLicences(bundledFiles: string[], destination: string): Promise<void> {
  const folders = bundledFiles.flatMap(
    (file) => PACKAGE_FOLDER.exec(file.replaceAll('\\', '/').replace(/^\0/, ''))?.[0] ?? [],
  );
  const notices = await Promise.all([...new Set(folders.map((folder) => resolve(folder)))].map(noticeOf));
  await writeFile(destination, [...new Set(notices)].sort().join(`\n${'-'.repeat(80)}\n`));
}

async function noticeOf(folder: string): Promise<string> {
  const read = (file: string): Promise<string> => readFile(join(folder, file), 'utf8');
  const { name, version, license } = JSON.parse(await read('package.json')) as Record<string, string>;
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice|copying)([.-]|$)/i.test(file));
  return [`${name} ${version} (${license})`, ...(await Promise.all(files.map(read)))].join('\n\n');
}
