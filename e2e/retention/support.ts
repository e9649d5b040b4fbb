import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const DAY_MS = 24 * 60 * 60_000;

/** Every file under `folder`, by its path from there. */
export function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).sort();
  return names.filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile());
}

/** The files of a home whose name or content has any of the words. */
export function filesWith({ folder }, ...words) {
  try {
    return filesIn(folder).filter((name) =>
      words.some((word) => name.includes(word) || readFileSync(join(folder, name)).includes(word)),
    );
  } catch (error) {
    // A running hub has compacted, and what the file held is in another.
    if (error.code === 'ENOENT' && error.syscall === 'open') return filesWith({ folder }, ...words);
    throw error;
  }
}

export function backdate(path, days) {
  const then = new Date(Date.now() - days * DAY_MS);
  utimesSync(path, then, then);
}

export const stateFileOf = ({ folder }) => JSON.parse(readFileSync(join(folder, 'data/state.json'), 'utf8'));

/** Stops the hub, lets `edit` change the tables of its state file, and starts it again. */
export async function withTables(home, edit) {
  const exited = new Promise((resolve) => home.hub.once('exit', resolve));
  await home.post('/api/hub/stop', { reason: 'handover' });
  await exited;
  const { sha256, ...stored } = stateFileOf(home);
  edit(stored.tables);
  writeFileSync(join(home.folder, 'data/state.json'), JSON.stringify(stored));
  await home.startHub();
}

/** Moves the last activity of sessions into the past. */
export function age(home, daysByToken) {
  return withTables(home, ({ sessions }) => {
    for (const [token, session] of sessions) {
      const ms = (daysByToken[token] ?? 0) * DAY_MS;
      session.lastContactAt -= ms;
      session.stateSince -= ms;
      for (const { message } of Object.values(session.queue)) message.at -= ms;
    }
  });
}

export async function plan(home, title, fields = {}) {
  return (await home.post('/api/session/create', { title, ...fields })).session.token;
}

/** Sends a message, and has an agent take it and answer. */
export async function deliverTo(home, token, text, fields = {}) {
  await home.reply(token, text, fields);
  await home.post('/api/wait/poll', { token, prompt: 'Ready' });
  await home.post('/api/wait/poll', { token, prompt: `Read ${text.slice(0, 20)}`, timeoutMs: 1 });
  await home.post('/api/session/release', { token });
}

export const end = (home, token) => home.post('/api/session/end', { token });
export const sweep = (home) => home.post('/api/storage/sweep');
export const listed = async (home) => (await home.get('/api/state')).sessions.map(({ title }) => title);
