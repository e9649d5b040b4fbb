import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { systemClock } from '../../../hub/lib/clock.ts';
import { Agent } from '../../support/agent.ts';
import { type Home, killAndWait } from '../../support/home.ts';
import type { CursorPorts } from './stand-in.ts';

/** Claude Code's hooks that Cursor runs as well as its own. */
const ALSO_CLAUDES = {
  preToolUse: 'PreToolUse',
  postToolUse: 'PostToolUse',
  beforeSubmitPrompt: 'UserPromptSubmit',
  stop: 'Stop',
};

/** Runs what `pchat install` has written in the home, and knows nothing else about us. */
export async function installedPorts(home: Home): Promise<CursorPorts> {
  const config = (path) => JSON.parse(readFileSync(join(home.root, path), 'utf8'));
  const { HOME, USERPROFILE, PATH, SystemRoot } = home.env;
  const options = { cwd: home.root, env: { HOME, USERPROFILE, PATH, SystemRoot } };

  const { command, args, env } = config('.cursor/mcp.json').mcpServers['persistent-chat'];
  const agent = new Agent(spawn(command, args, { ...options, env: { ...options.env, ...env } }));
  onTestFinished(() => killAndWait(agent.child));
  await agent.initialize('cursor-vscode');

  async function runHook(commandLine, payload) {
    const hook = spawn(commandLine, { ...options, shell: true });
    // As on Windows, and with stdin left open.
    hook.stdin.on('error', () => {}).write(`\uFEFF${JSON.stringify(payload)}\r\n`);
    return JSON.parse(await text(hook.stdout));
  }

  const [own, claudes] = [config('.cursor/hooks.json').hooks, config('.claude/settings.json').hooks];
  return {
    after: systemClock.after,
    callTool: async (name, given) => (await agent.call(name, given)).text,
    runHooks(payload) {
      const event = payload.hook_event_name;
      const borrowed =
        claudes[ALSO_CLAUDES[event]]?.flatMap((group) => group.hooks).filter(({ command }) => command) ?? [];
      const handlers = [...own[event], ...borrowed].filter(
        ({ loop_limit = 5 }) => event !== 'stop' || loop_limit === null || payload.loop_count < loop_limit,
      );
      return Promise.all(handlers.map((handler) => runHook(handler.command, payload)));
    },
  };
}
