import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect } from 'vitest';
import { bodyOf } from '../support/agent.ts';

/** Runs a command that must succeed, and gives its JSON. */
export async function pchat(home, args, options = {}) {
  const { code, stdout, stderr } = await home.run([...args, '--json'], options);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout);
}

export async function backUp(home, name = 'chats.tar.gz') {
  return (await pchat(home, ['backup', name])).file;
}

/** Delivers a message, and has the agent go on far enough for it to reach the history. */
export async function exchange({ home, agent, token }, text, fields = {}) {
  await home.reply(token, text, fields);
  const result = await agent.wait(token, `Before ${text.slice(0, 20)}`);
  const next = agent.wait(token, `After ${text.slice(0, 20)}`);
  await home.untilWaiting(token);
  next.cancel();
  await home.until(token, ({ pendingWait }) => !pendingWait);
  return bodyOf(result);
}

export async function personsMessages(home, token) {
  const messages = await home.messages(token, { limit: 500 });
  return messages.filter(({ source }) => source === 'user').map(({ text }) => text);
}

export function writeIn(folder, path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
}

/** Each file's bytes by its path, locks aside. A running hub may remove one between the listing and the read. */
export function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)))
    .filter((path) => !path.startsWith('locks'));
  const files = {};
  for (const path of paths) {
    try {
      files[path] = readFileSync(join(folder, path), 'latin1');
    } catch (error) {
      if (error.code !== 'ENOENT') throw error;
    }
  }
  return files;
}

/** Through the system's own tar. */
export function unpacked(home, file) {
  const folder = home.makeFolder('unpacked');
  execFileSync('tar', ['-xzf', file, '-C', folder]);
  return filesIn(folder);
}
