import { symlinkSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { expect, test } from 'vitest';
import { AT_ONCE, sessionIn } from './goal.testing.ts';

const FILE = 'docs/商城_进行中_0605.md';
const listWith = (ticked) => ({
  [FILE]: ['购物车', '退款', '发票']
    .map((item, place) => `- [${place < ticked ? 'x' : ' '}] ${item}\n`)
    .join(''),
});

test('a checklist leads each round, sends an early done back, and ends in a regression, unverified', async () => {
  const { home, token, project, report, done, read } = await sessionIn(listWith(0), { settings: AT_ONCE });
  expect((await report()).text).toMatch(
    /^\[AUTO_CONTINUE\].*0 of 3.*购物车.*Reread.*Tick.*fix bugs.*优化沉淀/s,
  );
  project.write(listWith(1));
  expect((await report()).text).toMatch(/1 of 3.*退款/s);
  project.write(listWith(2));
  expect((await done()).text).toMatch(/^\[VERIFIER\].*Not done yet.*发票/s);
  project.write(listWith(3));
  expect((await done()).text).toMatch(/^\[VERIFIER\].*full regression/s);
  done();
  await home.until(token, ({ attention }) => attention?.kind === 'done');
  expect((await read()).card).toMatchObject({ outcome: 'unverified', checklist: { done: 3, total: 3 } });
});

test('with a goal, ticking it breaks no rule, and deleting it finishes nothing', async () => {
  const { project, setGoal, done, reaches, resume } = await sessionIn(listWith(0));
  await setGoal({ verify: ['exit 0'], allow: ['src'] });
  project.write({ [FILE]: null });
  const held = done();
  expect((await reaches('blocked')).goal.reason).toContain('can no longer be read');
  project.write(listWith(3));
  await resume();
  await held;
  done();
  await reaches('completed');
});

test('it belongs to one session: a second is warned, and has it only when the person says so', async () => {
  const { home, agent, project, token } = await sessionIn(listWith(0));
  const { text } = await agent.call('select_conversation', { cursorTitle: 'Other', workspace: project.root });
  expect(text).toContain('1 other session');
  const second = /ct_\w+/.exec(text)[0];
  expect(await home.get('/api/checklist', { token: second })).toMatchObject({
    checklist: null,
    candidates: [{ followedBy: 'Sums' }],
    sharedWith: ['Sums'],
  });
  expect((await home.run(['goal', second, '--checklist', 'nowhere.md'])).stderr).toContain('no such file');
  expect((await home.run(['goal', second, '--checklist', FILE])).stdout).toContain('0 of 3');
  expect((await home.get('/api/checklist', { token })).checklist).toBeNull();
  expect((await home.session(token)).hasGoal).toBeUndefined();
});

test('a folder that is spelled through a link is the same workspace', async () => {
  const { home, agent, project, token } = await sessionIn(listWith(0));
  const workspace = joinPath(home.root, 'link');
  symlinkSync(project.root, workspace, 'junction');
  const second = await agent.select('Other', { workspace });
  expect(await home.get('/api/checklist', { token: second })).toMatchObject({
    checklist: null,
    sharedWith: ['Sums'],
  });
  await home.post('/api/goal', { token, workspace, text: 'Add up', verify: ['exit 0'] });
});

test('a session takes neither the next list of its neighbour, nor the one that it leaves behind', async () => {
  const { home, project, token, join } = await sessionIn(listWith(0), { settings: AT_ONCE });
  const other = await join('Other');
  const followed = async (session) => {
    await session.report();
    return (await home.get('/api/checklist', { token: session.token })).checklist;
  };
  project.write({ 'Sums_进行中_2.md': '- [ ] more\n' });
  expect(await followed(other)).toBeNull();
  project.write({ 'Sums_进行中_2.md': null });
  await home.post('/api/session/end', { token });
  expect(await followed(other)).toBeNull();
  await home.post('/api/session/end', { token: other.token });
  expect(await followed(await join('Later'))).toMatchObject({ total: 3 });
});

test('an item that is added while the verifier runs keeps the goal open', async () => {
  const { home, token, setGoal, done } = await sessionIn({ 'list.md': '- [x] Cart\n' });
  await home.post('/api/checklist', { token, path: 'list.md' });
  await setGoal({ verify: ['echo - [ ] Refunds>> list.md'] });
  expect((await done()).text).toMatch(/^\[VERIFIER\].*Not done yet.*Refunds/s);
});

test.each([
  ['no goal', undefined],
  ['a goal that passes', { verify: ['exit 0'] }],
])('with %s, a deleted open item is handed to the person, until they accept the list', async (_, goal) => {
  const { home, token, project, setGoal, done, resume } = await sessionIn(listWith(0), { settings: AT_ONCE });
  if (goal) await setGoal(goal);
  project.write({ [FILE]: '- [x] 购物车\n- [x] 发票\n- [x] 整理\n' });
  const blocked = async () => {
    await home.until(token, ({ attention }) => attention?.kind === 'blocked');
    expect((await home.session(token)).attention.reason).toMatch(/deleted.*"退款"/);
  };
  let held = done();
  await blocked();
  await resume();
  expect((await held).text).toMatch(/have gone.*退款/);
  held = done();
  await blocked();
  await home.run(['goal', token, '--checklist', FILE]);
  await resume();
  expect((await held).text).toContain('full regression');
  done();
  await home.until(token, ({ attention }) => attention?.kind === 'done');
});

test('one in GBK is neither misread nor passed over', async () => {
  const gbk = Buffer.concat([Buffer.from('- [x] '), Buffer.from('cdcbbfee', 'hex')]);
  const { home, token, done } = await sessionIn({ [FILE]: gbk });
  done();
  await home.until(token, ({ attention }) => attention?.kind === 'blocked');
  expect((await home.session(token)).attention.reason).toContain('encoding is not UTF-8');
  expect((await home.run(['goal', token, '--checklist', FILE])).stderr).toContain('encoding is not UTF-8');
});
