import { randomUUID } from 'node:crypto';
import { ask, COMMAND } from '../support/asking.ts';
import { expect, test } from './fixtures.ts';

const QUESTIONS = [
  { question: 'Which database?', options: [{ label: 'Postgres' }, { label: 'SQLite' }] },
  { question: 'Which checks?', multiple: true, options: [{ label: 'Lint' }, { label: 'Types' }] },
];

async function chatOf(hub, title) {
  const composerId = randomUUID();
  await hub.agent(title, { composerId });
  return (asked, origin) => ask(hub, composerId, asked, origin);
}

const steady = (card) => expect(card.locator('..')).toHaveAttribute('data-steady', 'true');

test('a chat shows the whole command, the diff and the plan, and each answer reaches the client', async ({
  hub,
  panel,
  page,
}) => {
  const asks = await chatOf(hub, 'Checkout');
  await panel.open();
  const card = panel.status.getByRole('article');
  const answer = async (name) => {
    await steady(card);
    await panel.click(name);
    await expect(card).toHaveCount(0);
  };

  const command = await asks({
    ...COMMAND,
    detail: 'npm test\necho <b>\u202edone',
    always: 'Bash(npm test:*)',
  });
  await expect(card.locator('pre')).toHaveText('npm test\necho <b>\\u202edone');
  await expect(card).toContainText('“Always” adds the rule Bash(npm test:*)');
  await answer('Always');
  expect(await command.decision).toEqual({ decision: 'always' });

  const edit = await asks({
    ...COMMAND,
    tool: 'Edit',
    format: 'diff',
    detail: '--- a\n+++ a\n@@ -1 +1 @@\n--- old\n+new\n',
  });
  await expect(card.locator('[data-line=removed]')).toHaveText('--- old');
  await card.getByLabel('Reason to deny').fill('Keep the comment');
  await answer('Deny');
  expect(await edit.decision).toEqual({ decision: 'deny', text: 'Keep the comment' });
  await expect(panel.toast).toContainText('Deny sent');

  const plan = await asks({
    kind: 'plan',
    tool: 'ExitPlanMode',
    format: 'markdown',
    detail: '# Steps\n1. Fix',
  });
  await expect(card.getByRole('heading')).toHaveText('Steps');
  await answer('Approve');
  expect(await plan.decision).toEqual({ decision: 'allow' });

  const cut = await asks({ ...COMMAND, detail: 'cat <<EOF', cut: true }, { workspace: '/code/shop' });
  await expect(card).toContainText('can only be allowed in the Claude Code window of shop');
  await expect(card.getByRole('button')).toHaveText(['Deny']);
  cut.leave();
  await expect(card).toHaveCount(0);

  await asks({ ...COMMAND, detail: 'make', canAnswer: false }, { client: 'gemini' });
  await expect(card).toContainText('can only be answered in Gemini CLI');
  await expect(card.getByRole('button')).toHaveCount(0);
  await page.getByText('Needs me 1').click();
  await expect(page.getByRole('navigation', { name: 'Chats' }).getByRole('article')).toContainText('make');
});

test('all requests are worked through by keyboard, and a card that has just moved takes no key or click', async ({
  hub,
  panel,
  page,
}) => {
  const [first, second] = [await chatOf(hub, 'First'), await chatOf(hub, 'Second')];
  const tests = await first({ ...COMMAND, detail: 'npm test' });
  const remove = await second({ ...COMMAND, detail: 'rm -rf build' });
  const question = await first({
    kind: 'question',
    tool: 'Ask',
    format: 'json',
    detail: '',
    questions: QUESTIONS,
  });
  await panel.open();
  await expect(page.getByRole('button', { name: '3 requests' })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+i');
  const cards = page.getByRole('article');
  const focused = page.locator('.request:focus');
  await expect(focused).toContainText('npm test');
  await page.keyboard.press('j');
  await expect(focused).toContainText('rm -rf build');
  await page.keyboard.press('k');
  await steady(focused);

  // The page's timers go on, but no time passes for it.
  await page.evaluate(() => {
    const now = performance.now();
    performance.now = () => now;
  });
  await page.keyboard.press('a');
  expect(await tests.decision).toEqual({ decision: 'allow' });
  await expect(focused).toContainText('rm -rf build');
  await page.keyboard.press('a');
  await cards.first().getByRole('button', { name: 'Allow' }).click();
  await page.evaluate(() => delete performance.now);

  await steady(cards.first());
  await page.keyboard.press('r');
  await page.keyboard.type('a bad idea');
  await page.keyboard.press('Enter');
  expect(await remove.decision).toEqual({ decision: 'deny', text: 'a bad idea' });

  await expect(focused).toContainText('Which database?');
  await steady(focused);
  for (const key of ['1', '2', '3', '4']) await page.keyboard.press(key);
  await cards.getByLabel('Which checks? Or type').fill('Audit');
  await page.keyboard.press('Enter');
  expect((await question.decision).answers).toEqual([['SQLite'], ['Lint', 'Types', 'Audit']]);
  await expect(page.getByText('No client is asking')).toBeVisible();
});
