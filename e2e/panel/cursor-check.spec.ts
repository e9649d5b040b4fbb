import { join } from 'node:path';
import { installedPorts } from '../clients/cursor/installed.ts';
import { CursorStandIn } from '../clients/cursor/stand-in.ts';
import { withClock } from '../retention/fixture/packing.ts';
import { expect, test } from './fixtures.ts';

test('the guided check ticks each step as Cursor does it, and its report holds nothing private', async ({
  hub,
  panel,
  page,
}) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const later = JSON.stringify(join(hub.root, 'later'));
  await hub.killHub();
  await hub.startHub(
    withClock(`now() + (process.getBuiltinModule('fs').existsSync(${later}) ? 300_000 : 0)`),
  );
  await hub.run(['install', 'cursor']);
  const cursor = new CursorStandIn(await installedPorts(hub), { limitMs: 60_000, serial: false });
  const card = page.getByRole('region', { name: 'Try it with your Cursor' });
  const ticks = card.getByRole('img', { name: 'Done' });
  async function openChat() {
    const tab = cursor.openTab('/code/private-project');
    const token = /ct_\w+/.exec(
      await tab.callTool('select_conversation', { cursorTitle: 'private title' }),
    )[0];
    const wait = (prompt) => tab.callTool('wait_for_user_input', { 'pchat-token': token, prompt });
    /** Reports, and goes on with the person's reply. */
    async function exchange(text) {
      const waiting = wait(`private report before ${text}`);
      await hub.untilWaiting(token);
      await hub.reply(token, `private ${text}`);
      await waiting;
    }
    return { ...tab, token, wait, exchange };
  }

  await panel.open();
  await panel.click('Start the check');
  await (await hub.agent('Another client')).call('select_conversation', { cursorTitle: 'Not Cursor' });
  await expect(card.getByRole('listitem')).toHaveCount(6);
  await expect(ticks).toHaveCount(0);

  const [first, second] = await Promise.all([openChat(), openChat()]);
  for (const text of ['one', 'two']) await first.exchange(text);
  await expect(ticks).toHaveCount(2);
  for (const text of ['one', 'two']) await second.exchange(text);
  await expect(ticks).toHaveCount(3);

  await first.endTurn();
  await expect(ticks).toHaveCount(3);
  await first.exchange('three');
  await expect(ticks).toHaveCount(4);

  // After three call-backs the turn is let end, and its stop hook stays open.
  for (let tries = 0; tries < 3; tries++) await second.endTurn();
  const woken = second.endTurn();
  await hub.until(second.token, ({ waking }) => waking === 'wakes');
  hub.makeFolder('later');
  await hub.reply(second.token, 'private wake');
  await woken;
  await second.wait('');
  await expect(ticks).toHaveCount(4);
  await second.exchange('four');
  await expect(ticks).toHaveCount(5);

  await first.endTurn('aborted');
  await expect(ticks).toHaveCount(6);
  await panel.click('Copy the report');
  const report = await page.evaluate(() => navigator.clipboard.readText());
  expect(report.match(/^- \[x\]/gm)).toHaveLength(6);
  expect(report).toContain('stop/aborted 1');
  expect(report).not.toMatch(new RegExp(`private|ct_|${hub.key}|${first.id}`));

  await panel.click('Close the check');
  await expect(card.getByRole('listitem')).toHaveCount(0);
});
