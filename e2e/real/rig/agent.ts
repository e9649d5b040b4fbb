import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startModel } from './model.ts';
import { isIsolated } from './needs.ts';
import { type AgentName, PROFILES } from './profiles.ts';
import type { Script } from './script.ts';

interface RunOptions {
  /** The id of a conversation to go on with. */
  resume?: string;
  flags?: string[];
  env?: Record<string, string>;
  cwd?: string;
}

async function scratchHome(): Promise<string> {
  const home = await realpath(await mkdtemp(join(tmpdir(), 'pchat-agent-')));
  onTestFinished(() => rm(home, { recursive: true, force: true, maxRetries: 5 }));
  return home;
}

/**
 * Readies a real agent CLI to talk to a scripted model, until the test ends. Call it before `pchat install`,
 * since it writes the client's first settings. To have another program start the CLI, give it `env`.
 */
export async function scriptedAgent(name: AgentName, script: Script, options: { home?: string } = {}) {
  if (!isIsolated()) throw new Error('Agent CLIs are run only with no network: use "npm run test:real".');
  const profile = PROFILES[name];
  const home = options.home ?? (await scratchHome());
  const project = join(home, 'project');
  await mkdir(project, { recursive: true });

  const model = await startModel(script, profile.nameTool);
  onTestFinished(() => model.close());
  for (const [path, content] of Object.entries(profile.files?.(model.url) ?? {})) {
    await mkdir(dirname(join(home, path)), { recursive: true });
    await writeFile(join(home, path), content, { flag: 'wx' });
  }
  const env = { HOME: home, PATH: process.env.PATH, LANG: 'C.UTF-8', ...profile.env(model.url) };

  /** Runs the CLI headless until it exits. `events` are the JSON lines that it printed. */
  async function run(prompt: string, { resume, flags = [], cwd = project, ...extra }: RunOptions = {}) {
    const child = spawn(name, profile.args(prompt, flags, resume), {
      cwd,
      env: { ...env, ...extra.env },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    });
    const exited = once(child, 'exit');
    onTestFinished(async () => {
      // The whole group, because some of these CLIs are wrappers around another process.
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
      await exited;
    });
    const [[code], stdout, stderr] = await Promise.all([exited, text(child.stdout), text(child.stderr)]);
    const events = stdout.match(/^\{.*\}$/gm)?.map((line) => JSON.parse(line)) ?? [];
    return { code, stdout, stderr, events };
  }

  /** Whether the first request offered this MCP tool. A client runs a scripted call even when it did not. */
  function wasOffered(tool: string, server = 'persistent-chat'): boolean {
    const { namespace, name: wireName } = profile.nameTool(server, tool);
    return model.turns[0].tools.includes(namespace ? `${namespace}__${wireName}` : wireName);
  }

  return {
    home,
    project,
    env,
    modelUrl: model.url,
    turns: model.turns,
    modelCalls: model.calls,
    run,
    wasOffered,
  };
}
