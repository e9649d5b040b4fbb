import { type ChildProcess, spawn } from 'node:child_process';
import { startDemo } from '../../core/api/hub.ts';
import { pchatInvocation } from '../../host/program.ts';
import type { Hub } from '../hub.ts';

export function serveDemo(hub: Hub): void {
  let agents: ChildProcess | undefined;
  hub.onStop(() => agents?.kill());

  hub.api.serve(startDemo, () => {
    if (agents) return {};
    const { command, args, env } = pchatInvocation('demo', '--agents-only');
    const forget = (): void => {
      agents = undefined;
    };
    // The agents leave when this pipe closes, so they cannot outlive a hub that is killed.
    agents = spawn(command, args, {
      env: { ...hub.env, ...env, PCHAT_HOME: hub.home, PCHAT_LANG: hub.settings.language },
      stdio: ['pipe', 'ignore', 'ignore'],
      windowsHide: true,
    })
      .on('error', forget)
      .on('exit', forget);
    return {};
  });
}
