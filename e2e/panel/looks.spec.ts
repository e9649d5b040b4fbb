import AxeBuilder from '@axe-core/playwright';
import { expect, test } from './fixtures.ts';
import { tour } from './tour.ts';

for (const [colorScheme, language] of [
  ['light', 'en'],
  ['dark', 'zh'],
]) {
  test(`axe finds nothing serious on any screen: ${colorScheme}, ${language}`, async ({
    hub,
    panel: { page },
  }) => {
    test.slow();
    // Axe cannot judge contrast over a gradient. With less transparency asked for, the panes are solid.
    const features = [
      { name: 'prefers-color-scheme', value: colorScheme },
      { name: 'prefers-reduced-motion', value: 'reduce' },
      { name: 'prefers-reduced-transparency', value: 'reduce' },
    ];
    await page.goto(hub.url);
    await (await page.context().newCDPSession(page)).send('Emulation.setEmulatedMedia', { features });
    await expect(page.locator('body')).toHaveCSS('background-image', 'none');

    const serious = [];
    for await (const screen of tour(page, hub, language)) {
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .options({ resultTypes: ['violations'] })
        .analyze();
      for (const { id, impact, nodes } of violations) {
        if (impact === 'serious' || impact === 'critical')
          serious.push(`${screen}: ${id} at ${nodes[0].html}`);
      }
    }
    expect(serious).toEqual([]);
  });
}

test('at 380 px every control of every screen is within the window, with room for its label', async ({
  hub,
  panel: { page },
}) => {
  await page.setViewportSize({ width: 380, height: 700 });
  for await (const screen of tour(page, hub, 'en')) {
    const outside = await page
      .locator('button, input, select, textarea, .bubble, .segment')
      .evaluateAll((all) =>
        all
          .filter((each) => {
            const { left, right } = each.getBoundingClientRect();
            const squeezed = each.matches('dialog .button, .segment') && each.scrollWidth > each.clientWidth;
            return left < 0 || right > innerWidth || squeezed;
          })
          .map((each) => each.outerHTML),
      );
    expect(outside, screen).toEqual([]);
  }
});

test('a chat is opened, set and answered by keyboard alone', async ({ hub, panel, page }) => {
  await hub.agent('Alpha');
  const beta = await hub.agent('Beta');
  await panel.open();
  await expect(panel.rows).toHaveCount(2);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabBackTo = async (target) => {
    for (
      let count = 0;
      count < 20 && !(await target.evaluate((each) => each.matches(':focus')));
      count += 1
    ) {
      await press('Shift+Tab');
    }
    await expect(target).toBeFocused();
  };
  await press('ControlOrMeta+k', 'ArrowDown', 'ArrowDown', 'Enter', 'o', 'k', 'Enter');
  expect(await beta.report('Ready')).toMatch(/\nok$/);

  const actions = page.getByRole('button', { name: 'Chat actions' });
  // Until its menu has loaded, Tab passes it by.
  await expect(actions).toBeEnabled();
  await tabBackTo(actions);
  await press('Enter');
  await expect(page.getByRole('menuitem', { name: 'Rename' })).toBeFocused();
  await press('Enter');
  await expect(page.getByLabel('Title')).toBeFocused();
  await press('Escape');
  await expect(actions).toBeFocused();
  await tabBackTo(page.getByRole('radio', { name: 'Review' }));
  await press('ArrowRight');
  await expect(panel.row('Beta')).toContainText('Turbo');
});
