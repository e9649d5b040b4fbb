// The one way to run git. The hub runs it outside the agent's sandbox, and an agent can write a repository's
// hooks and config. So no command that these name is run. The person's global and system config is trusted.
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ApiError, codeOf, messageOf } from '../core/errors.ts';
import type { Language, Localized } from '../core/language.ts';
import { secretsIn, withoutSecrets } from '../core/text/without-secrets.ts';
import { type ExecOptions, exec } from './exec.ts';
import { startProcessTree } from './process-tree.ts';
import { userPath } from './user-path.ts';

const ALWAYS = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'protocol.ext.allow=never',
  'core.quotePath=false',
];
export const FALLBACK_IDENTITY = {
  GIT_AUTHOR_NAME: 'Persistent Chat',
  GIT_AUTHOR_EMAIL: 'pchat@localhost',
  GIT_COMMITTER_NAME: 'Persistent Chat',
  GIT_COMMITTER_EMAIL: 'pchat@localhost',
};
const ERROR_CHARS = 2000;

/** Other `GIT_` variables could point git at another repository, or change what it prints. */
const KEPT_VARIABLE = /^(?!GIT_)|^GIT_(SSH|SSL_|HTTP_|PROXY_|ASKPASS|AUTHOR_|COMMITTER_|CONFIG_|LFS_|EXEC_)/i;

/** With the network off these run nothing that a repository configures, so its config need not be read. */
const QUERY = /^(rev-parse|symbolic-ref|var|check-attr|config --list|ls-files(?!.* (-m|--modified)))\b/;
/** These never look into a submodule. */
const OBJECTS_ONLY = /^(cat-file|ls-tree|diff-tree|rev-list|write-tree|commit-tree|update-ref|ls-remote)\b/;

/** Settings that name a command, and that a later value overrides. */
const COMMAND_KEY =
  /^(core\.(sshcommand|askpass|alternaterefscommand)|(credential|gpg|hook|gc|lfs)\.(.*\.)?(helper|program|\w*command|\w*hook|path|clean|smudge)|alias\.(lfs|remote-.*)|merge\..*\.driver|branch\..*\.mergeoptions)$/s;
/** What stands in for such a command, where an empty one would fail, or would drop one side of a merge. */
const STAND_INS: Record<string, string> = {
  sshcommand: 'ssh',
  driver: 'git merge-file -L HEAD -L base -L merged %A %O %B',
};
/** Settings that name a command, and of which the first value counts. A name that is not UTF-8 cannot be repeated. */
const FIXED_KEY = /^(core\.gitproxy|remote\..*\.(uploadpack|receivepack))$|\uFFFD/s;
const FILTER_KEY = /^filter\.(.*)\.(?:clean|smudge|process)$/s;
/** What `git lfs install --local` writes. */
const LFS_COMMAND = /^git-lfs (clean|smudge|filter-process)( --skip)?( -- %f)?$/;

interface GitOptions {
  cwd: string;
  /** By default the hub's own. */
  env?: NodeJS.ProcessEnv;
  /** Git's own variables, which it would not take from `env`. */
  variables?: NodeJS.ProcessEnv;
  /** A repository of our own, to which no config or hook of anyone else's applies. */
  gitDir?: string;
  /** For what goes over the network: it ends git with its helpers, as the hub's death then does too. */
  signal?: AbortSignal;
  timeoutMs?: number;
  inBackground?: boolean;
}

type CallOptions = Pick<ExecOptions, 'input' | 'clipBytes'>;

interface Setting {
  key: string;
  value: string;
  isTrusted: boolean;
}

/** Git in one folder. */
export class Git {
  readonly #options: GitOptions;

  constructor(options: GitOptions) {
    this.#options = options;
  }

  /** The same, with more variables, and in another folder if one is given. */
  with(variables: NodeJS.ProcessEnv, cwd = this.#options.cwd): Git {
    return new Git({ ...this.#options, cwd, variables: { ...this.#options.variables, ...variables } });
  }

  async run(...args: string[]): Promise<string> {
    return (await this.output(args)).trim();
  }

  /** For a question to which failing is an answer. */
  async ask(...args: string[]): Promise<string | undefined> {
    const answer = await this.run(...args).catch(() => undefined);
    this.#options.signal?.throwIfAborted();
    return answer;
  }

  /** The entries that a command prints with `-z`. */
  async list([command = '', ...rest]: string[], options?: CallOptions): Promise<string[]> {
    return (await this.output([command, '-z', ...rest], options)).split('\0').filter(Boolean);
  }

  /** What git prints, untrimmed. */
  async output(args: string[], options: CallOptions = {}): Promise<string> {
    const { cwd, env = process.env, gitDir, signal } = this.#options;
    const isQuery = QUERY.test(args.join(' '));
    let ignored: string[] = [];
    try {
      const settings = gitDir || isQuery ? [] : await this.#settingsFor(args);
      ignored = settings.filter(isIgnored).map(({ key }) => key);
      return await this.#start(args, overridesFor(settings), isQuery, options);
    } catch (error) {
      signal?.throwIfAborted();
      const said = codeOf(error) === 'ENOENT' ? 'git is not installed' : messageOf(error);
      const cause = withoutSecrets(said, secretsIn(env)).slice(-ERROR_CHARS);
      const hint = (language: Language): string =>
        ignored.length > 0 ? ` (${notTrusted(ignored.join(', '))[language]})` : '';
      throw new ApiError(409, 'git_failed', {
        en: `git ${args[0]} failed in ${cwd}: ${cause}${hint('en')}`,
        zh: `git ${args[0]} 在 ${cwd} 中失败：${cause}${hint('zh')}`,
      });
    }
  }

  /**
   * Makes all that is in the folder one commit on top of `parent`, and gives HEAD. No change makes none.
   * With `mergedInto` it is a merge, of which that is the first parent.
   */
  async commitAll(parent: string, message: string, mergedInto?: string): Promise<string> {
    await this.requireFilters();
    await this.run('add', '--all');
    const tree = await this.run('write-tree');
    const ids = await this.run('rev-parse', parent, `${parent}^{tree}`);
    const [parentCommit = '', parentTree] = ids.split('\n');
    const isSame = tree === parentTree && !mergedInto;
    const commit = isSame ? parentCommit : await this.commitTree(tree, message, mergedInto, parentCommit);
    await this.run('update-ref', 'HEAD', commit);
    return commit;
  }

  /** In the person's name, if git knows it. */
  async commitTree(tree: string, message: string, ...parents: (string | undefined)[]): Promise<string> {
    const isKnown = !this.#options.gitDir && (await this.ask('var', 'GIT_COMMITTER_IDENT'));
    const git = isKnown ? this : this.with(FALLBACK_IDENTITY);
    return git.run(
      'commit-tree',
      tree,
      '-m',
      message,
      ...parents.flatMap((parent) => (parent ? ['-p', parent] : [])),
    );
  }

  /**
   * Committed or checked out without its filter, a file would be wrong: a secret that git-crypt encrypts would be
   * plain text. By default it looks at the files that have changed.
   */
  async requireFilters(paths?: string[]): Promise<void> {
    const off = filtersOff(await this.#settingsFor(['add']));
    if (off.length === 0) return;
    const changed = paths
      ? []
      : await this.list(['ls-files', '--modified', '--others', '--exclude-standard']);
    const input = (paths ?? changed.filter((path) => existsSync(join(this.#options.cwd, path)))).join('\0');
    const attributes = await this.output(['check-attr', '-z', '--stdin', 'filter'], { input });
    for (const [, path, filter = ''] of attributes.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)) {
      if (!off.includes(filter)) continue;
      throw new ApiError(409, 'git_failed', {
        en: `${path} needs the filter "${filter}", so commit it yourself: ${notTrusted('that filter').en}`,
        zh: `${path} 需要过滤器“${filter}”，请自己提交：${notTrusted(filter).zh}`,
      });
    }
  }

  /** The config of every repository that the command may work in. Throws for a setting that cannot be made safe. */
  async #settingsFor(args: string[]): Promise<Setting[]> {
    const line = args.join(' ');
    const removed = line.startsWith('worktree remove') ? args.slice(-1) : [];
    const folders = new Set([this.#options.cwd, ...removed]);
    const settings: Setting[] = [];
    for (const cwd of folders) {
      const git = new Git({ ...this.#options, cwd, signal: undefined });
      const listing = await git.output(['config', '--list', '--show-scope', '-z']);
      const entries = listing.matchAll(/(\w+)\0([^\n\0]*)\n?([^\0]*)\0/g);
      for (const [, scope = '', key = '', value = ''] of entries) {
        const isTrusted = !/^(local|worktree)$/.test(scope);
        if (!isTrusted || cwd === this.#options.cwd) settings.push({ key, value, isTrusted });
      }
      if (OBJECTS_ONLY.test(line)) break;
      for (const entry of await git.list(['ls-files', '--stage', ':/'])) {
        const inner = entry.startsWith('160000') && join(cwd, entry.slice(entry.indexOf('\t') + 1));
        if (inner && (inner.includes('\uFFFD') || existsSync(join(inner, '.git'))))
          folders.add(realpathSync(inner));
      }
    }
    // What a conditional include adds in a new worktree cannot be seen from here.
    const isUnsafe = (key: string): boolean =>
      FIXED_KEY.test(key) || (line.startsWith('worktree add') && key.startsWith('includeif.'));
    const unsafe = settings.find(({ key, isTrusted }) => !isTrusted && isUnsafe(key));
    if (unsafe) throw new Error(notTrusted(unsafe.key).en);
    return settings;
  }

  async #start(
    [command = '', ...rest]: string[],
    overrides: string[][],
    isQuery: boolean,
    options: CallOptions,
  ): Promise<string> {
    const {
      cwd,
      env: given = process.env,
      variables,
      gitDir,
      signal,
      timeoutMs,
      inBackground,
    } = this.#options;
    const env: NodeJS.ProcessEnv = {
      ...Object.fromEntries(
        Object.entries(given).filter(([name]) => KEPT_VARIABLE.test(name) && !/^PATH$/i.test(name)),
      ),
      ...Object.fromEntries(overrides.map(([, value], at) => [`PCHAT_GIT_${at}`, value])),
      ...(gitDir && ownRepository(gitDir)),
      ...(isQuery && { GIT_ALLOW_PROTOCOL: 'none' }),
      GIT_TERMINAL_PROMPT: '0',
      ...variables,
    };
    const args = [
      ...['-C', cwd, ...ALWAYS.flatMap((setting) => ['-c', setting])],
      // Unlike `-c`, this takes a key with "=" in it, and keeps the values out of the list of processes.
      ...overrides.map(([key], at) => `--config-env=${key}=PCHAT_GIT_${at}`),
      ...[command, ...(/^(diff|log|show)$/.test(command) ? ['--no-ext-diff', '--no-textconv'] : []), ...rest],
    ];
    // Windows looks for a program in the current folder first, so that must not be the workspace.
    const start = (PATH?: string): Promise<string> => {
      const place = { cwd: dirname(process.execPath), env: { ...env, PATH } };
      return signal
        ? runAsTree(args, place, signal)
        : exec('git', args, { ...place, ...options, timeoutMs, inBackground });
    };
    // Filters and helpers are on the person's PATH. A query needs none, and so need not wait for their shell.
    if (!isQuery) return start(await userPath());
    return start(process.env.PATH).catch(async (error: unknown) =>
      codeOf(error) === 'ENOENT' ? start(await userPath()) : Promise.reject(error),
    );
  }
}

function ownRepository(gitDir: string): NodeJS.ProcessEnv {
  const noConfig = { GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: join(gitDir, 'no-config') };
  return { ...noConfig, GIT_CONFIG_COUNT: '0', GIT_CONFIG_PARAMETERS: '', GIT_DIR: gitDir };
}

function notTrusted(what: string): Localized {
  return {
    en: `the hub does not use ${what} from a repository's own config, which an agent can write. If it is yours, move it to your global git config.`,
    zh: `Agent 能改写仓库自己的配置，所以 Hub 不使用其中的 ${what}。如果是你设置的，请移到全局 git 配置。`,
  };
}

function isIgnored({ key, value, isTrusted }: Setting): boolean {
  return !isTrusted && (COMMAND_KEY.test(key) || (FILTER_KEY.test(key) && !LFS_COMMAND.test(value)));
}

function filtersOff(settings: Setting[]): string[] {
  return settings.filter(isIgnored).flatMap(({ key }) => FILTER_KEY.exec(key)?.[1] ?? []);
}

/** Keys and values that turn off the repository's commands, and then put the person's own back. */
function overridesFor(settings: Setting[]): string[][] {
  const ignored = settings.filter(isIgnored);
  if (ignored.length === 0) return [];
  return [
    ...ignored.map(({ key }) => [key, STAND_INS[key.slice(key.lastIndexOf('.') + 1)] ?? '']),
    ...filtersOff(settings).flatMap((name) => [
      [`filter.${name}.process`, ''],
      [`filter.${name}.required`, 'false'],
    ]),
    ...settings
      .filter(({ key, isTrusted }) => isTrusted && COMMAND_KEY.test(key))
      .map(({ key, value }) => [key, value]),
  ];
}

async function runAsTree(
  args: string[],
  options: Pick<ExecOptions, 'cwd' | 'env'>,
  signal: AbortSignal,
): Promise<string> {
  signal.throwIfAborted();
  const { child, end } = startProcessTree('git', args, options);
  signal.addEventListener('abort', end);
  child.stdin.on('error', () => {}).end();
  const [[code], stdout, stderr] = await Promise.all([
    once(child, 'exit'),
    text(child.stdout),
    text(child.stderr),
  ]).finally(() => signal.removeEventListener('abort', end));
  if (code !== 0 || signal.aborted) throw new Error(stderr.trim());
  return stdout;
}
