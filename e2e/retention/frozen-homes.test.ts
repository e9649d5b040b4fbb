// Homes that earlier versions wrote. If one no longer opens whole, add a migration: never edit the home.
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { terminalRecord } from '../../addons/terminals/hub/record.ts';
import { message } from '../../core/session/message.ts';
import { CATALOG } from '../../hub/capabilities.ts';
import { emptyHome } from '../support/fixtures.ts';
import { write } from '../triggers/git.ts';
import { deliver, service } from '../triggers/support.ts';
import { unpack, withClock } from './fixture/packing.ts';
import { answerTo, storedRows } from './fixture/reading.ts';
import { DAY_MS, filesIn, sweep } from './support.ts';

const HOMES = join(import.meta.dirname, 'homes');

/** Damage would be one. The only one due is for the shell that ended with the hub that wrote the home. */
const noticesOf = async (home) => (await home.get('/api/state')).notices.map(({ code }) => code);

/** Every file but those that a compaction replaces. */
const contentsOf = ({ folder }) =>
  new Map(
    filesIn(folder)
      .filter((path) => !/^(data.(state|journal|acknowledged|\.)|safety)/.test(path))
      .map((path) => [path, readFileSync(join(folder, path), 'latin1')]),
  );

const expectedOf = (name) => JSON.parse(readFileSync(join(HOMES, name, 'expected.json'), 'utf8'));

/** A badge is worked out and not stored. That of a run which has finished is `done`, where a home may say `off`. */
const asShownToday = (runs) => (_, value) =>
  runs[value?.token] && value.badge === 'off' && value.attention?.kind === 'done'
    ? { ...value, badge: 'done' }
    : value;

test('the frozen homes have a row of every declared table, and a message of every source and state', () => {
  const homes = readdirSync(HOMES).map(expectedOf);
  const hasRow = (table) => homes.some(({ rows }) => Object.keys(rows[table] ?? {}).length > 0);
  expect([...CATALOG.tables.keys()].filter((table) => !hasRow(table))).toEqual([]);
  const messages = homes.flatMap(({ answers }) =>
    Object.values(answers).flatMap((each) => each.messages ?? []),
  );
  for (const field of ['source', 'state'])
    expect(new Set(messages.map((each) => each[field]))).toEqual(new Set(message.shape[field].options));
});

describe.each(readdirSync(HOMES))('the home of %s', (name) => {
  const read = (file) => JSON.parse(readFileSync(join(HOMES, name, file), 'utf8'));
  const { writtenAt, rows, answers } = expectedOf(name);
  const { sessions } = answers.state;

  async function open(clock) {
    const [home, { url, requests }] = [emptyHome(), await service()];
    unpack(read('files.json'), home, new URL(url).host);
    const files = contentsOf(home);
    return { home: await home.startHub(withClock(clock)), contacts: requests, files };
  }

  test('gives the same answers, keeps every field of every row, and contacts no one', async () => {
    const { home, contacts } = await open(writtenAt);
    for (const [request, answer] of Object.entries(answers))
      expect(await answerTo(home, request), request).toMatchObject(
        JSON.parse(JSON.stringify(answer), asShownToday(rows.runs ?? {})),
      );
    await expect.poll(() => noticesOf(home)).toEqual(['terminals-lost']);
    expect(contacts).toEqual([]);

    await Promise.all([once(home.hub, 'exit'), home.post('/api/hub/stop', { reason: 'handover' })]);
    const after = await storedRows(home);
    const { deletions, terminals, notices = {}, ...lasting } = rows;
    expect(after).toMatchObject(lasting);
    expect(
      Object.keys(after).filter((table) => !CATALOG.tables.has(table)),
      'undeclared',
    ).toEqual([]);
    for (const [table, kept] of Object.entries(lasting))
      expect(Object.keys(after[table]), table).toEqual(Object.keys(kept));
    expect(after.notices).toMatchObject(notices);
    expect(after.deletions).toEqual({});
    expect(terminalRecord.parse(terminals.build)).toMatchObject(terminals.build);
  });

  test('still works: its snapshot, its secrets, and the ids that it has seen', async () => {
    const { home } = await open(`now() + ${writtenAt - Date.now()}`);
    const [chat, goal] = ['对话 Chat', 'Goal'].map(
      (title) => sessions.find((each) => each.title === title).token,
    );
    await home.reply(chat, 'A retry', { id: 'first' });
    expect(JSON.stringify(await home.messages(chat))).not.toContain('A retry');
    const { id } = answers.triggers.triggers.find(({ source }) => source.type === 'webhook');
    expect((await deliver(home, id, { id: 1, text: 'deploy' })).body.outcome).toBe('duplicate');

    write(home.root, 'projects/goal/test/spec.txt', 'lax\n');
    await home.post('/api/wait/poll', { token: goal, prompt: 'Done at last', status: 'done', timeoutMs: 1 });
    await expect
      .poll(async () => (await home.get('/api/goal', { token: goal })).goal.diff)
      .toMatch(/-strict\n\+lax/);
  });

  test.each([
    ['its last byte', 1, false],
    ['its last tenth', undefined, true],
  ])('keeps its sessions and queues when its state file loses %s', async (_, bytes, mayPause) => {
    const home = emptyHome();
    unpack(read('files.json'), home, '127.0.0.1:0');
    const path = join(home.folder, 'data/state.json');
    const { size } = statSync(path);
    truncateSync(path, size - (bytes ?? Math.floor(size / 10)));
    await home.startHub(withClock(writtenAt));
    const state = await home.get('/api/state');
    const kept = sessions.map(({ token, title, queued, paused }) => ({
      token,
      title,
      queued,
      ...(!mayPause && { paused }),
    }));
    expect(state.sessions).toEqual(expect.arrayContaining(kept.map((each) => expect.objectContaining(each))));
    expect(state.settings).toMatchObject({ theme: 'dark', sessionAutoContinue: false });
    expect(state.notices[0].text).toContain('state.json was damaged');
  });

  test('has lost no message or file ten years and a sweep later', async () => {
    const { home, contacts, files } = await open(`now() + ${writtenAt + 3653 * DAY_MS - Date.now()}`);
    expect((await sweep(home)).retired).toBeGreaterThan(0);
    const isDeleted = (path) =>
      Object.values(rows.deletions ?? {}).some((row) =>
        Object.values(row).some((name) => path.includes(name)),
      );
    const later = contentsOf(home);
    for (const [path, content] of files) {
      // A chat's activity goes when it retires, and git repacks the objects of restore points.
      if (/^(activity|restore-points.\w+.(?!sessions))/.test(path)) continue;
      // A log may have grown.
      const kept = later.get(path)?.slice(0, path.endsWith('.jsonl') ? content.length : undefined);
      expect(kept, path).toBe(isDeleted(path) ? undefined : content);
    }
    for (const [request, { messages, file }] of Object.entries(answers)) {
      if (!messages && !file) continue;
      const now = await answerTo(home, request);
      expect(now.file, request).toBe(file);
      for (const { id, text } of messages ?? [])
        expect(now.messages).toContainEqual(expect.objectContaining({ id, text }));
    }
    await expect.poll(() => noticesOf(home)).toEqual(['terminals-lost']);
    expect(contacts).toEqual([]);
  });
});
