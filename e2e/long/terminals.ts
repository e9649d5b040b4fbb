// Each CLI's terminal UI, started on a first prompt. Spinners are off, or eleven of them would fill the CPU.
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { openCodexTerminal } from '../real/rig/codex.ts';
import { skipFirstStart } from '../real/rig/installed.ts';
import { openTerminal } from '../real/rig/terminal.ts';

function addSettings(file: string, settings: object): void {
  mkdirSync(dirname(file), { recursive: true });
  const others = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  writeFileSync(file, JSON.stringify({ ...others, ...settings }));
}

const open = ({ project, env }, ...command: string[]) => openTerminal(command, { cwd: project, env });

export const TERMINALS = {
  async claude(agent) {
    await skipFirstStart(agent);
    addSettings(join(agent.home, '.claude/settings.json'), { prefersReducedMotion: true });
    return open(agent, 'claude', '--permission-mode', 'default', 'Start.');
  },
  codex(agent) {
    appendFileSync(join(agent.home, '.codex/config.toml'), '\n[tui]\nanimations = false\n');
    return openCodexTerminal(agent, ['Start.']);
  },
  gemini(agent) {
    addSettings(join(agent.home, '.gemini/settings.json'), { ui: { showSpinner: false } });
    return open(agent, 'gemini', '-i', 'Start.');
  },
  opencode(agent) {
    addSettings(join(agent.home, '.local/state/opencode/kv.json'), { animations_enabled: false });
    addSettings(join(agent.project, 'opencode.json'), { permission: { bash: 'ask' } });
    return open(agent, 'opencode', '--prompt', 'Start.');
  },
};
