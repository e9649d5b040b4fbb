// The frozen homes of e2e/retention/homes, as what goes into a backup and what must come out.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { neutral, unpack, withClock } from '../retention/fixture/packing.ts';
import { answerTo, storedRows } from '../retention/fixture/reading.ts';
import { emptyHome } from '../support/fixtures.ts';
import { service } from '../triggers/support.ts';

const HOMES = join(import.meta.dirname, '../retention/homes');
/** This machine's, off after a restore, or work that the first hub finishes. */
const NOT_CARRIED = [
  'requests',
  'channelPosts',
  'channelInbox',
  'channelEvents',
  'terminals',
  'mirror',
  'notices',
  'webhookListener',
  'deletions',
];
/** What a restore changes on purpose, so that nothing goes on by itself. */
const CHANGED = {
  sessions:
    'paused dialogueState offReason stateSince serverId idleSince continueAsked queue outgoing attention',
  runs: 'state lease',
  triggers: 'paused',
  alertChannels: 'createdAt',
};

export const FROZEN_HOMES = readdirSync(HOMES);

const read = (name, file) => JSON.parse(readFileSync(join(HOMES, name, file), 'utf8'));
const without = (row, fields) =>
  Object.fromEntries(Object.entries(row).filter(([at]) => !fields.includes(at)));

export const clockOf = (name) => withClock(read(name, 'expected.json').writtenAt);

export async function frozenHome(name) {
  const [home, { url, requests }] = [emptyHome(), await service()];
  unpack(read(name, 'files.json'), home, new URL(url).host);
  return { home, contacts: requests };
}

/** `home` has just been restored from the frozen home `name`, which was under `root` at the time. */
export async function expectWhole(home, name, root) {
  const { rows, answers } = read(name, 'expected.json');
  const portable = (value) => JSON.parse(neutral(JSON.stringify(value), { root }));
  const restored = portable(await storedRows(home));
  for (const [table, expected] of Object.entries(without(rows, NOT_CARRIED))) {
    expect(Object.keys(restored[table] ?? {}), table).toEqual(Object.keys(expected));
    for (const [key, row] of Object.entries(expected)) {
      const lasting = CHANGED[table] ? without(row, CHANGED[table].split(' ')) : row;
      expect({ row: restored[table][key] }, `${table} ${key}`).toMatchObject({ row: lasting });
    }
  }
  for (const path of ['playbooks/release.md', 'modes/tdd.md'])
    expect(readFileSync(join(home.folder, path), 'utf8')).toBe(
      read(name, 'files.json')[`pchat-home/${path}`].join('\n'),
    );

  await home.startHub(clockOf(name));
  const histories = /^(session\/(messages|attachment)|triggers\/history|brain)/;
  for (const [request, answer] of Object.entries(answers).filter(([each]) => histories.test(each))) {
    // One that was on its way is queued again.
    const messages = answer.messages?.map((message) => without(message, ['state']));
    const expected = messages ? { messages } : answer;
    expect(portable(await answerTo(home, request)), request).toMatchObject(expected);
  }
  const { sessions, notices } = await home.get('/api/state');
  const archived = (await home.get('/api/session/archived')).sessions;
  const { triggers } = await home.get('/api/triggers');
  const live = [...sessions, ...archived].filter(({ dialogueState }) => dialogueState !== 'ENDED');
  expect([notices, [...live, ...triggers].filter(({ paused }) => !paused)]).toEqual([[], []]);
}
