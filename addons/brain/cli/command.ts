import { readFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { subcommandsOf } from '../../../cli/options.ts';
import { type JsonOption, report, tell } from '../../../cli/output.ts';
import { ApiError, wordsOf } from '../../../core/errors.ts';
import { homeFolder } from '../../../host/home.ts';
import type { BrainStatus } from '../core/api.ts';
import { superviseBrain } from '../hub/control.ts';
import { brainPaths } from '../hub/paths.ts';
import { loadApiKey, settingsInForce } from '../hub/settings.ts';
import { parseAssignments } from './assignments.ts';
import { applyChange, currentStatus, turnOn } from './control.ts';
import { wordStatus } from './status-text.ts';

const SETTINGS_HELP = `
  agent              cursor-agent, claude or codex
  agentPath          its program, if it is not on the PATH
  workspace          the folder that it works in
  port               18790
  skipApprovals      on lets every caller have it run any command
  forwardThinking    off, content or reasoning_content
  instantResult      off sends a long text at 200 characters a second
  requestTimeoutMs, maxConcurrent
  allowedOrigins     web pages that may call it, separated by commas
  passEnv            more variables for the agent, separated by commas

Example:
  pchat brain config agent=claude forwardThinking=off`;

export function define(command: Command): void {
  const add = subcommandsOf(command, 'status');

  add('status', 'show whether it runs; exits with 1 when it does not').action(async (options: JsonOption) =>
    reportRunning(options, await currentStatus()),
  );
  add('start', 'turn it on, to run whenever the hub does').action(async (options: JsonOption) =>
    reportRunning(options, await turnOn({})),
  );
  add('serve', 'run it in the foreground, with no hub').action(serve);
  add('stop', 'stop it, and turn it off').action(async (options: JsonOption) => {
    const status = await applyChange({ enabled: false });
    await tell(options, status, wordStatus(status));
  });
  add('restart', 'restart it, keeping its conversations').action(async (options: JsonOption) =>
    reportRunning(options, await applyChange({})),
  );
  add('log', 'print the end of its log')
    .option('-n, --lines <count>', 'how many lines', '30')
    .action(printLog);
  add('key', 'print its API key').action(async (options: JsonOption) => {
    const key = await loadApiKey(homeFolder(), process.env);
    report(options, { key }, key);
  });
  add('config', 'show or change its settings')
    .argument('[NAME=VALUE...]')
    .addHelpText('after', SETTINGS_HELP)
    .action(async (words: string[], options: JsonOption) => {
      const { settings } = await (words.length > 0 ? applyChange(parseAssignments(words)) : currentStatus());
      const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}`);
      report(options, { settings }, lines.join('\n'));
    });
  command
    .command('worker <last-port>', { hidden: true })
    .action(async (port: string) => (await import('../hub/worker/main.ts')).runWorker(Number(port)));
}

function reportRunning(options: JsonOption, status: BrainStatus): Promise<void> {
  if (status.process?.phase !== 'running') throw new ApiError(503, 'brain_not_running', wordStatus(status));
  return tell(options, { url: status.process.url, ...status }, wordStatus(status));
}

async function serve(options: JsonOption): Promise<void> {
  const home = homeFolder();
  const settings = await settingsInForce(home, process.env);
  const stopped = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  const supervisor = await superviseBrain(home, 'alone', process.env);
  if (!supervisor)
    throw new ApiError(409, 'already_running', {
      en: `A brain is already running for ${home}.`,
      zh: `${home} 已经有大脑在运行。`,
    });
  try {
    const state = await supervisor.settled();
    if (state.problem) throw new ApiError(503, 'brain_not_running', wordsOf(state.problem, '大脑没有在运行'));
    await reportRunning(options, { settings, process: state });
    await stopped;
  } finally {
    await supervisor.stop();
  }
}

async function printLog(options: JsonOption & { lines: string }): Promise<void> {
  if (!/^[1-9]\d*$/.test(options.lines)) {
    throw new ApiError(400, 'invalid_input', {
      en: `-n must be a positive number, not "${options.lines}".`,
      zh: `-n 必须是正数，而不是“${options.lines}”。`,
    });
  }
  const { log } = brainPaths(homeFolder());
  const texts = await Promise.all([`${log}.1`, log].map((path) => readFile(path, 'utf8').catch(() => '')));
  const lines = texts.join('').split('\n').filter(Boolean).slice(-Number(options.lines));
  const text = lines.join('\n');
  await tell(
    options,
    { lines },
    { en: text || 'The brain has not run yet.', zh: text || '大脑还没有运行过。' },
  );
}
