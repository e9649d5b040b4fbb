import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { ask, COMMAND } from '../support/asking.ts';
import { cannotStandIn, useApp } from './app.testing.ts';

describe.skipIf(cannotStandIn)('a request', () => {
  const launch = useApp();

  test('is answered from the tray or its notification, and allowed there only if it shows whole', async () => {
    const app = await launch({ platform: 'darwin' }).ready();
    const { home, person } = app;
    const composerId = randomUUID();
    await (await home.connect({ client: 'claude-code' })).select('Orders', { composerId });
    const notified = () => app.sees(({ notifications }) => notifications.at(-1));
    const buttons = (...texts) => texts.map((text) => ({ text }));

    const first = await ask(home, composerId, { ...COMMAND, detail: 'make && ls', always: 'Bash(make:*)' });
    await notified().toMatchObject({ body: 'Bash: make && ls', actions: buttons('Allow', 'Deny') });
    await app.sees(({ tray }) => tray.title).toBe('1');
    await app.seesItem(first.id).toMatchObject({ label: 'Bash: make &&&& ls' });
    await app.seesItem(`${first.id}/always`).toMatchObject({ label: 'Always allow Bash(make:*)' });
    await app.click(`${first.id}/always`);
    expect(await first.decision).toEqual({ decision: 'always' });
    await notified().toMatchObject({ isClosed: true });

    const second = await ask(home, composerId, { ...COMMAND, detail: 'npm test' });
    await notified().toMatchObject({ body: 'Bash: npm test', isClosed: false });
    await person.pressInNotification('Allow');
    expect(await second.decision).toEqual({ decision: 'allow' });

    for (const detail of ['ls\nrm -rf src', `ls${' '.repeat(80)}; rm -rf src`]) {
      const long = await ask(home, composerId, { ...COMMAND, detail, always: 'Bash(ls:*)' });
      await notified().toMatchObject({ actions: buttons('Deny'), isClosed: false });
      await app
        .seesItem(long.id)
        .toMatchObject({ submenu: [{}, { label: 'Deny' }, { label: 'Show in full…' }] });
      await person.pressInNotification('Deny');
      expect(await long.decision).toMatchObject({ decision: 'deny' });
      await notified().toMatchObject({ isClosed: true });
    }
    await app.sees(({ tray, notifications }) => [tray.title, notifications.length]).toEqual(['', 4]);
  });
});
