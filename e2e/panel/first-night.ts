import { randomUUID } from 'node:crypto';
import { Telegram } from '../channels/telegram.ts';
import { ask, COMMAND } from '../support/asking.ts';
import { Project } from '../support/project.ts';
import { FIX, SHOP } from './scene.ts';

/** Does what the manual tells its reader to, with scripted agents, and yields each picture's name while it shows. */
export async function* firstNight(page, hub, language) {
  const say = (en, zh) => (language === 'zh' ? zh : en);
  const shown = (en, zh = en) => page.getByText(say(en, zh)).first().waitFor();
  const click = (en, zh = en) =>
    page
      .getByRole('button', { name: say(en, zh), exact: true })
      .first()
      .click();
  const openTab = (en, zh) => page.getByRole('tab', { name: say(en, zh) }).click();
  const go = async (hash) => {
    await page.goto(`${hub.url}/#${hash}`);
    await page.reload();
  };
  const project = new Project(hub.makeFolder('code/my-app'), SHOP).commit();
  await hub.post('/api/settings', { language });

  await page.goto(hub.link);
  await click('Install Claude Code', '安装 Claude Code');
  await page.locator('.file-change').first().waitFor();
  await click('Apply', '应用');
  await page.locator('.toast').waitFor();
  await click('Add a project', '添加项目');
  await click('code');
  await click('my-app');
  await page.locator('dialog [type=submit]', { hasText: 'my-app' }).click();
  await page.locator('.file-change').first().waitFor();
  await click('Apply', '应用');
  await shown('Start a chat in one of those projects', '在上面的项目里新开对话');
  await go('page=connect');
  await shown('my-app');
  await page.getByText(say('3. First chat', '3. 第一个对话')).evaluate((next) => next.scrollIntoView(false));
  yield 'connect';

  const composerId = randomUUID();
  const workspace = project.root;
  const agent = await hub.agent(say('Fix the cart total', '修好购物车总价'), { composerId, workspace });
  const { token } = agent;
  await hub.get('/api/changes', { token });
  await hub.post('/api/session/config', { token, sessionAutoContinue: true, autoContinueDelayMs: 240_000 });
  await hub.reply(token, say('Find its callers before you change it.', '先别改，看看哪里用到了它。'));
  await agent.report(
    say('`total()` ignores the quantity, so one test fails.', '`total()` 漏算了数量，所以有一个测试失败。'),
  );
  const options = say(['In cents', 'Leave it in dollars'], ['按分计算', '仍按元计算']);
  const answered = agent.report(
    say(
      'Only the checkout calls it. Adding up dollars also gives rounding errors. How should I count?',
      '只有结算页用到它。另外，按元相加会有舍入误差。要怎么计算？',
    ),
    { options },
  );
  await go(`session=${token}`);
  await shown('The agent is asking you', 'Agent 在问你');
  yield 'question';
  await hub.reply(token, options[0]);
  await answered;
  await hub.post('/api/session/config', { token, continueMode: 'turbo', autoContinueDelayMs: 0 });
  await agent.report(say('I will count in cents.', '明白，按分计算。'));

  await openTab('Goal', '目标');
  await click('Set a goal', '设定目标');
  await page
    .getByLabel(say('What to reach', '要达成什么'))
    .fill(say('Make the tests pass', '让全部测试通过'));
  yield 'goal';
  await click('Approve and start', '批准并开始');
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  const command = { ...COMMAND, detail: 'npm test -- test/cart.test.js', always: 'Bash(npm test:*)' };
  const request = await ask(hub, composerId, command, { workspace });
  await page.locator('[data-steady=true] .request').waitFor();
  yield 'request';
  await hub.post('/api/requests/answer', { id: request.id, decision: 'allow' });

  await hub.post('/api/session/budget', { token, maxMinutes: 120 });
  await go('page=readiness');
  await page.locator('.card .row').first().waitFor();
  yield 'before-you-leave';

  const phone = await new Telegram().start();
  try {
    phone.say((await hub.post('/api/channels', phone.fields)).pairingCode);
    await phone.when(() => phone.messages[0]);
    await go('page=phone');
    await shown('Send a test', '发送测试');
    yield 'phone';
  } finally {
    phone.close();
  }

  const docs = await hub.agent(say('Finish the API docs', '补全 API 文档'), { client: 'opencode' });
  const orders = await hub.agent(say('Migrate the orders table', '订单表迁移'), {
    client: 'codex-mcp-client',
  });
  await hub.post('/api/session/config', {
    token: docs.token,
    sessionAutoContinue: true,
    autoContinueDelayMs: 0,
  });
  await docs.report(say('14 of 22 routes are written up.', '22 个接口已写完 14 个。'));
  await agent.report(say('The loop multiplies by the quantity.', '循环里已经乘上了数量。'));
  await agent.report(say('That should do it.', '应该好了。'), { status: 'done' });
  orders.report(say('Delete the 21 old migration files?', '要删除 21 个旧迁移文件吗？'), {
    status: 'question',
  });
  project.write(FIX);
  agent.report(say('The total counts quantities, in cents.', '总价已按分计算，并计入了数量。'), {
    status: 'done',
  });
  await hub.until(token, ({ badge }) => badge === 'done');
  await go('page=report');
  await page.locator('.outcome .round-changes').waitFor();
  yield 'report';

  await page.locator('.outcome .round-changes').click();
  await click('Comment on line 6', '评论第 6 行');
  await page.keyboard.type(say('What if an item has no quantity?', '如果商品没有填数量呢？'));
  yield 'changes';

  await click('New task', '新任务');
  const tasks = say(
    ['Add discount codes', 'Show the tax in the cart', 'Keep the cart for 30 days'],
    ['支持优惠码', '在购物车里显示税费', '购物车保留 30 天'],
  );
  await page.locator('dialog textarea').first().fill(tasks.join('\n'));
  await page.getByLabel(say('Folder of the git repository', 'git 仓库的文件夹')).fill('~/code/my-app');
  await page.getByLabel(say('Verify commands', '验收命令')).fill('npm test');
  await page.locator('dialog textarea').first().focus();
  yield 'new-task';
}
