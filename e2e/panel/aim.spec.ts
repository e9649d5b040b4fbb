// An action lands on what the person aimed it at, and on nothing else.
import { expect, test } from './fixtures.ts';

/** As a hand does it: the page has time to change between the two clicks. */
async function doubleClick(button) {
  const { mouse } = button.page();
  await button.click();
  await button.page().waitForTimeout(150);
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

/** The paths that the page has posted to since the last look, but for those that are no action. */
function watchActions(page) {
  const paths = [];
  page.on('request', (request) => request.method() === 'POST' && paths.push(new URL(request.url()).pathname));
  return () => paths.splice(0).filter((path) => !/presence|typing|tickets/.test(path));
}

test('a double click acts once, whatever comes under the pointer', async ({ hub, panel, page }) => {
  const agent = await hub.agent('Checkout');
  const { token } = agent;
  for (const text of ['one', 'two', 'three']) await hub.reply(token, text);
  await panel.open();
  const actions = watchActions(page);
  const once = async (name, path, within = page) => {
    await doubleClick(within.getByRole('button', { name, exact: true }));
    expect.soft(actions(), name).toEqual([path]);
  };
  const message = (hasText) => panel.mine.filter({ hasText });

  await once('Move up', '/api/queue/reorder', message('three'));
  await expect.soft(panel.mine).toContainText(['one', 'three', 'two']);
  await once('Withdraw', '/api/queue/withdraw', message('two'));
  await once('Pause', '/api/session/pause');
  await once('Resume', '/api/session/pause');
  await once('Pause all', '/api/session/pause');
  await once('Resume all', '/api/session/pause');
  await doubleClick(page.getByRole('switch', { name: 'Autocontinue' }));
  expect.soft(actions()).toEqual(['/api/session/config']);

  await hub.post('/api/session/config', { token, autoContinueDelayMs: 600_000 });
  for (const text of ['one', 'three']) expect(await agent.report(`Before ${text}`)).toContain(text);
  const continued = agent.report('Ready');
  await once('Continue now', '/api/continue');
  await continued;
  await once('Keep building', '/api/continue');

  await panel.menu('Chat actions', 'Rename');
  let release;
  const pressedTwice = new Promise((resolve) => {
    release = resolve;
  });
  await page.route('**/api/session/rename', (route) => pressedTwice.then(() => route.continue()));
  for (const _ of [1, 2]) await page.getByLabel('Title').press('Enter');
  release();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect.soft(actions()).toEqual(['/api/session/rename']);

  const event = { hook_event_name: 'UserPromptSubmit', session_id: crypto.randomUUID(), prompt: 'Fix login' };
  await hub.run(['hook', 'claude'], { input: JSON.stringify({ ...event, cwd: hub.root }) });
  await panel.click('Connect');
  await doubleClick(page.getByRole('button', { name: 'Adopt' }));
  await expect(panel.title).toHaveText('Fix login');
  expect(actions().filter((path) => path.includes('adopt'))).toHaveLength(1);
});

test('a question is answered only where it shows, also past a queue, and the focus stays near', async ({
  hub,
  panel,
  page,
}) => {
  const agent = await hub.agent('Checkout');
  await hub.converse(agent, 1, () => `The needle is here${'\n\nand more'.repeat(40)}`);
  await hub.converse(agent, 1);
  for (const text of ['one', 'two', 'three']) await hub.reply(agent.token, text);
  await panel.open();
  const focused = page.locator('.chat :focus');
  await panel.mine.last().getByRole('button', { name: 'Withdraw' }).press('Enter');
  await expect(panel.mine.filter({ hasText: 'three' })).toContainText('Withdrawn');
  await expect.soft(focused).toHaveCount(1);

  await page.locator('#search').fill('needle');
  await page.getByRole('button', { name: /The needle is here/ }).click();
  await expect(page.locator('.excerpt')).toBeVisible();
  const answer = agent.call('ask_user_question', {
    question: 'Force-push to **main**?',
    options: ['Yes', 'No'],
  });
  await expect(panel.status).toContainText('The agent is asking you');
  const no = page.getByRole('button', { name: 'No', exact: true });
  await expect.soft(no).toBeHidden();
  await panel.send('About the needle');
  await expect(panel.log).toContainText('Force-push to main?');
  await expect(panel.mine.last()).toContainText(/About the needle.*Queued/);

  await page.getByRole('button', { name: /The needle is here/ }).click();
  await panel.click('Show the question');
  await expect(panel.log).toContainText('Force-push to main?');
  await expect(panel.status).toContainText('Force-push to main?');
  await no.press('Enter');
  expect(await answer).toMatch(/\n\nNo$/);
  await expect(no).toBeHidden();
  await expect(focused).toHaveCount(1);

  await expect(panel.mine.last()).toBeInViewport();
  await panel.log.evaluate((log) => log.scrollTo(0, 0));
  await expect(page.locator('.to-latest')).toBeVisible();
  agent.call('ask_user_question', { question: 'Drop the table?', options: ['Yes', 'No'] }).catch(() => {});
  await panel.click('Show the question');
  await expect(panel.log.getByText('Drop the table?')).toBeInViewport();
  await expect(no).toBeEnabled();

  await panel.click('Settings');
  const number = page.getByRole('spinbutton').first();
  await number.fill('7');
  await Promise.all([page.waitForResponse('**/api/settings'), number.press('Enter')]);
  await expect(number).toBeFocused();
});

/** A chat with "one" and "two" queued. `startEdit` types into one of them, and then has the agent come to wait. */
async function twoQueued({ hub, panel, page }) {
  const agent = await hub.agent('Checkout');
  for (const text of ['one', 'two']) await hub.reply(agent.token, text);
  await panel.open();
  const act = (hasText, name) => panel.mine.filter({ hasText }).getByRole('button', { name }).click();
  async function startEdit(hasText, text) {
    await Promise.all([page.waitForResponse('**/api/queue/hold'), act(hasText, 'Edit')]);
    await page.getByRole('dialog').getByRole('textbox').fill(text);
    const answer = agent.report(`Before ${hasText}`);
    await hub.untilWaiting(agent.token);
    return { answer };
  }
  return { act, startEdit };
}

test('a queued message is held while it is edited, can steer, and ends the chat as the stop phrase', async ({
  hub,
  panel,
  page,
}) => {
  const { act, startEdit } = await twoQueued({ hub, panel, page });
  const edit = async (hasText, text) => {
    const { answer } = await startEdit(hasText, text);
    await panel.click('Save');
    return answer;
  };
  await act('two', 'Steer');
  await expect(panel.mine).toContainText([/two.*Steering/, 'one']);
  expect(await edit('two', 'two, edited')).toMatch(/\ntwo, edited$/);
  expect(await edit('one', 'End persistent chat')).toMatch(/^\[ENDED\]/);
  await expect(panel.mine).toContainText(['two, edited', 'End persistent chat']);
});

test('the hold on an edited message ends with Cancel, or when the person has walked away', async ({
  hub,
  panel,
  page,
}) => {
  await page.clock.install();
  const { startEdit } = await twoQueued({ hub, panel, page });
  const dialog = page.getByRole('dialog');
  // A hold also runs out by itself, which would hide a page that never lets go.
  const release = () =>
    page.waitForRequest((request) => request.url().endsWith('/hold') && !request.postDataJSON().held);

  const first = await startEdit('one', 'Half an edit');
  await Promise.all([release(), panel.click('Cancel')]);
  expect(await first.answer).toMatch(/\none$/);

  const second = await startEdit('two', 'Half an edit');
  await Promise.all([release(), page.clock.fastForward('11:00')]);
  expect(await second.answer).toMatch(/\ntwo$/);
  await panel.click('Save');
  await expect(dialog.getByRole('alert')).toHaveText(
    'That message is not in the queue; it may have been sent already.',
  );
  await expect(dialog.getByRole('textbox')).toHaveValue('Half an edit');
});

test('a photo that is still being scaled goes with its text', async ({ hub, panel, page }) => {
  const agent = await hub.agent('Checkout');
  await panel.open();
  await panel.reply.fill('See the photo');
  await panel.reply.evaluate(async (box) => {
    const canvas = new OffscreenCanvas(4000, 3000);
    canvas.getContext('2d').fillRect(0, 0, 2000, 3000);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], 'photo.png', { type: 'image/png' }));
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    await Promise.resolve();
    box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
  });
  expect((await agent.reportForContent('Ready')).map(({ type }) => type)).toContain('image');
  await expect(page.locator('.draft-images')).toBeHidden();
});

test('keys go only to a terminal that the person chose', async ({ hub, panel, page }) => {
  test.skip(process.platform === 'win32', 'It types into sh.');
  Object.assign(hub.env, { PCHAT_TERMINAL_BACKEND: 'pty', SHELL: '/bin/sh' });
  await hub.restartHub();
  await hub.post('/api/terminals/create', { name: 'alpha', shell: 'sh' });
  const typedIn = new Set();
  page.on('request', (request) => {
    const { name, data } = (request.url().includes('/terminals/') && request.postDataJSON()) || {};
    if (data) typedIn.add(name);
  });
  await panel.open('page=terminals');
  const [alpha, beta] = ['alpha', 'beta'].map((name) => page.getByLabel(`Input for ${name}`));
  await expect(alpha).toBeAttached();
  await expect.soft(alpha).not.toBeFocused();

  await panel.click('New terminal');
  await page.getByLabel('Name').fill('beta');
  await page.getByLabel('Folder').fill('~');
  await page.getByLabel('Shell').fill('sh');
  await page.keyboard.press('Enter');
  await page.waitForFunction(() => !document.querySelector('dialog'));
  await page.keyboard.type('V=42; echo in-beta-$V\n');
  await expect(page.locator('.xterm-rows')).toContainText('in-beta-42');

  await page.reload();
  await expect(beta).toBeFocused();
  await page.keyboard.type('exit\n');
  await expect(alpha).toBeAttached();
  await page.keyboard.type('ls\n');
  expect([...typedIn]).toEqual(['beta']);
  await page.getByRole('button', { name: /^alpha/ }).click();
  await expect(alpha).toBeFocused();
});
