import { randomUUID } from 'node:crypto';
import { expect, test } from './fixtures.ts';

test.beforeEach(async ({ hub, panel, page }) => {
  await hub.agent('Open');
  await page.addInitScript(recordAlerts);
  await page.addInitScript(letStreamBeHeld);
  await panel.open();
  // A page may only make a sound once it has been touched.
  await panel.reply.click();
});

function recordAlerts() {
  window.alerts = [];
  window.Notification = class {
    constructor(title, { body }) {
      alerts.push(`${title}: ${body}`);
    }
  };
  Notification.permission = 'granted';
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (at) {
    if (alerts.at(-1) !== 'sound') alerts.push('sound');
    start.call(this, at);
  };
}

/** With `holdUntil` set, the panel gets everything up to that text in one piece, as a busy page does. */
function letStreamBeHeld() {
  const { fetch } = window;
  window.fetch = async (...request) => {
    const response = await fetch(...request);
    if (!response.headers.get('content-type')?.startsWith('text/event-stream')) return response;
    let held = '';
    const holding = new TransformStream({
      transform(text, stream) {
        held += text;
        if (window.holdUntil && !(held.includes(holdUntil) && held.endsWith('\n\n'))) return;
        stream.enqueue(new TextEncoder().encode(held));
        held = '';
        window.holdUntil = undefined;
      },
    });
    return new Response(response.body.pipeThrough(new TextDecoderStream()).pipeThrough(holding), response);
  };
}

const takeAlerts = (page) => page.evaluate(() => alerts.splice(0));

async function finish({ hub, panel }, title) {
  const agent = await hub.agent(title);
  agent.report('All **green**', { status: 'done' });
  await expect(panel.row(title)).toContainText('Done');
  return agent;
}

test('another chat calls with a sound and a notification, as the settings and the shell allow', async ({
  hub,
  panel,
  page,
}) => {
  const alertsOf = (title) => finish({ hub, panel }, title).then(() => takeAlerts(page));
  await hub.post('/api/settings', { sound: false, notifications: false });
  expect(await alertsOf('Muted')).toEqual([]);
  await hub.post('/api/settings', { sound: true, notifications: true });
  expect(await alertsOf('Heard')).toEqual(['sound', 'Heard: Done · All green']);

  await panel.open('shell=app');
  await page.reload();
  await panel.reply.click();
  await page.evaluate(() => Object.assign(document, { hasFocus: () => false }));
  expect(await alertsOf('Left to the app')).toEqual([]);
  await page.evaluate(() => delete document.hasFocus);
  expect(await alertsOf('In the app')).toEqual(['sound']);
});

test('a chat calls even if it is done by the time the panel first hears of it', async ({
  hub,
  panel,
  page,
}) => {
  await page.evaluate(() => Object.assign(window, { holdUntil: 'All **green**' }));
  await finish({ hub, panel }, 'Quick');
  expect(await takeAlerts(page)).toEqual(['sound', 'Quick: Done · All green']);
});

test('a chat calls even if its agent has finished and left by then', async ({ hub, panel, page }) => {
  await page.evaluate(() => Object.assign(window, { holdUntil: 'client-left' }));
  const agent = await hub.agent('Gone', { client: 'codex-mcp-client' });
  agent.report('All green', { status: 'done' }).catch(() => {});
  await hub.untilWaiting(agent.token);
  await agent.leave();
  await expect(panel.row('Gone')).toContainText('OFF');
  expect(await takeAlerts(page)).toEqual(['sound', 'Gone: Done · All green']);
});

test('a conflict calls once, however often the newcomer tries', async ({ hub, panel, page }) => {
  const agent = await hub.agent('Shared', { composerId: randomUUID() });
  agent.report('Ready');
  await hub.untilWaiting(agent.token);
  const composerId = randomUUID();
  for (const cursorTitle of ['Second tab', 'Second try'])
    await agent.call('select_conversation', { cursorTitle, composerId });
  await panel.row('Shared').click();
  await expect(panel.status).toContainText('Second try');
  expect(await takeAlerts(page)).toEqual(['sound', 'Shared: Blocked · Another chat is using this token']);
});

test('a chat whose agent drops out calls, and counts until the person has looked', async ({ hub, page }) => {
  const agent = await hub.agent('Dropped', { client: 'codex-mcp-client' });
  await agent.leave();
  await expect(page).toHaveTitle('(1) Persistent Chat');
  await expect(page.getByRole('radio', { name: 'Needs me 1' })).toBeVisible();
  expect(await takeAlerts(page)).toEqual(['sound', 'Dropped: OFF · The client has closed.']);
  await page.evaluate(() => dispatchEvent(new Event('blur')));
  await expect(page).toHaveTitle('Persistent Chat');
});

test('a chat whose agent brings it back from the archive does not call again', async ({
  hub,
  panel,
  page,
}) => {
  const { token, leave } = await finish({ hub, panel }, 'Old');
  await leave();
  await hub.until(token, ({ badge }) => badge === 'off');
  await hub.post('/api/session/archive', { tokens: [token], archived: true });
  await page.reload();
  await panel.reply.click();

  await hub.agent('Old', { client: 'codex-mcp-client', 'pchat-token': token });
  await expect(panel.row('Old')).toContainText('Done');
  expect(await takeAlerts(page)).toEqual([]);
});

test('a chat that is restored from the archive does not call again', async ({ hub, panel, page }) => {
  const { token, leave } = await finish({ hub, panel }, 'Old');
  await leave();
  await expect(panel.row('Old')).toContainText('OFF');
  await hub.post('/api/session/archive', { tokens: [token], archived: true });
  await expect(panel.row('Old')).toBeHidden();
  await takeAlerts(page);

  await hub.post('/api/session/archive', { tokens: [token], archived: false });
  await expect(panel.row('Old')).toBeVisible();
  expect(await hub.session(token)).toMatchObject({ attention: { kind: 'done' } });
  expect(await takeAlerts(page)).toEqual([]);
});
