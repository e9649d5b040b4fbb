import { describe, expect, test } from 'vitest';
import { cannotStandIn, useApp } from './app.testing.ts';

describe.skipIf(cannotStandIn)('the window', () => {
  const launch = useApp();

  test('is frosted, has a Dock icon only while open, closes to the tray, and comes back where it was', async () => {
    const app = await launch({ platform: 'darwin', args: [] }).ready();
    const { home, person } = app;
    const { windows, dock, menuBar } = await person.look();
    expect(windows).toMatchObject([
      {
        url: expect.stringMatching(`^${home.address.url}/#ticket=\\w+&shell=vibrancy$`),
        vibrancy: 'under-window',
      },
    ]);
    expect(dock).toBe('regular');
    expect(menuBar).toContainEqual({ role: 'editMenu' });

    const bounds = { x: 300, y: 200, width: 900, height: 700 };
    await person.moveWindow(bounds);
    await person.closeWindow();
    expect(await person.look()).toMatchObject({ windows: [], dock: 'accessory' });
    await person.pressShortcut();
    expect((await person.look()).windows).toMatchObject([bounds]);
    await person.pressShortcut();
    expect((await person.look()).windows).toEqual([]);

    await app.click('open');
    await person.moveWindow({ x: 50 });
    await app.quit();
    const again = await launch({ home, args: [] }).ready();
    expect((await again.person.look()).windows).toMatchObject([
      { ...bounds, x: 50, url: expect.stringMatching(/#ticket=\w+&shell=app$/) },
    ]);
  });

  test('stays on the panel, hands only harmless links to the system, and is steered without a reload', async () => {
    const app = await launch({ args: [] }).ready();
    const { home, person } = app;
    const links = ['https://example.com/', 'file:///tmp/notes.txt', `${home.address.url}/icon.svg`];
    for (const link of links) expect(await person.mayFollow(link, '_self')).toBe(false);
    expect(await person.mayFollow('https://example.org/', '_blank')).toBe(false);
    expect(await person.mayFollow(`${home.address.url}/`, '_self')).toBe(true);
    expect([await person.mayUse('media'), await person.mayUse('clipboard-sanitized-write')]).toEqual([
      false,
      true,
    ]);

    await app.click('install/cursor');
    expect(await person.look()).toMatchObject({
      openedOutside: [links[0], links[2], 'https://example.org/'],
      windows: [
        {
          sent: [['pchat:go-to', 'page=connect&card=checklist']],
          webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false },
        },
      ],
    });
  });
});
