import { FAILING_PROJECT, FIXED_SUM, Project } from '../support/project.ts';

/** Does what the Chinese guide tells its reader to, with scripted agents, and yields each screen's name. */
export async function* firstNight(page, hub) {
  const shown = (text) => page.getByText(text).first().waitFor();
  const click = (name) => page.getByRole('button', { name, exact: true }).first().click();
  const project = new Project(hub.makeFolder('code/my-app'), FAILING_PROJECT).commit();
  const startChat = (title, client) => hub.agent(title, { client, workspace: project.root });
  await hub.post('/api/settings', { language: 'zh', sessionAutoContinue: true });

  await page.goto(hub.link);
  await shown('OpenCode');
  yield 'connect';
  await click('安装 Claude Code');
  await page.locator('.file-change').first().waitFor();
  yield 'install';
  await click('应用');
  await page.locator('.toast').waitFor();
  await click('添加项目');
  for (const name of ['code', 'my-app', '选择 my-app', '应用']) await click(name);
  await shown('在上面的项目里新开对话');

  const agent = await startChat('修好求和函数', 'claude-code');
  const asking = agent.report('`sum.js` 里把加号写成了减号，两个测试失败了一个。', {
    nextStep: '修改 sum.js',
  });
  await hub.untilWaiting(agent.token);
  await page.goto(`${hub.url}/#session=${agent.token}`);
  await page.reload();
  await page.getByRole('timer').waitFor();
  yield 'first-chat';

  await page.locator('#reply').fill('先别改，看看还有哪里用到了它。');
  await page.keyboard.press('Enter');
  await asking;
  const answered = agent.report('只有测试用到它。我可以动测试文件吗？', { options: ['可以', '不要动测试'] });
  await shown('Agent 在问你');
  yield 'question';
  await click('不要动测试');
  await answered;

  await page.getByRole('tab', { name: '目标' }).click();
  await click('设定目标');
  await page.getByLabel('要达成什么').fill('让全部测试通过');
  yield 'goal';
  await click('批准并开始');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByRole('tab', { name: '概览' }).click();
  await click('修改预算');
  await page.getByLabel('自动轮数').fill('50');
  await click('保存');
  await shown('0 / 50');

  await hub.post('/api/session/config', {
    token: agent.token,
    continueMode: 'turbo',
    autoContinueDelayMs: 0,
  });
  await agent.report('明白，只改源码。');
  await agent.report('应该好了。', { status: 'done' });
  project.write({ 'src/sum.js': FIXED_SUM });
  agent.report('刚才漏存了文件。现在改好了，两个测试都通过。', { status: 'done' });
  await hub.until(agent.token, ({ badge }) => badge === 'done');
  const migration = await startChat('订单表迁移', 'codex-mcp-client');
  const decided = migration.report('要删除 21 个旧迁移文件吗？', { options: ['删除', '保留'] });
  await hub.untilWaiting(migration.token);
  await page.evaluate(() => localStorage.setItem('pchat.last-seen', Date.now() - 8 * 3_600_000));
  await page.reload();
  await click('查看晨报');
  await shown('时间线');
  yield 'morning';
  await page.goBack();
  await click('查看交接卡');
  await shown('复制为 Markdown');
  yield 'card';
  await page.keyboard.press('Escape');

  await hub.reply(migration.token, '保留');
  await decided;
  migration.report('好的，旧文件都留着。新表已经建好。', { nextStep: '导入历史订单' });
  await hub.untilWaiting(migration.token);
  await migration.leave();
  await hub.until(migration.token, ({ badge }) => badge === 'off');
  await hub.reply(migration.token, '导入之前先备份一次。');
  await page.goto(`${hub.url}/#session=${migration.token}`);
  await page.reload();
  await page.getByRole('button', { name: '修复', exact: true }).waitFor();
  yield 'off';
}
