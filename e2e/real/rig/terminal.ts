import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';

/** Runs a program in a tmux server of its own, until the test ends. */
export async function openTerminal(command: string[], options: { cwd: string; env: Record<string, string> }) {
  const socket = join(tmpdir(), `pchat-tmux-${randomBytes(4).toString('hex')}`);
  const tmux = async (...args: string[]) =>
    (await promisify(execFile)('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], options)).stdout;

  const start = ['new-session', '-d', '-x', '160', '-y', '50', '-P', '-F', '#{pane_pid}'];
  const pid = Number(await tmux(...start, '--', ...command));
  onTestFinished(async () => {
    // Not a hang-up, after which a CLI goes on writing to a home that is being removed.
    const isRunning = await tmux('list-panes').catch(() => '');
    if (isRunning) process.kill(-pid, 'SIGKILL');
    await tmux('kill-server').catch(() => {});
  });

  const screen = () => tmux('capture-pane', '-p');
  const press = (key: string) => tmux('send-keys', key);
  const shows = (text: string | RegExp) =>
    expect.poll(screen, { timeout: 90_000, interval: 200 }).toMatch(text);
  /** For a menu that drops the keys which come just as it opens. */
  const pressUntil = async (key: string, text: string) => {
    const look = async () => (await screen()).includes(text) || press(key);
    await expect.poll(look, { interval: 1000 }).toBe(true);
  };
  const submit = async (line: string) => {
    await tmux('send-keys', '-l', line);
    await shows(line);
    await press('Enter');
  };
  return { pid, press, pressUntil, shows, submit };
}
