import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openTerminal } from './terminal.ts';

/** Codex's terminal in a trusted project, with our hooks trusted as a person does it. */
export async function openCodexTerminal(agent, flags: string[] = []) {
  const folder = join(agent.home, '.codex');
  const config = join(folder, 'config.toml');
  // Or the MCP server would race the test to start the next hub.
  const installed = readFileSync(config, 'utf8').replace('env = {', 'env = { PCHAT_AUTOSTART = "0",');
  writeFileSync(config, `${installed}\n[projects."${agent.project}"]\ntrust_level = "trusted"\n`);
  // The terminal starts these two, and they outlive it.
  onTestFinished(() => {
    for (const name of ['daemon-updater.pid', 'daemon.pid']) {
      const file = join(folder, 'app-server-daemon', name);
      if (existsSync(file)) process.kill(-JSON.parse(readFileSync(file, 'utf8')).pid, 'SIGKILL');
    }
  });
  const terminal = await openTerminal(['codex', ...flags], { cwd: agent.project, env: agent.env });
  await terminal.shows('Trust all and continue');
  await terminal.pressUntil('Down', '› 2. Trust all');
  await terminal.press('Enter');
  return terminal;
}
