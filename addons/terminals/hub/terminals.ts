import { randomBytes } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { ParsedInputOf } from '../../../core/api/route.ts';
import { ApiError, messageOf } from '../../../core/errors.ts';
import { typedPath } from '../../../host/home.ts';
import { userPath } from '../../../host/user-path.ts';
import type { Hub } from '../../../hub/hub.ts';
import type { Table } from '../../../hub/store/table.ts';
import { type createTerminal, TERMINAL_LIMITS, TERMINALS_TOPIC, type TerminalView } from '../core/api.ts';
import { chooseBackend, findProgram } from './backend.ts';
import { DEFAULT_SIZE, inheritedEnv } from './device.ts';
import { hasForegroundJob } from './jobs.ts';
import { startPty } from './pty.ts';
import type { Caller } from './read.ts';
import type { TerminalRecord } from './record.ts';
import { checkFolder, dialectOf, findShell, prepareLaunch } from './shells.ts';
import { Terminal } from './terminal.ts';
import { hasSession, rejoinTmux, startTmux } from './tmux.ts';
import type { TmuxServer } from './tmux-control.ts';
import { terminalClosed, WORDING } from './wording.ts';

type CreateRequest = ParsedInputOf<typeof createTerminal>;

/** Time for a heavy start-up file. One that asks a question leaves the terminal busy, and readable. */
const FIRST_PROMPT_MS = 10_000;

/** The terminals of one home, by name. `lost` names those that ended with the last hub. */
export function manageTerminals(hub: Hub, records: Table<TerminalRecord>, lost: Set<string>) {
  const folder = join(hub.home, 'terminals');
  const open = new Map<string, Terminal>();
  /** One change at a time, since a tmux server exits with its last session and must not meet a new one then. */
  const inTurn = pLimit(1);
  let stopping = false;

  const announce = (): void => hub.events.publish('changed', { topic: TERMINALS_TOPIC });
  const serverOf = (program: string): TmuxServer => ({ program, folder, env: inheritedEnv(hub.env) });
  const newTerminal = (name: string, { id, shell }: TerminalRecord): Terminal =>
    new Terminal({ name, shell, dialect: dialectOf(shell), folder: join(folder, id) });

  function callerOf(signal: AbortSignal): Caller {
    return { words: WORDING[hub.settings.language], signal };
  }

  /** Finds the terminals that an earlier hub left in tmux, and forgets those that have ended. */
  async function rejoinAll(): Promise<void> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await Promise.all([...records.entries()].map(([name, record]) => rejoin(name, record)));
  }

  function list(): TerminalView[] {
    return [...records.entries()].flatMap(([name, record]) => {
      const terminal = open.get(name);
      return terminal && !terminal.hasEnded ? [viewOf(terminal, record)] : [];
    });
  }

  function get(name: string): Terminal {
    const terminal = open.get(name);
    if (terminal && !terminal.hasEnded) return terminal;
    if (lost.has(name))
      throw new ApiError(404, 'terminal_unknown', {
        en: `Terminal "${name}" ended when the hub restarted, with all that ran in it. Create it again.`,
        zh: `终端「${name}」及其中运行的程序已随 hub 重启而结束。请重新创建。`,
      });
    const names = list().map((view) => view.name);
    throw new ApiError(404, 'terminal_unknown', {
      en: `There is no terminal "${name}". ${names.length > 0 ? `Open: ${names.join(', ')}.` : 'None is open.'}`,
      zh: `没有名为「${name}」的终端。${names.length > 0 ? `现有：${names.join('、')}。` : '目前没有打开的终端。'}`,
    });
  }

  async function create(request: CreateRequest): Promise<{ terminal: TerminalView; note?: string }> {
    const session = sessionOf(request);
    const cwd =
      (request.cwd && typedPath(request.cwd)) ?? session?.workspace ?? request.fallbackCwd ?? homedir();
    await checkFolder(cwd);
    const path = request.path ?? (await userPath());
    const shell = await findShell(request.shell, path);
    const { language } = hub.settings;
    const { tmux, note } = await chooseBackend(hub.env, language);
    const id = `t${randomBytes(6).toString('hex')}`;
    const record = { id, tmux, shell, cwd, createdAt: hub.clock.now(), token: session?.token };
    const terminal = await inTurn(() => start(request.name, record, path));
    const isReady = () => terminal.atPrompt || !terminal.spec.dialect;
    const ready = await terminal.until(isReady, performance.now() + FIRST_PROMPT_MS);
    if (terminal.hasEnded) throw terminalClosed();
    terminal.exitCode = undefined;
    return { terminal: viewOf(terminal, record), note: ready ? note : WORDING[language].noPrompt };
  }

  async function close(names: string[]): Promise<void> {
    const terminals = names.map((name) => get(name));
    await inTurn(() => Promise.all(terminals.map((terminal) => terminal.close())));
    // Their ends have joined the line meanwhile, to be cleared away.
    await inTurn(() => {});
  }

  function release(): void {
    stopping = true;
    for (const { device } of open.values()) device.release();
  }

  function sessionOf({ token, composerId }: CreateRequest) {
    const { registry } = hub.sessions;
    if (token) return registry.require(token);
    const [only, ...others] = composerId ? registry.findBy('conversation', composerId) : [];
    return others.length === 0 ? only : undefined;
  }

  async function start(name: string, record: TerminalRecord, path: string): Promise<Terminal> {
    if (open.has(name))
      throw new ApiError(409, 'terminal_exists', {
        en: `A terminal "${name}" is already open.`,
        zh: `终端「${name}」已存在。`,
      });
    if (open.size >= TERMINAL_LIMITS.terminals) {
      throw new ApiError(429, 'too_many_terminals', {
        en: `The limit of ${TERMINAL_LIMITS.terminals} terminals is reached. Close one first.`,
        zh: `终端已达 ${TERMINAL_LIMITS.terminals} 个的上限，请先关闭一个。`,
      });
    }
    // Recorded first, so that no crash leaves a shell that nobody knows of.
    records.set(name, record);
    await hub.store.saved();
    const terminal = newTerminal(name, record);
    const env = inheritedEnv(hub.env);
    try {
      const launch = await prepareLaunch(terminal.spec, { cwd: record.cwd, path, env });
      const { tmux, id } = record;
      terminal.device = tmux
        ? await startTmux(serverOf(tmux), id, launch, terminal)
        : await startPty(launch, env, terminal);
    } catch (error) {
      await forget(name, record);
      if (error instanceof ApiError) throw error;
      throw new ApiError(409, 'terminal_failed', {
        en: `${record.shell} did not start: ${messageOf(error)}`,
        zh: `${record.shell} 没有启动：${messageOf(error)}`,
      });
    }
    add(terminal);
    return terminal;
  }

  async function rejoin(name: string, record: TerminalRecord): Promise<void> {
    // The tmux that started it may not be on this hub's PATH, and an upgrade may have moved it.
    const { env } = hub;
    const program =
      record.tmux && ((await findProgram(record.tmux, env)) ?? (await findProgram('tmux', env)));
    if (!program || !(await hasSession(serverOf(program), record.id))) return forget(name, record);
    const terminal = newTerminal(name, record);
    try {
      terminal.device = await rejoinTmux(serverOf(program), record.id, terminal);
      // After a job, the next prompt brings its exit code.
      if (!(await hasForegroundJob(terminal.device.pid))) terminal.atPrompt = true;
      terminal.device.resize(DEFAULT_SIZE); // The last hub may have died with someone watching.
      // How much of it was read is not known, and repeating some is better than losing any.
      const earlier = (await terminal.device.capture()).trimEnd();
      terminal.transcript.append(Buffer.from(earlier.replaceAll('\n', '\r\n')));
      add(terminal);
    } catch (error) {
      hub.log.error('could not rejoin a terminal', error);
    }
  }

  function add(terminal: Terminal): void {
    const { name } = terminal.spec;
    const settle = async (): Promise<void> => {
      const record = records.get(name);
      if (stopping || !record) return;
      open.delete(name);
      // It may be only our connection that ended, as when a person attaches with `tmux attach -d`.
      await rejoin(name, record);
      announce();
    };
    const onEnd = (): void => {
      inTurn(settle).catch((error: unknown) => hub.log.error('could not clear a terminal away', error));
    };
    open.set(name, terminal);
    lost.delete(name);
    if (terminal.hasEnded) onEnd();
    else terminal.ended.subscribe(onEnd);
    announce();
  }

  async function forget(name: string, { id }: TerminalRecord): Promise<void> {
    records.delete(name);
    await rm(join(folder, id), { recursive: true, force: true });
  }

  return { rejoinAll, list, get, create, close, release, announce, callerOf };
}

function viewOf({ spec, device, viewers }: Terminal, record: TerminalRecord): TerminalView {
  return {
    name: spec.name,
    backend: record.tmux ? 'tmux' : 'pty',
    shell: record.shell,
    cwd: record.cwd,
    pid: device.pid,
    created: Math.floor(record.createdAt / 1000),
    attached: viewers > 0,
    token: record.token ?? null,
  };
}
