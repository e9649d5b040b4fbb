// What the person has typed is taken as they meant it, and kept for as long as they want it.
import { expect, test } from './fixtures.ts';

test('a rename outlasts the agent’s titles, and a deleted chat leaves nothing in the browser', async ({
  hub,
  panel,
  page,
}) => {
  const agent = await hub.agent('Checkout');
  const { token } = agent;
  await panel.open();
  await panel.menu('Chat actions', 'Rename');
  await page.getByLabel('Title').fill('Mine');
  await page.keyboard.press('Enter');
  await expect(panel.title).toHaveText('Mine');
  await agent.call('select_conversation', { cursorTitle: 'The agent’s' });
  expect.soft((await hub.session(token)).title).toBe('Mine');

  await panel.reply.fill('A secret');
  const picture = { name: 'a.png', mimeType: 'image/png', buffer: await page.screenshot() };
  await page.locator('[type=file]').setInputFiles(picture);
  await expect(page.getByAltText('Image to send')).toBeVisible();
  const comment = { line: { path: 'a.js', number: 1, code: 'a' }, text: 'A secret' };
  await page.evaluate(
    (entry) => localStorage.setItem(...entry),
    [`pchat.comments.${token}`, JSON.stringify({ comment })],
  );
  await hub.post('/api/session/end', { token });
  await expect(panel.row('Mine')).toContainText('Ended');
  await panel.click('Chat actions');
  await page.getByRole('menuitem', { name: /^Delete/ }).click();
  await panel.click('Delete for good');
  await expect(panel.toast).toContainText('Deleted');
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('A secret');
  const countImages = async () => {
    const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
    return result(
      (await result(indexedDB.open('pchat'))).transaction('images').objectStore('images').count(),
    );
  };
  await expect.poll(() => page.evaluate(countImages)).toBe(0);
});

test('templates keep names of their own, and a folder may start with ~', async ({ hub, panel, page }) => {
  await hub.agent('Checkout');
  await panel.open('page=settings');
  const save = async (fields) => {
    for (const [label, value] of Object.entries(fields))
      await page.getByRole('dialog').getByLabel(label).fill(value);
    await panel.click('Save');
    await expect(page.getByRole('dialog')).toBeHidden();
  };
  const card = page.getByRole('region', { name: 'Templates' });
  const add = () => card.getByRole('button', { name: /^Add/ }).click();
  await add();
  await page.getByRole('dialog').getByLabel('Name').fill('/');
  await page.getByRole('dialog').getByLabel('Text').fill('Old');
  await panel.click('Save');
  await expect(panel.toast).toHaveText('Name must not be empty.');
  await save({ Name: '/ship', Text: 'Old' });
  await expect.soft(card.getByText('/ship', { exact: true })).toBeVisible();
  await card.getByRole('button', { name: /^Remove/ }).click();
  await expect(panel.toast).toContainText('Removed /ship');
  await hub.post('/api/settings', { templates: [{ name: 'ship', text: 'New' }] });
  await expect(card).toContainText('New');
  await panel.click('Undo');
  await card.getByRole('button', { name: /^Edit/ }).nth(1).click();
  await save({ Text: 'Old, edited' });
  expect.soft((await hub.get('/api/state')).settings.templates).toEqual([
    { name: 'ship', text: 'New' },
    { name: 'ship-2', text: 'Old, edited' },
  ]);

  await panel.click('Chats');
  await panel.reply.fill('/ship-2');
  for (let held = 0; held < 3; held += 1) await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await expect(panel.reply).toHaveValue('Old, edited');

  await panel.menu('More', 'New chat');
  await page.getByLabel('Title').fill('Plan');
  await page.locator('[name=workspace]').fill('~/code/x');
  await page.keyboard.press('Enter');
  await expect(page.locator('.chat-title small')).toContainText(/ [^~ ]+[\\/]code[\\/]x$/);
});

test('a sign-in link is taken however it was copied, and its failure is named rightly', async ({
  hub,
  page,
}) => {
  const paste = async (text) => {
    await page.getByLabel('Or paste the link').fill(text);
    await page.keyboard.press('Enter');
  };
  const signOut = async () => {
    await page.evaluate(() => localStorage.clear());
    await page.reload();
  };
  const printed = async () => (await hub.run(['open', '--json'])).stdout;
  const alert = page.getByRole('alert');
  await page.goto(hub.url);
  await paste(`${hub.url}/#session=ct_00000000`);
  await expect.soft(alert).toContainText('pchat open');

  const json = await printed();
  await page.route('**/api/tickets/redeem', (route) => route.abort());
  await paste(JSON.parse(json).url);
  await expect.soft(alert).toContainText('not answering');
  await expect.soft(page.getByLabel('Or paste the link')).toHaveValue(JSON.parse(json).url);
  await page.unrouteAll();
  await paste(json);
  await expect(page.getByRole('banner')).toBeVisible();

  await signOut();
  await page.goto(JSON.parse(json).url);
  await expect(alert).toContainText('has been used, or is too old');
  await paste(`"${JSON.parse(await printed()).url}"`);
  await expect(page.getByRole('banner')).toBeVisible();
});
