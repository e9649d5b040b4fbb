import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Localized } from '../core/language.ts';
import { startProcessTree } from './process-tree.ts';

/** Callers wait for the first try only. A shell is slowest at login, when everything starts at once. */
const FIRST_LIMIT_MS = 5000;
const RETRY_LIMIT_MS = 60_000;
const RETRY_DELAYS_MS = [1000, 60_000, 600_000];
const MARK = '--pchat-env--';
/** Set for the shell that is asked, so that it neither prompts nor starts tmux. */
const QUIET = { DISABLE_AUTO_UPDATE: 'true', ZSH_TMUX_AUTOSTART: 'false' };
const OF_THAT_SHELL = ['PWD', 'OLDPWD', 'SHLVL', '_', ...Object.keys(QUIET)];

export interface ShellAnswer {
  /** None if it gave no answer. */
  variables: Record<string, string>;
  problem?: Localized;
  /** After a problem, the next try. */
  retry?: Promise<ShellAnswer>;
}

let latest: Promise<ShellAnswer> | undefined;

/** What the person's terminal has, and a program started from the desktop has not. */
export function loginShell(): Promise<ShellAnswer> {
  latest ??= askUntilAnswered(FIRST_LIMIT_MS, RETRY_DELAYS_MS);
  return latest;
}

/** The login shell's folders, such as those of nvm and Homebrew, and then any others of our own. */
export async function userPath(): Promise<string> {
  const paths = [(await loginShell()).variables.PATH, process.env.PATH];
  return [...new Set(paths.flatMap((path) => path?.split(delimiter)))].filter(Boolean).join(delimiter);
}

async function askUntilAnswered(limitMs: number, [delayMs, ...later]: number[]): Promise<ShellAnswer> {
  const answer = await askShell(process.env, limitMs);
  if (answer.problem && delayMs)
    answer.retry = sleep(delayMs, null, { ref: false }).then(() => askUntilAnswered(RETRY_LIMIT_MS, later));
  latest = Promise.resolve(answer);
  return answer;
}

export async function askShell(env: NodeJS.ProcessEnv, limitMs: number): Promise<ShellAnswer> {
  // On Windows a desktop app gets the same variables as a terminal.
  if (process.platform === 'win32') return { variables: {} };
  const shell = env.SHELL || (process.platform === 'darwin' ? '/bin/zsh' : '/bin/sh');
  // Interactive, because version managers live in rc files.
  const script = `echo ${MARK}; /usr/bin/env -0 && echo ${MARK}`;
  const { child, end } = startProcessTree(shell, ['-i', '-l', '-c', script], {
    cwd: env.HOME || homedir(),
    env: { ...env, ...QUIET },
  });
  return new Promise((resolve) => {
    let output = '';
    const finish = (answer: ShellAnswer): void => {
      clearTimeout(timer);
      void end();
      resolve(answer);
    };
    const fail = (en: string, zh: string): void =>
      finish({ variables: {}, problem: { en: `${shell} ${en}`, zh: `${shell} ${zh}` } });
    const timer = setTimeout(
      fail,
      limitMs,
      `took over ${limitMs / 1000} s`,
      `超过 ${limitMs / 1000} 秒没有响应`,
    );
    child.stdin.on('error', () => {}).end();
    child.stderr.resume();
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      output = (output + chunk).slice(-2_000_000);
      const [, listing = '', after] = output.split(`${MARK}\n`);
      if (after !== undefined) finish({ variables: variablesIn(listing) });
    });
    child.on('error', () => fail('could not be started', '无法启动'));
    child.on('close', (code, signal) => fail(`exited with ${code ?? signal}`, `以 ${code ?? signal} 退出`));
  });
}

function variablesIn(listing: string): Record<string, string> {
  const entries = listing.split('\0').flatMap((entry) => {
    const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(entry) ?? [];
    return name && !OF_THAT_SHELL.includes(name) ? [[name, value]] : [];
  });
  return Object.fromEntries(entries);
}
