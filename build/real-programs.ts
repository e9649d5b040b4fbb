import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import which from 'which';
import { aptInstall, CACHE } from './programs.ts';
import { run } from './run.ts';

const AGENTS_FOLDER = join(CACHE, 'agents');
const OPENCLAW_FOLDER = join(CACHE, 'openclaw');
/** OpenClaw needs a newer Node than ours, which must stay off the PATH of everything else. */
const OPENCLAW_NODE = { folder: join(CACHE, 'openclaw-node'), version: '24.16.0' };
const OPENCLAW_VERSION = '2026.9.6';

const AGENT_VERSIONS = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@google/gemini-cli': '0.72.0',
  '@openai/codex': '0.177.3',
  'opencode-ai': '1.19.5',
};

/** Debian's package for each program. */
const SYSTEM_PACKAGES = {
  tmux: 'tmux',
  zsh: 'zsh',
  python3: 'python3',
  ip: 'iproute2',
  unshare: 'util-linux',
  bwrap: 'bubblewrap',
  socat: 'socat',
  curl: 'curl',
};

const ACTIONLINT_FOLDER = join(AGENTS_FOLDER, '..', 'actionlint');
const MONGODB = { folder: join(CACHE, 'mongodb'), version: '8.3.7' };
export const MONGOD = join(MONGODB.folder, 'bin', 'mongod');
const CODE_SERVER = { folder: join(CACHE, 'code-server'), version: '4.114.0' };

/** The pinned agents come first, so that a copy which the developer uses is never run. */
export const REAL_PATH = [
  join(AGENTS_FOLDER, 'node_modules', '.bin'),
  join(OPENCLAW_FOLDER, 'node_modules', '.bin'),
  process.env.PATH,
  join(ACTIONLINT_FOLDER, 'bin'),
  '/usr/sbin',
  '/sbin',
  dirname(MONGOD),
  join(CODE_SERVER.folder, 'bin'),
].join(delimiter);

function installedVersion(name: string, folder = AGENTS_FOLDER): string | undefined {
  const manifest = join(folder, 'node_modules', name, 'package.json');
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')).version : undefined;
}

function fromCondaForge(name: string, folder: string): Promise<boolean> {
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  return run('micromamba', ['create', '--yes', '--quiet', '--prefix', folder, ...channel, name]);
}

export async function installAgents(): Promise<boolean> {
  const pinned = Object.entries(AGENT_VERSIONS);
  if (pinned.every(([name, version]) => installedVersion(name) === version)) return true;
  const packages = pinned.map(([name, version]) => `${name}@${version}`);
  // Two of them put their binary in place with an install script.
  const flags = ['--save-exact', '--no-audit', '--no-fund', '--ignore-scripts=false'];
  return run('npm', ['install', '--prefix', AGENTS_FOLDER, ...flags, ...packages]);
}

/** Also links that Node beside the `openclaw` command as `openclaw-node`, by which the tests find it. */
export async function installOpenClaw(): Promise<boolean> {
  const { folder, version } = OPENCLAW_NODE;
  const node = join(folder, 'bin', 'node');
  const link = join(OPENCLAW_FOLDER, 'node_modules', '.bin', 'openclaw-node');
  if (existsSync(link) && installedVersion('openclaw', OPENCLAW_FOLDER) === OPENCLAW_VERSION) return true;
  if (!existsSync(node) && !(await fromCondaForge(`nodejs=${version}`, folder))) return false;
  // It finishes its own install when it first runs, which is then without a network.
  const flags = ['--save-exact', '--no-audit', '--no-fund', '--ignore-scripts'];
  const install = ['install', '--prefix', OPENCLAW_FOLDER, ...flags, `openclaw@${OPENCLAW_VERSION}`];
  if (!(await run('npm', install, { PATH: [dirname(node), process.env.PATH].join(delimiter) }))) return false;
  rmSync(link, { force: true });
  symlinkSync(node, link);
  return true;
}

export async function installSystemPrograms(): Promise<boolean> {
  const missing = Object.entries(SYSTEM_PACKAGES)
    .filter(([program]) => !which.sync(program, { nothrow: true, path: REAL_PATH }))
    .map(([, name]) => name);
  return missing.length === 0 || aptInstall(missing);
}

/** Debian has no package of it, so it comes from conda-forge, where there is a micromamba to fetch it. */
export async function installActionlint(): Promise<boolean> {
  if (which.sync('actionlint', { nothrow: true, path: REAL_PATH })) return true;
  return fromCondaForge('actionlint', ACTIONLINT_FOLDER);
}

/** Nor has Debian a MongoDB. */
export async function installMongod(): Promise<boolean> {
  return existsSync(MONGOD) || fromCondaForge(`mongodb=${MONGODB.version}`, MONGODB.folder);
}

/** VS Code, served to a browser. */
export async function installCodeServer(): Promise<boolean> {
  const { folder, version } = CODE_SERVER;
  return existsSync(join(folder, 'bin', 'code-server')) || fromCondaForge(`code-server=${version}`, folder);
}

const UNSHARE_FLAGS = process.getuid?.() === 0 ? ['--net'] : ['--map-root-user', '--net'];
const WITH_LOOPBACK = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/** The start of a command line that runs the rest with no network but loopback, where this machine can. */
export async function isolation(): Promise<string[] | undefined> {
  const args = [...UNSHARE_FLAGS, ...WITH_LOOPBACK];
  return (await run('unshare', [...args, 'true'], { PATH: REAL_PATH }, 'ignore'))
    ? ['unshare', ...args]
    : undefined;
}
