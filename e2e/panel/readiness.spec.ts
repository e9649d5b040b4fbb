import { expect, test } from './fixtures.ts';

test('Before you leave names what would stop a chat, as "pchat status" does, and its buttons mend that', async ({
  hub,
  panel,
  page,
}) => {
  const { token } = await hub.agent('Orders');
  await hub.post('/api/settings', { keepAwake: false });
  await hub.post('/api/session/budget', { token, maxMinutes: 30 });
  const { stdout } = await hub.run(['status']);
  for (const command of ['install claude', 'config keepAwake=on', `config ${token} maxMinutes=`])
    expect(stdout).toContain(`pchat ${command}`);

  await panel.open();
  await panel.click('Before you leave');
  await expect(page.getByRole('region', { name: 'Every chat' })).toContainText(
    'nobody away from this machine is told',
  );
  const chat = page.getByRole('region', { name: 'Orders' });
  const mend = async (name) => {
    const row = chat.locator('.steady', { has: page.getByRole('button', { name }) });
    await expect(row).toHaveAttribute('data-steady', 'true');
    await row.getByRole('button').click();
    return row;
  };
  await expect(chat).toContainText('3 risks');
  await expect(await mend('Turn it on')).toHaveCount(0);
  await expect(await mend('Raise it')).toHaveCount(0);
  await mend('Set up');
  await panel.click('Apply');
  await expect(chat).toContainText(/1 risk.*Restart Claude Code/);
  expect(await hub.session(token)).toMatchObject({ sessionAutoContinue: true });
});
