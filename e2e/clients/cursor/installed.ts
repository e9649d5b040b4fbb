import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { systemClock } from '../../../hub/lib/clock.ts';
import { Agent } from '../../support/agent.ts';
import type { Home } from '../../support/home.ts';
import type { CursorPorts } from './stand-in.ts';

/** Claude Code's hooks that Cursor runs as well as its own. */
const ALSO_CLAUDES = {
  preToolUse: 'PreToolUse',
  postToolUse: 'PostToolUse',
  beforeSubmitPrompt: 'UserPromptSubmit',
  stop: 'Stop',
};

/** The hooks by event, and none at all for one flaw. */
function loadHooks(path: string) {
  try {
    const bare = readFileSync(path, 'utf8')
      .replace(/\/\/[^\n]*/g, '')
      .replace(/\/\*.*?\*\//gs, '');
    const { version, hooks } = JSON.parse(bare);
    const handlers = Object.values(hooks).flat();
    for (const { matcher } of handlers) if (matcher !== '*') new RegExp(matcher);
    const hasBadLimit = handlers.some(({ loop_limit }) => !/^[1-9]\d*$/.test(loop_limit ?? 1));
    return typeof version === 'number' && !hasBadLimit ? hooks : {};
  } catch {
    return {};
  }
}

/**
 * Runs what `pchat install` has written in the home, and knows nothing else about us. `ownEnv` is what Cursor was
 * started with: its hooks inherit that, and its MCP servers do not.
 */
export async function installedPorts(home: Home, ownEnv = {}): Promise<CursorPorts> {
  const at = (path) => join(home.root, path);
  const config = (path) => (existsSync(at(path)) ? JSON.parse(readFileSync(at(path), 'utf8')) : {});
  const { HOME, USERPROFILE, PATH, SystemRoot } = home.env;
  const options = { cwd: home.root, env: { HOME, USERPROFILE, PATH, SystemRoot } };

  const { command, args, env } = config('.cursor/mcp.json').mcpServers['persistent-chat'];
  const agent = new Agent(spawn(command, args, { ...options, env: { ...options.env, ...env } }));
  home.adopt(agent.child);
  await agent.initialize('cursor-vscode');

  async function runHook({ command: commandLine, failClosed }, payload) {
    const env = { ...options.env, ...ownEnv, CURSOR_PROJECT_DIR: payload.workspace_roots[0] };
    const hook = spawn(commandLine, { ...options, env, shell: true });
    home.adopt(hook);
    // As on Windows, and with stdin left open.
    hook.stdin.on('error', () => {}).write(`\uFEFF${JSON.stringify(payload)}\r\n`);
    const [output, [code]] = await Promise.all([text(hook.stdout), once(hook, 'exit')]);
    if (code === 0) return JSON.parse(output);
    return failClosed ? { permission: 'deny', user_message: 'A hook failed.' } : {};
  }

  const [own, claudes = {}] = [loadHooks(at('.cursor/hooks.json')), config('.claude/settings.json').hooks];
  return {
    after: systemClock.after,
    callTool: async (name, given) => (await agent.call(name, given)).text,
    runHooks(payload) {
      const event = payload.hook_event_name;
      const borrowed = claudes[ALSO_CLAUDES[event]]?.flatMap((group) => group.hooks) ?? [];
      const handlers = [...(own[event] ?? []), ...borrowed.filter(({ command }) => command)]
        .filter(({ matcher = '' }) => matcher === '*' || new RegExp(matcher).test(payload.tool_name ?? ''))
        .filter(
          ({ loop_limit = 5 }) => event !== 'stop' || loop_limit === null || payload.loop_count < loop_limit,
        );
      return Promise.all(handlers.map((handler) => runHook(handler, payload)));
    },
  };
}
