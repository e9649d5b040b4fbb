import { describe, expect, test } from 'vitest';
import { bodyOf } from '../support/agent.ts';
import { killAndWait } from '../support/home.ts';
import { cannotStandIn, useApp } from './app.testing.ts';

describe.skipIf(cannotStandIn)('notifications', () => {
  const launch = useApp();

  async function appWithSession() {
    const app = await launch({ platform: 'darwin' }).ready();
    const agent = await app.home.connect();
    return { app, home: app.home, person: app.person, agent, token: await agent.select('Orders') };
  }

  test('tell once of a question, done, blocked and OFF, and a reply reaches the agent', async () => {
    const { app, person, agent, token } = await appWithSession();
    for (const [status, title] of Object.entries({
      question: 'Question',
      done: 'Done',
      blocked: 'Blocked',
    })) {
      const waiting = agent.wait(token, { prompt: `It is ${status}`, status });
      await app
        .sees(({ notifications }) => notifications.at(-1))
        .toMatchObject({ title: `${title} · Orders`, body: `It is ${status}`, hasReply: true });
      await app.sees(({ tray }) => tray).toMatchObject({ image: 'needs-youTemplate', title: '1' });
      await app.click(`${token}/every-540000`);
      await person.replyToNotification(`好的 ${status}`);
      expect(bodyOf(await waiting)).toMatch(new RegExp(`好的 ${status}$`));
    }

    await killAndWait(agent.child);
    await app
      .sees(({ notifications }) => notifications.at(-1))
      .toMatchObject({ title: 'OFF · Orders', hasReply: false });
    expect((await person.look()).tray.title).toBe('1');
    await person.clickNotification();
    await app.sees(({ tray }) => tray).toMatchObject({ image: 'idleTemplate', title: '' });
    const { notifications, windows } = await person.look();
    expect(notifications.map(({ isClosed }) => isClosed)).toEqual([true, true, true, false]);
    expect(windows[0].url).toMatch(new RegExp(`#ticket=\\w+&shell=vibrancy&session=${token}$`));
  });

  test('that the system refuses leave a notice', async () => {
    const { home } = await launch({ platform: 'darwin', refusesNotifications: true }).ready();
    const agent = await home.connect();
    agent.wait(await agent.select(), { prompt: 'Which?', status: 'question' });
    await expect
      .poll(async () => (await home.get('/api/state')).notices)
      .toMatchObject([{ text: expect.stringMatching(/not allowed.*system’s settings/) }]);
  });

  test('leave the telling to the count while turned off, and keep a refused reply on the clipboard', async () => {
    const { app, home, person, agent, token } = await appWithSession();
    await home.post('/api/settings', { notifications: false });
    agent.wait(await agent.select('Quiet'), { prompt: 'Unannounced?', status: 'question' });
    await app.sees(({ tray }) => tray.toolTip).toBe('Persistent Chat · 1 waiting for you');
    expect((await person.look()).notifications).toEqual([]);

    await home.post('/api/settings', { notifications: true });
    agent.call('ask_user_question', { 'pchat-token': token, question: 'Which?', options: ['A', 'B'] });
    await app.sees(({ notifications }) => notifications).toMatchObject([{ body: 'Which? A / B' }]);
    await home.post('/api/session/end', { token });
    await person.replyToNotification('A long answer');
    await app
      .sees((seen) => seen)
      .toMatchObject({ clipboard: 'A long answer', dialogs: [{ detail: 'This chat has ended.' }] });
  });
});
