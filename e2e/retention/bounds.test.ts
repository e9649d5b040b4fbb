import { existsSync } from 'node:fs';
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

test('past the limit the oldest delivered images go, and never text or what is undelivered', async () => {
  const home = await runningHome({ settings: { maxImageMegabytes: 0 } });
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
  for (const name of filesIn(join(home.folder, 'attachments')))
    backdate(join(home.folder, 'attachments', name), 50);
  backdate(messages[1].path, 20);
  backdate(messages[2].path, 10);
  expect(await sweep(home)).toMatchObject({ retired: 1, imagesRemoved: 0 });

  await home.post('/api/settings', { maxImageMegabytes: 1 });
  expect(await sweep(home)).toMatchObject({ imagesRemoved: 1 });
  expect(messages.map(({ path }) => existsSync(path))).toEqual([true, false, true, true]);
  expect((await withImages(token))[0].text).toBe(long);
  await sweep(home);
  const { notices } = await home.get('/api/state');
  expect(notices.map(({ code }) => code)).toEqual(['images-removed', 'images-nearly-full']);
});

test('what a kill or a removed trigger left behind goes, and a trigger keeps its latest 10,000 events', async () => {
  const home = await runningHome();
  const token = await plan(home, 'Goal', { workspace: home.makeFolder('project') });
  await home.post('/api/goal', { token, text: 'Stay', verify: ['true'] });
  const id = await addTrigger(home, { token });
  const log = (count) =>
    `{"format":1}\n${Array.from({ length: count }, (_, index) => `{"seq":${index + 1},"at":0}\n`).join('')}`;
  const loose = [
    '.hub.json.0badf00d.tmp',
    `attachments/${token}/.a.png.0badf00d.tmp`,
    'snapshots/loose/facts.json',
  ];
  const kept = ['notes.tmp', 'data/.state.json.0badf00d.tmp'];
  await withTables(home, ({ goals }) => {
    for (const name of [...loose, ...kept]) write(home.folder, name, 'x');
    kept.push(`snapshots/${goals[0][1].id}`);
    for (const name of [...loose, 'snapshots/loose', kept[0], kept[2]]) backdate(join(home.folder, name), 2);
    write(home.folder, `data/history/trigger-${id}.jsonl`, log(10_050));
    write(home.folder, 'data/history/trigger-tr_gone.jsonl', log(1));
  });
  await home.post('/api/triggers/test', { id });

  await sweep(home);
  await home.restartHub();
  const all = [...loose, ...kept, 'data/history/trigger-tr_gone.jsonl'];
  expect(all.filter((name) => existsSync(join(home.folder, name)))).toEqual(kept);
  const { events } = await home.get('/api/triggers/history', { id, before: 54 });
  expect(events.map(({ seq }) => seq)).toEqual([53, 52]);
});
