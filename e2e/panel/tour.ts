import { stageRequests } from './request-scene.ts';
import { stageChanges, stageScene } from './scene.ts';

/** Walks through every screen, in either language, and yields its name while it shows. */
export async function* tour(page, hub, language) {
  const shown = (selector) => page.locator(selector).first().waitFor();
  const go = (hash) => page.goto(`${hub.url}/#key=${hub.key}&${hash}`);
  await hub.post('/api/settings', { language });

  await page.goto(hub.url);
  await shown('.splash form');
  yield 'sign-in';
  await go('page=connect');
  await shown('.checklist');
  yield 'connect';
  await page.locator('.card .row button').first().click();
  await shown('.file-change');
  yield 'install-preview';
  await page.locator('dialog [type=submit]').click();
  await page.locator('.card .spread button:enabled:has(.lucide-plus)').first().click();
  await shown('.folders button');
  yield 'folder-picker';
  await page.keyboard.press('Escape');
  await page.locator('button:has(.lucide-stethoscope)').click();
  await page.locator('ul.checklist').scrollIntoViewIfNeeded();
  yield 'doctor';
  await go('page=chats');
  await shown('.empty');
  yield 'no-chats';

  const tokens = await stageScene(hub, language);
  for (const [state, token] of Object.entries(tokens)) {
    await go(`session=${token}`);
    await page.getByText(token).first().waitFor();
    await shown('.timeline > :not(.spinner)');
    yield state;
  }
  await go(`session=${tokens.auto}`);
  await page.locator('#reply').fill('/');
  await shown('.slash-menu');
  yield 'templates';
  await page.locator('#reply').fill('');

  await page.locator('.top-actions [aria-haspopup]').click();
  await shown('[role=menu]');
  yield 'menu';
  await page.getByRole('menuitem').first().click();
  await shown('dialog');
  yield 'new-plan';
  await page.keyboard.press('Escape');

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('spec');
  await shown('mark');
  yield 'search';
  await page.getByRole('searchbox').fill('');
  await go('page=settings');
  await shown('.card');
  yield 'settings';

  await go(`session=${await stageRequests(hub, language)}`);
  await shown('.request');
  yield 'request';
  await go('page=requests');
  await shown('.request .diff');
  yield 'requests';
  await go('page=readiness');
  await shown('.card .row');
  yield 'before-you-leave';

  await go('page=phone');
  await shown('[name=origin]');
  yield 'phone';

  await stageChanges(hub, language);
  await go('page=report');
  await shown('.outcome .round-changes');
  yield 'report';
  await page.locator('.outcome .round-changes').click();
  await page.locator('.diff-gutter-insert button').nth(2).click();
  await shown('.line-comment');
  yield 'changes';
  await page.keyboard.press('ControlOrMeta+k');
  await page.locator('.new-task').click();
  await page.locator('dialog textarea').first().fill('npm audit fix\nnpm run lint -- --fix');
  await shown('.task-split');
  yield 'new-task';
  await page.keyboard.press('Escape');

  await go(`session=${tokens.auto}`);
  await shown('.bubble');
  await hub.killHub();
  await page.locator('#reply').fill('npm test');
  await page.locator('.composer .primary').click();
  await shown('.banners .callout');
  yield 'offline';
}
