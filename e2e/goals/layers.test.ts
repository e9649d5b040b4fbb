import { randomUUID } from 'node:crypto';
import { sep } from 'node:path';
import { expect, test } from 'vitest';
import { bodyOf } from '../support/agent.ts';
import { AT_ONCE, sessionIn } from './goal.testing.ts';

const PLAYBOOKS = {
  '.cursor/rules/report.mdc':
    '---\ndescription: 生成统计报表和月报\nglobs: *.sql\nkeywords: [人数]\n---\nAsk the warehouse.\n\nNever guess.',
  '.claude/skills/deploy/SKILL.md': `---\nname: deploy\ndescription: Deploy to staging\n---\n${'A long body. '.repeat(200)}`,
  '.cursor/rules/rules.mdc': '---\nconfigures: true\n---\nChange the rules',
};

test.each(['en', 'zh'])('in %s, layers come only when the agent may lack them', async (PCHAT_LANG) => {
  const { home, agent, project } = await sessionIn(PLAYBOOKS, { env: { PCHAT_LANG } });
  const conversationId = randomUUID();
  const token = await agent.select('Layers', { workspace: project.root, composerId: conversationId });
  const say = async (message, report = {}) => {
    await home.reply(token, message);
    const result = await agent.wait(token, { prompt: randomUUID(), ...report });
    expect(bodyOf(result)).toBe(message);
    return result.text.slice(0, -message.length);
  };

  const first = await say('做一份各部门人数的月报', {
    checkpoint: { goal: 'Headcount', openItems: ['Totals'] },
  });
  expect(first).toMatch(/> report \(\.cursor.rules.report\.mdc\): 生成统计报表和月报 \[人数\]\n/);
  expect(first).toMatch(/> deploy \(\.claude.skills.deploy.SKILL\.md\): Deploy to staging\n/);
  expect(first).not.toContain('Headcount');

  const chosen = await say('好', { playbooks: ['report'] });
  expect(chosen).toMatch(/report\.mdc\n> Ask the warehouse\.\n>\n> Never guess\./);

  const ordinary = await say('继续\n\n[AUTO_CONTINUE] id=1', { playbooks: ['Report', 'rules', 'unknown'] });
  expect(ordinary).not.toContain('warehouse');
  expect(ordinary).toMatch(/[:：] ?report\n/);
  expect(Buffer.byteLength(ordinary)).toBeLessThanOrEqual(300);

  await home.post('/api/agent/hook', { kind: 'compact', client: 'claude', conversationId });
  await home.restartHub();
  await home.get('/api/context', { token });
  expect(await say('生成html格式')).toMatch(/Headcount.*Totals.*> deploy .*report\.mdc\n> Ask the/s);

  const next = await say('Go on', { playbooks: '.claude/skills/deploy/SKILL.md'.replaceAll('/', sep) });
  expect(next).toMatch(/[:：] ?deploy\n/);
  expect(next).not.toMatch(/report\b(?! goes)|Headcount|A long body/);
  const { playbooks } = await home.get('/api/context', { token });
  expect(playbooks.filter(({ inUse }) => inUse)).toMatchObject([{ name: 'deploy' }]);

  await agent.select('Layers', { 'pchat-token': token });
  expect(await say('ok')).toMatch(/Headcount.*SKILL\.md/s);
  expect(await say('Who is on call?', { playbooks: [] })).not.toContain('deploy');
});

test('a long catalog shortens its descriptions, and then names the folders of what it leaves out', async () => {
  const rules = (count) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, n) => [`.cursor/rules/r${n}.mdc`, 'word '.repeat(100)]),
    );
  const catalogOf = async (files) => {
    const { home, token, report } = await sessionIn(files);
    await home.reply(token, 'Hello');
    await report();
    const { sent } = await home.get('/api/context', { token });
    return sent[0].parts.find(({ kind }) => kind === 'catalog').text;
  };
  expect((await catalogOf(rules(40))).match(/^> r\d+ /gm)).toHaveLength(40);

  const long = await catalogOf({ ...rules(200), 'skills/last/SKILL.md': 'The last one' });
  expect(long).toMatch(/\(and \d+ more, in \.cursor.rules., skills.\)$/);
  expect(Buffer.byteLength(long)).toBeLessThanOrEqual(5000);
});

test('a custom mode takes its steps in turn, follows an edit, and gives way to a built-in one', async () => {
  const file = '.pchat/modes/tdd.md';
  const files = {
    [file]: '## Red\nWrite a failing test.\n## Green\nMake it pass.',
    '.pchat/modes/empty.md': 'Hello',
  };
  const { home, token, project, report } = await sessionIn(files, { settings: AT_ONCE });
  const refused = await home.request('POST', '/api/session/mode', { body: { token, name: 'empty' } });
  expect(refused.body.error.message).toContain('it has no steps');

  await home.post('/api/session/mode', { token, name: 'TDD' });
  expect(bodyOf(await report())).toBe('Write a failing test.');
  project.write({ [file]: '## Red\nAgain.\n## Green\nMake it pass, simply.' });
  expect(bodyOf(await report())).toBe('Make it pass, simply.');
  expect(bodyOf(await report())).toBe('Again.');
  await home.post('/api/session/config', { token, continueMode: 'standard' });
  expect(bodyOf(await report())).toContain('five blocks');
});
