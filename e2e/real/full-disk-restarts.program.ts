// Run with TMPDIR on a small disk of its own. Kills and starts a hub while that is full, and prints what happened.
import { tmpdir } from 'node:os';
import { deliverTo, plan } from '../retention/support.ts';
import { Disk } from '../soak/disk.ts';
import { Home, killAndWait } from '../support/home.ts';

const [disk, home] = [new Disk(tmpdir()), new Home()];
try {
  await home.startHub();
  await home.post('/api/settings', { sessionAutoContinue: false });
  // History that is only in the journal, so that each start has a compaction to do and no room for it.
  const tokens = [];
  for (let count = 0; count < 30; count++) tokens.push(await plan(home, `Chat ${count}`));
  for (const token of tokens) await deliverTo(home, token, 'walrus '.repeat(1000));

  let starts = 0;
  for (; starts < 10; starts++) {
    disk.fill();
    await killAndWait(home.hub);
    await home.startHub();
  }
  const histories = await Promise.all(tokens.map((token) => home.messages(token)));
  const kept = histories.filter((messages) => messages.some(({ text }) => text.includes('walrus'))).length;
  console.log(JSON.stringify({ starts, kept }));
} finally {
  await home.dispose();
}
