import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { openInBrowser, signedInLink } from '../../host/browser.ts';
import { HubClient } from '../../host/hub-client.ts';
import { stopWhenUnwatched } from '../../hub/demo/unwatched.ts';
import { runDemoAgents } from '../demo/agents.ts';
import { JSON_FLAG, type JsonOption, report } from '../output.ts';
import { runUntilStopped } from '../run-hub.ts';
import { panelLine } from './open.ts';

const SCRIPTED = {
  en: 'These agents are scripted: no model is called. Ctrl+C quits.',
  zh: '这些 Agent 只是脚本，不调用任何模型。按 Ctrl+C 退出。',
};

export function define(command: Command): void {
  command
    .description(
      'Runs three scripted agents over real MCP against a hub of their own, and opens its panel. No model is called, and your own data is not touched.',
    )
    .option(...JSON_FLAG)
    .addOption(new Option('--attached', 'end when standard input closes, or no panel is open').hideHelp())
    .action(demo);
}

async function demo(options: JsonOption & { attached?: boolean }): Promise<void> {
  const home = await mkdtemp(join(tmpdir(), 'pchat-demo-'));
  // However this process ends, short of a kill.
  process.on('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  const env = { ...process.env, PCHAT_HOME: home, PCHAT_PORT: '0', PCHAT_URL: '', PCHAT_KEY: '' };
  const hub = await (await import('../../hub/lifecycle/start.ts')).startHub({ env, host: 'demo' });
  const stopped = runUntilStopped(hub);
  if (options.attached) {
    process.stdin.on('end', () => void hub.stop('quit')).resume();
    stopWhenUnwatched(hub);
  }
  const url = await signedInLink(new HubClient(env), hub.url);
  const { language } = hub.settings;
  report(options, { url, home }, `${SCRIPTED[language]}\n${panelLine(url)[language]}\n`);
  void runDemoAgents(env, options.json ? () => {} : console.log);
  if (!options.json) await openInBrowser(new HubClient(env), hub.url);
  await stopped;
  process.exit();
}
