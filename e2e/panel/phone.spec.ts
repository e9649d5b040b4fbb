import { Feishu } from '../channels/feishu.ts';
import { Telegram } from '../channels/telegram.ts';
import { expect, test } from './fixtures.ts';

test('a bot is added, paired, tested, quietened and removed, and its problem shows', async ({
  hub,
  panel,
  page,
}) => {
  const phone = await new Telegram().start();
  // The form has no field for another address. The proxy keeps a request that lacked one on this machine.
  await hub.post('/api/settings', { proxy: phone.url });
  await page.route('**/api/channels', (route) => {
    const given = route.request().postDataJSON();
    return route.continue(given ? { postData: { ...given, apiUrl: phone.url } } : {});
  });
  const dialog = page.getByRole('dialog');
  const bots = page.getByRole('region', { name: 'Answer in a chat app' });
  await panel.open('page=phone');
  await expect(bots).toContainText('passes through the service');

  await panel.click('Add a bot');
  await expect(dialog).toContainText('/newbot');
  await page.getByLabel("The bot's token").fill('1:wrong');
  await dialog.getByRole('button', { name: 'Connect' }).click();
  await expect(dialog.getByRole('alert')).toContainText("Telegram refuses the bot's token");
  await page.getByLabel("The bot's token").fill(phone.token);
  await dialog.getByRole('button', { name: 'Connect' }).click();

  const link = await dialog.getByRole('link', { name: 'QR code' }).getAttribute('href');
  const code = await dialog.locator('code').textContent();
  expect(link).toBe(`https://t.me/pchat_test_bot?start=${code}`);
  phone.say(`/start ${code}`);
  await expect(dialog).toContainText('The bot obeys only you');
  await panel.click('Close');
  await panel.click('Send a test');
  await phone.until('The channel works');

  await panel.click('What to send to @pchat_test_bot');
  await page.getByLabel('Send after').fill('2m');
  await page.getByRole('switch', { name: 'Done' }).click();
  await page.getByRole('switch', { name: 'Quiet hours' }).click();
  await page.getByLabel('Until').fill('06:30');
  await page.getByRole('group', { name: 'Send even then' }).getByRole('switch', { name: 'Blocked' }).click();
  await panel.click('Save');
  await expect(bots).toContainText('after 2 min · quiet 23:00–06:30');
  const [channel] = (await hub.get('/api/channels')).channels;
  expect(channel.quiet.except).toEqual(['blocked']);
  expect(channel.kinds).not.toContain('done');

  phone.token = '1:revoked';
  phone.endPoll();
  await expect(bots).toContainText('has been revoked');
  await panel.click('Remove @pchat_test_bot');
  await panel.click('Remove');
  await expect(bots).toContainText('No bot yet');
  phone.close();
});

test('an unpaired bot gets a new code, an alert goes only once confirmed, and the proxy is set', async ({
  hub,
  panel,
  page,
}) => {
  const phone = await new Feishu().start();
  const dialog = page.getByRole('dialog');
  await hub.post('/api/channels', phone.fields);
  await panel.open('page=phone');
  await panel.click('Pair');
  await expect(dialog).toContainText('card.action.trigger');
  phone.say(await dialog.locator('code').textContent());
  await expect(dialog).toContainText('The bot obeys only you');
  await panel.click('Close');

  await panel.click('Add an alert');
  await page.getByLabel('URL').fill(`${hub.url}/nowhere`);
  await panel.click('Save');
  await page.getByRole('button', { name: 'Remove 127.0.0.1' }).click();
  await expect(dialog).toContainText('Its address and its secret');
  await panel.click('Remove');
  await expect.poll(async () => (await hub.get('/api/alerts')).channels).toEqual([]);

  await page.getByRole('radio', { name: 'Custom' }).click();
  await dialog.getByLabel('Address').fill('7890');
  await panel.click('Save');
  await expect(dialog.getByRole('alert')).toContainText('an address such as');
  await dialog.getByLabel('Address').fill(phone.url);
  await panel.click('Save');
  await expect(page.getByRole('region', { name: 'Proxy' })).toContainText(phone.url);
  await page.getByRole('radio', { name: 'None' }).click();
  await expect(page.getByRole('radio', { name: 'None' })).toBeChecked();
  phone.close();
});
