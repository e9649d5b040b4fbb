import { chmod, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type BuildOptions, build, type OutputOptions, type Plugin, type RolldownOutput } from 'rolldown';
import { drawIcons } from './icons.ts';

/** Puts other code in the place of a library's file, to spare every start what we never use. */
function replacing(file: RegExp, code: (path: string) => string | Promise<string>): Plugin {
  return { name: `replacing ${file.source}`, load: { filter: { id: file }, handler: code } };
}

const lacks = (what: string): string =>
  `{ throw new Error('This bundle has no ${what}: see build/bundle.ts.'); }`;

/** The kinds of file that the panel is made of, or that a message may have. */
const SERVED = /^(html|css|js|json|webmanifest|woff2|svg|png|jpe?g|gif|webp|txt|bin)$/;

const TRIMS = [
  // The MCP SDK needs Ajv only to check the answer to an elicitation. We ask for none.
  replacing(
    /sdk.dist.esm.validation.ajv-provider\.js$/,
    () => `export class AjvJsonSchemaValidator { getValidator() ${lacks('schema validator')} }`,
  ),
  // We read bodies ourselves, and leave queries to express's simple parser.
  replacing(
    /node_modules.body-parser.index\.js$/,
    () => `exports.json = exports.raw = exports.text = exports.urlencoded = () => ${lacks('body parsers')};`,
  ),
  {
    name: 'express without qs',
    resolveId: {
      filter: { id: /^qs$/ },
      handler: (_, importer = '') =>
        /node_modules.express.lib/.test(importer) ? { id: 'node:querystring', external: true } : null,
    },
  },
  // Express sorts through 2,500 media types as it loads.
  replacing(/node_modules.mime-db.db\.json$/, async (path) => {
    const types: Record<string, { extensions?: string[] }> = JSON.parse(await readFile(path, 'utf8'));
    const served = Object.entries(types).filter(([, { extensions }]) =>
      extensions?.some((each) => SERVED.test(each)),
    );
    return JSON.stringify(Object.fromEntries(served));
  }),
] satisfies Plugin[];

type Program = BuildOptions & { output: OutputOptions };

function program(
  name: string,
  entry: string,
  output: OutputOptions,
  external?: BuildOptions['external'],
): Program {
  const extension = output.format === 'esm' ? 'mjs' : 'cjs';
  return {
    input: { [name]: entry },
    platform: 'node',
    external,
    plugins: TRIMS,
    // Prefer ES builds: they shake better, and some UMD builds require files that no bundle has.
    resolve: { mainFields: ['module', 'main'] },
    // Feishu's SDK looks there for its own version, and does without.
    transform: { target: 'node20', define: output.format === 'esm' ? { __dirname: '"/"' } : {} },
    checks: { ineffectiveDynamicImport: false, pluginTimings: false },
    output: {
      dir: 'dist',
      format: 'cjs',
      entryFileNames: `[name].${extension}`,
      chunkFileNames: `${name}-[name]-[hash].${extension}`,
      dynamicImportInCjs: false,
      // V8 keeps a script's text, in one byte a character if it can.
      minify: { compress: true, mangle: true, codegen: { removeWhitespace: true, asciiOnly: true } },
      comments: false,
      ...output,
    },
  };
}

/** One file, for what clients start all day. It needs no client's runner or usage reader. */
function single(name: string, entry: string, format: 'cjs' | 'esm' = 'cjs'): Program {
  const isClientPart = (id: string, importer = ''): boolean =>
    /^\.\/(runner|usage|titles)\.ts$/.test(id) && /clients.[\w-]+.client\.ts$/.test(importer);
  return program(
    name,
    entry,
    { format, codeSplitting: false },
    (id, importer) => id === 'electron' || isClientPart(id, importer),
  );
}

const NATIVE = '@lydell/node-pty';
const HUB_START = /(cli.main|cli.commands.serve|hub.lifecycle.start)\.ts$/;

/** All that a hub needs to start is in `cli.cjs`, for cli/load.ts. Each module there runs only once it is imported. */
const CLI_CHUNKS: OutputOptions = {
  strictExecutionOrder: true,
  codeSplitting: {
    groups: [{ name: 'cli', test: HUB_START }],
  },
  chunkFileNames: ({ moduleIds }) =>
    moduleIds.some((id) => HUB_START.test(id)) ? 'cli.cjs' : 'cli-[name]-[hash].cjs',
};

const PROGRAMS = [
  single('pchat', 'cli/bin.ts'),
  single('load', 'cli/load.ts'),
  single('mcp', 'mcp/main.ts'),
  single('hook', 'mcp/hook.ts'),
  single('gate', 'mcp/gate.ts'),
  // OpenCode runs this in its own process, from a copy in the home.
  single('opencode-plugin', 'clients/opencode/plugin/main.ts', 'esm'),
  program('main', 'cli/main.ts', CLI_CHUNKS, [NATIVE]),
  // The tray app's files all start with `app`, which the npm package leaves out.
  program('app', 'electron/main.ts', { format: 'esm' }, [NATIVE, 'electron']),
  single('app-preload', 'electron/window/preload.ts'),
];

export async function bundle(): Promise<void> {
  await rm('dist', { recursive: true, force: true });
  const built = await Promise.all([bundlePanel(), ...PROGRAMS.map((each) => build(each))]);
  await chmod('dist/pchat.cjs', 0o755);
  await drawIcons('dist/app-icons', 'dist/panel');
  await writeLicences(built.flatMap(sourcesOf), 'dist/THIRD-PARTY-LICENSES.txt');
}

async function bundlePanel(): Promise<RolldownOutput> {
  const vite = await import('vite');
  return (await vite.build({ configFile: 'renderer/vite.config.ts', logLevel: 'warn' })) as RolldownOutput;
}

function sourcesOf({ output }: RolldownOutput): string[] {
  return output.flatMap((file) =>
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
