import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { png } from '../support/images.ts';
import { write } from '../triggers/git.ts';
import { addTrigger } from '../triggers/support.ts';
import { age, backdate, deliverTo, end, filesIn, plan, sweep, withTables } from './support.ts';

const image = (width) => {
  const bytes = Buffer.concat([png(width, 1), Buffer.alloc(300_000)]);
  return { images: [{ mimeType: 'image/png', data: bytes.toString('base64') }] };
};

test('at the limit a message with images is refused whole and none is removed, until a chat is deleted', async () => {
  const home = await runningHome({ settings: { maxImageMegabytes: 1 } });
  const [old, token] = [await plan(home, 'Old'), await plan(home, 'Images')];
  const send = async (to, ...widths) => {
    const body = { token: to, text: 'Look', images: widths.flatMap((width) => image(width).images) };
    return (await home.request('POST', '/api/reply', { body })).body.error?.code ?? 'sent';
  };
  const stored = () => filesIn(join(home.folder, 'attachments'));
  await deliverTo(home, old, 'Delivered', image(1));
  expect([await send(old, 2, 3, 4, 5), await send(token, 6, 7), await send(token)]).toEqual([
    'sent',
    'images_full',
    'sent',
  ]);
  expect((await home.get('/api/state')).notices.map(({ code }) => code)).toEqual(['images-nearly-full']);
  for (const name of stored()) backdate(join(home.folder, 'attachments', name), 50);
  await home.restartHub();
  expect([(await sweep(home)).imagesRemoved, await send(token, 6), stored().length]).toEqual([
    0,
    'images_full',
    5,
  ]);

  await end(home, old);
  await home.post('/api/session/delete', { tokens: [old] });
  expect([await send(token, 6, 7), stored().length]).toEqual(['sent', 2]);
});

test('when asked, the oldest delivered images go, and never text or what is undelivered', async () => {
  const home = await runningHome({ settings: { maxImageMegabytes: 0, removeOldImages: true } });
  const [token, retired] = [await plan(home, 'Images'), await plan(home, 'Retired')];
  const long = 'long '.repeat(10_000);
  await home.reply(retired, 'never delivered', image(1));
  await end(home, retired);
  await deliverTo(home, token, long, image(2));
  await deliverTo(home, token, 'newer', image(3));
  await home.reply(token, 'queued', image(4));
  await age(home, { [retired]: 50 });
  const withImages = async (owner) =>
    (await home.messages(owner))
      .filter(({ images }) => images)
      .map(({ text, images }) => ({ text, path: join(home.folder, 'attachments', owner, images[0].file) }));
  const messages = [...(await withImages(retired)), ...(await withImages(token))];
  const foreign = [`${token}/holiday.png`, `received/${'0'.repeat(24)}.png`];
  for (const name of foreign) write(home.folder, `attachments/${name}`, 'x'.repeat(2 ** 20));
  for (const name of filesIn(join(home.folder, 'attachments')))
    backdate(join(home.folder, 'attachments', name), 50);
  backdate(messages[1].path, 20);
  backdate(messages[2].path, 10);
  expect(await sweep(home)).toMatchObject({ retired: 1, imagesRemoved: 0 });

  await home.post('/api/settings', { maxImageMegabytes: 1 });
  expect(await sweep(home)).toMatchObject({ imagesRemoved: 1 });
  expect(messages.map(({ path }) => existsSync(path))).toEqual([true, false, true, true]);
  expect((await withImages(token))[0].text).toBe(long);
  expect(filesIn(join(home.folder, 'attachments'))).toEqual(expect.arrayContaining(foreign));
  const { notices } = await home.get('/api/state');
  expect(notices.map(({ code }) => code)).toEqual(['images-removed']);
});

test('what a kill or a removed trigger left behind goes, and a trigger keeps its latest 10,000 events', async () => {
  const home = await runningHome();
  const token = await plan(home, 'Goal', { workspace: home.makeFolder('project') });
  await home.post('/api/goal', { token, text: 'Stay', verify: ['true'] });
  const id = await addTrigger(home, { token });
  const log = (count) =>
    `{"format":1}\n${Array.from({ length: count }, (_, index) => `{"seq":${index + 1},"at":0}\n`).join('')}`;
  const [snapshot, goneLog] = [`snapshots/${randomUUID()}`, 'data/history/trigger-tr_0123456789ab.jsonl'];
  const foreign = ['notes.tmp', 'snapshots/mine/a.txt', 'snapshots/a.txt', 'data/history/trigger-copy.jsonl'];
  const loose = [
    '.hub.json.0badf00d.tmp',
    `attachments/${token}/.a.png.0badf00d.tmp`,
    `${snapshot}/facts.json`,
  ];
  const kept = [...foreign, 'data/.state.json.0badf00d.tmp'];
  await withTables(home, ({ goals }) => {
    for (const name of [...loose, ...kept]) write(home.folder, name, 'x');
    kept.push(`snapshots/${goals[0][1].id}`);
    for (const name of [...loose, ...foreign, snapshot, 'snapshots/mine', kept.at(-1)])
      backdate(join(home.folder, name), 2);
    write(home.folder, `data/history/trigger-${id}.jsonl`, log(10_050));
    write(home.folder, goneLog, log(1));
  });
  await home.post('/api/triggers/test', { id });

  await sweep(home);
  await home.restartHub();
  const all = [...loose, ...kept, goneLog];
  // A removed log's file goes with the compaction that a hub does once it is online.
  await expect.poll(() => all.filter((name) => existsSync(join(home.folder, name)))).toEqual(kept);
  const { events } = await home.get('/api/triggers/history', { id, before: 54 });
  expect(events.map(({ seq }) => seq)).toEqual([53, 52]);
});

test.each([
  ['damaged', (path) => writeFileSync(path, '{"format":1,'), /kept in .*damaged/],
  ['missing', (path) => rmSync(path), /data.state\.json was missing/],
])(
  'with a %s state file, a sweep takes none of the files that have lost their owner',
  async (_, harm, notice) => {
    const home = await runningHome({ settings: { maxImageMegabytes: 1, removeOldImages: true } });
    const token = await plan(home, 'Goal', { workspace: home.makeFolder('project') });
    await deliverTo(home, token, 'A walrus', {
      images: [1, 2, 3, 4].flatMap((width) => image(width).images),
    });
    await home.post('/api/goal', { token, text: 'Stay', verify: ['true'] });
    await home.post('/api/triggers/test', { id: await addTrigger(home, { token }) });
    await withTables(home, () => {});
    await home.killHub();
    const owned = () =>
      filesIn(home.folder).filter((name) => /^(attachments|snapshots|data.history)/.test(name));
    const before = owned();
    for (const name of before) for (const path of [name, `${name}/..`]) backdate(join(home.folder, path), 50);
    for (const name of ['state.json', 'state.spare.json']) harm(join(home.folder, 'data', name));
    await home.startHub();
    expect((await home.get('/api/state')).notices[0]).toMatchObject({
      code: 'damaged',
      text: expect.stringMatching(notice),
    });
    await home.post('/api/settings', { maxImageMegabytes: 1, removeOldImages: true });
    await sweep(home);
    await home.restartHub();
    expect(owned()).toEqual(before);
    expect(await home.messages(token)).toContainEqual(expect.objectContaining({ text: 'A walrus' }));
  },
);
