import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { isRecord } from '../../core/json.ts';
import { HELD_HOOK_TIMEOUT_SECONDS } from '../install/commands.ts';
import { toml } from '../install/formats/toml.ts';
import { readUserFile } from '../install/user-file.ts';
import { HEADLESS_MARK, SERVER_NAME } from '../names.ts';
import {
  type Ask,
  flag,
  type ParsedEvent,
  type Runner,
  type RunOptions,
  type Usage,
} from '../runners/runner.ts';
import { hashOf } from './trust.ts';

interface Item {
  id: string;
  type: string;
  text?: string;
  status?: string;
  command?: string;
  query?: string;
  server?: string;
  tool?: string;
  changes?: { path: string }[];
}

interface Line {
  type?: string;
  thread_id?: string;
  item?: Item;
  error?: { message?: string };
  usage?: Partial<Record<`${'input' | 'output' | 'cached_input' | 'cache_write_input'}_tokens`, number>>;
}

const SANDBOXES = { read: 'read-only', edit: 'workspace-write', full: 'danger-full-access' };
const TOOLS = new Map([
  ['command_execution', 'shell'],
  ['file_change', 'edit'],
  ['web_search', 'search'],
  ['mcp_tool_call', 'mcp'],
]);

export const codexRunner: Runner = {
  label: 'Codex',
  commands: ['codex'],
  installFolders: ['.local/bin'],
  loginCommand: 'codex login',
  loggedOut: /not logged in|401 Unauthorized|codex login/i,
  staleResume: /no rollout found/i,

  args: async (options, ask) => [
    ...['exec', '--json', '--skip-git-repo-check', `--sandbox=${SANDBOXES[options.permission ?? 'read']}`],
    ...((await heedsRules(options)) ? [] : ['--ignore-rules']),
    ...(await serverFlags(options, ask)),
    // What the person allows it runs outside the sandbox, so with a limit it does not ask.
    ...(options.network ? await limitingTo(options.network, options) : askingThrough(options.requestHook)),
    ...flag('--model', options.model),
    ...(options.resume ? ['resume'] : []),
    ...(options.images ?? []).map((path) => `--image=${path}`),
    ...(options.resume ? ['--', options.resume] : []),
    '-',
  ],

  reader(totalsBefore) {
    const started = new Set<string>();
    let gap = '';

    function readItem(item: Item, isComplete: boolean): ParsedEvent[] {
      const { id, type, text = '' } = item;
      if (isComplete && type === 'reasoning') return [{ type: 'thinking', text: `${text}\n` }];
      if (isComplete && type === 'agent_message' && text) {
        const event: ParsedEvent = { type: 'text', text: gap + text };
        gap = '\n\n';
        return [event];
      }
      const name = item.server ? `${item.server}.${item.tool}` : TOOLS.get(type);
      if (!name) return [];
      const detail = item.command ?? item.query ?? item.changes?.map(({ path }) => path).join(', ');
      // An edit is announced only once it is over.
      const events: ParsedEvent[] = started.has(id) ? [] : [{ type: 'tool-start', id, name, detail }];
      started.add(id);
      const failed = item.status === 'failed' || item.status === 'declined';
      return isComplete ? [...events, { type: 'tool-end', id, name, failed }] : events;
    }

    return (given) => {
      const { type, thread_id, item, error, usage = {} } = given as Line;
      if (type === 'thread.started' && thread_id) return [{ type: 'session', id: thread_id }];
      if (type === 'turn.failed') return [{ type: 'error', message: error?.message ?? 'It gave no reason.' }];
      if (type === 'turn.completed') return [readUsage(usage, totalsBefore)];
      return item ? readItem(item, type === 'item.completed') : [];
    };
  },

  async listModels(ask) {
    type Listed = { slug: string; display_name: string; visibility: string };
    const { models } = JSON.parse(await ask(['debug', 'models'])) as { models: Listed[] };
    return models
      .filter(({ visibility }) => visibility === 'list')
      .map(({ slug, display_name }) => ({ id: slug, label: display_name }));
  },
};

/**
 * A command that a rule allows runs outside the sandbox, and Codex takes all rules or none. So an agent that
 * may edit gets them only if one of them holds something back.
 */
async function heedsRules(options: RunOptions): Promise<boolean> {
  if (options.permission !== 'edit') return options.permission === 'full';
  if (options.network) return false;
  for (const folder of configFolders(options)) {
    for (const file of await glob('rules/*.rules', { cwd: folder, absolute: true, dot: true })) {
      if (/^[^#\n]*["'](forbidden|prompt)["']/m.test(await readFile(file, 'utf8'))) return true;
    }
  }
  return false;
}

function configFolders({ cwd, env }: RunOptions): string[] {
  const folders = [env.CODEX_HOME || join(env.HOME ?? homedir(), '.codex')];
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder))
    folders.push(join(folder, '.codex'));
  return folders;
}

/** Overrides are merged into its config, so each domain that this allows besides has to be denied by name. */
async function limitingTo(domains: string[], options: RunOptions): Promise<string[]> {
  const rules = new Map<string, string>();
  for (const folder of configFolders(options)) {
    const config = toml.parse((await readUserFile(join(folder, 'config.toml'))).text ?? '');
    for (const domain of domainsIn(config)) rules.set(domain, 'deny');
  }
  for (const domain of domains) rules.set(domain, 'allow');
  const table = [...rules].map(([domain, rule]) => `${JSON.stringify(domain)}="${rule}"`).join();
  const proxy = `features.network_proxy={enabled=true,allow_local_binding=false,domains={${table}}}`;
  return [
    'approval_policy="never"',
    'web_search="disabled"',
    `sandbox_workspace_write.network_access=${domains.length > 0}`,
    ...(domains.length > 0 ? [proxy] : []),
  ].map((setting) => `--config=${setting}`);
}

function domainsIn(config: unknown): string[] {
  if (!isRecord(config)) return [];
  const own = isRecord(config.domains) ? Object.keys(config.domains) : [];
  return [...own, ...Object.values(config).flatMap(domainsIn)];
}

/** The hook is trusted by its hash, for this run alone. Bypassing trust would let every other hook run too. */
function askingThrough(command: string | undefined): string[] {
  if (!command) return [];
  const timeout = HELD_HOOK_TIMEOUT_SECONDS;
  const quote = JSON.stringify;
  const place = `${resolve('/<session-flags>/config.toml')}:permission_request:0:0`;
  const hash = hashOf('permission_request', { type: 'command', command, timeout });
  return [
    'approval_policy="on-request"',
    // Its other reviewer is a model.
    'approvals_reviewer="user"',
    `hooks.PermissionRequest=[{hooks=[{type="command",command=${quote(command)},timeout=${timeout}}]}]`,
    `hooks.state={${quote(place)}={trusted_hash=${quote(hash)}}}`,
  ].map((setting) => `--config=${setting}`);
}

/** Its counts are the whole thread's. */
function readUsage(counts: NonNullable<Line['usage']>, before: Usage | undefined): ParsedEvent {
  const { input_tokens = 0, cached_input_tokens: cacheRead = 0, output_tokens: output = 0 } = counts;
  const cacheWrite = counts.cache_write_input_tokens ?? 0;
  const totals = { input: Math.max(0, input_tokens - cacheRead - cacheWrite), output, cacheRead, cacheWrite };
  const since = (key: keyof typeof totals): number => Math.max(0, totals[key] - (before?.[key] ?? 0));
  const usage = {
    input: since('input'),
    output: since('output'),
    cacheRead: since('cacheRead'),
    cacheWrite: since('cacheWrite'),
  };
  return { type: 'end', usage, totals };
}

/** Overrides are merged into its config, so each server that is not granted has to be turned off by name. */
async function serverFlags({ mcpServers, env }: RunOptions, ask: Ask): Promise<string[]> {
  const configured = JSON.parse(await ask(['mcp', 'list', '--json'])) as { name: string }[];
  const quote = JSON.stringify;
  const off = configured
    .filter(({ name }) => (mcpServers ? !Object.hasOwn(mcpServers, name) : name === SERVER_NAME))
    .map(({ name }) => `${quote(name)}={enabled=false}`);
  const on = Object.entries(mcpServers ?? {}).map(
    ([name, { command, args = [] }]) =>
      `${quote(name)}={command=${quote(command)},args=${quote(args)},env_vars=${quote([...Object.keys(env), HEADLESS_MARK])},default_tools_approval_mode="approve"}`,
  );
  const servers = [...off, ...on];
  return [
    ...(servers.length > 0 ? [`--config=mcp_servers={${servers.join(',')}}`] : []),
    ...(mcpServers ? ['--config=features.apps=false', '--config=features.plugins=false'] : []),
  ];
}
