// Run with TMPDIR on a small disk of its own. Fills it, deletes sessions, and prints what happened as JSON.
import { tmpdir } from 'node:os';
import { deliverTo, end, filesWith, listed, plan } from '../retention/support.ts';
import { Disk } from '../soak/disk.ts';
import { Home } from '../support/home.ts';

const [disk, home] = [new Disk(tmpdir()), new Home()];
try {
  await home.startHub();
  await home.post('/api/settings', { sessionAutoContinue: false });
  const [small, large, live] = [
    await plan(home, 'Small'),
    await plan(home, 'Large'),
    await plan(home, 'Live'),
  ];
  for (let round = 0; round < 20; round++) await deliverTo(home, large, 'walrus '.repeat(4000));
  await Promise.all([end(home, small), end(home, large)]);
  await home.restartHub();
  await home.reply(live, 'before');

  const reply = async (text) =>
    (await home.request('POST', '/api/reply', { body: { token: live, text } })).status;
  const rename = () =>
    home.request('POST', '/api/session/rename', { body: { token: live, title: `${Math.random()}` } });
  /** Also takes the rest of the journal's last block, and whatever a compaction frees meanwhile. */
  const fill = async () => {
    do disk.fill();
    while ((await rename()).status === 200);
    return reply('refused '.repeat(1000));
  };
  const steps = [];
  for (const token of [small, large]) {
    const whenFull = await fill();
    const { code, stderr } = await home.run(['delete', token, '--yes']);
    steps.push({ whenFull, code, stderr });
  }
  const afterwards = await reply('after');
  await home.restartHub();
  const texts = (await home.messages(live)).map(({ text }) => text);
  const sessions = (await listed(home)).length;
  // A hub that has just started may be replacing its journal.
  await home.killHub();
  const traces = filesWith(home, 'walrus', small, large);
  console.log(JSON.stringify({ steps, afterwards, texts, traces, sessions }));
} finally {
  await home.dispose();
}
