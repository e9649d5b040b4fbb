import { expect } from 'vitest';
import { writeFiles } from '../openclaw/samples.ts';
import { runningHome } from '../support/fixtures.ts';
import { tokenIn } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { PATIENCE } from './rig/night.ts';
import { openVsCode } from './rig/vscode.ts';

testWith(['code-server'], 'VS Code loads what was installed, holds a wait, and gets the reply', async () => {
  const home = await runningHome();
  const project = home.makeFolder('project');
  writeFiles(home.root, { '.config/Code/User/settings.json': '{ "chat.disableAIFeatures": false }' });
  expect(await home.run(['install', 'vscode', '--project', project])).toMatchObject({ code: 0 });

  const editor = await openVsCode(home, project);
  await expect.poll(editor.tools, PATIENCE).toContainEqual(expect.stringMatching(/_wait_for_user_input$/));
  expect(await editor.setting('chat.agent.maxRequests')).toBeGreaterThan(100_000);

  // Nobody clicks: a tool that VS Code asked about would hang here.
  const token = tokenIn(await editor.call('select_conversation', { cursorTitle: 'In the editor' }));
  const waited = editor.call('wait_for_user_input', { 'pchat-token': token, prompt: 'Ready.' });
  expect(await home.untilWaiting(token)).toMatchObject({ client: 'vscode', summary: 'Ready.' });

  await home.reply(token, '你好');
  expect(await waited).toMatch(/^\[USER_MESSAGE\].*你好/s);
});
