import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { emptyHome, runningHome } from '../support/fixtures.ts';
import { killAndWait, PCHAT } from '../support/home.ts';

const ID = 'a18846fc-a0a8-42a2-8eee-4119b3b7d352';
const payload = (name, fields) => JSON.stringify({ session_id: ID, hook_event_name: name, ...fields });
const bash = (command, fields = {}) => ({ tool_name: 'Bash', tool_input: { command }, ...fields });
const RULE = {
  type: 'addRules',
  rules: [{ toolName: 'Bash', ruleContent: 'npm run *' }],
  behavior: 'allow',
  destination: 'localSettings',
};
const MODE = { type: 'setMode', mode: 'acceptEdits', destination: 'session' };

/** A Claude Code chat with a session, and its hooks as real processes. */
async function claudeChat() {
  const home = await runningHome();
  const agent = await home.connect({ client: 'claude-code' });
  const token = await agent.select('Billing', { composerId: ID });
  const list = async () => (await home.get('/api/requests')).requests;
  const untilOpen = (count) => expect.poll(list, { timeout: 20_000 }).toHaveLength(count);
  const answer = (id, decision, fields) =>
    home.request('POST', '/api/requests/answer', { body: { id, decision, ...fields } });
  const fire = (name, fields) => home.run(['hook', 'claude'], { input: payload(name, fields) });
  const notes = async () =>
    (await home.messages(token)).filter((m) => m.note === 'request').map((m) => m.text);

  /** `decision` is what the hook prints in the end: undefined for `{}`. */
  async function ask(fields) {
    const before = (await list()).length;
    const hook = home.spawn(['hook', 'claude']);
    hook.stdin.end(payload('PermissionRequest', fields));
    const decision = text(hook.stdout).then((out) => JSON.parse(out || '{}').hookSpecificOutput?.decision);
    await untilOpen(before + 1);
    return { ...(await list()).at(-1), hook, decision };
  }
  return { home, token, list, untilOpen, answer, fire, notes, ask };
}

test('with no hub, or in a chat with no session, the client is left to prompt', async () => {
  const input = payload('PermissionRequest', bash('ls'));
  const home = emptyHome();
  expect(await home.run(['hook', 'claude'], { input })).toEqual({ code: 0, stdout: '{}\n', stderr: '' });
  await home.startHub();
  expect(await home.run(['hook', 'claude'], { input })).toEqual({ code: 0, stdout: '{}\n', stderr: '' });
  expect((await home.get('/api/requests')).requests).toEqual([]);
});

test('each of several requests gets its own answer, and only the first one', async () => {
  const { home, token, ask, answer, notes } = await claudeChat();
  const build = await ask(bash('npm run build', { permission_suggestions: [MODE, RULE] }));
  const remove = await ask(bash('rm -rf dist', { permission_suggestions: [MODE] }));
  expect(build).toMatchObject({ token, kind: 'permission', tool: 'Bash', detail: 'npm run build' });
  expect([build.always, remove.always]).toEqual(['Bash(npm run *)', undefined]);
  expect((await home.session(token)).attention).toMatchObject({ kind: 'request', id: build.id });
  expect((await home.run(['requests'])).stdout).toContain(`${remove.id}  permission · Bash · Claude Code`);

  const byToken = { body: { id: remove.id, token, decision: 'allow' }, key: false };
  expect((await home.request('POST', '/api/requests/answer', byToken)).status).toBe(401);
  expect((await answer(remove.id, 'always')).status).toBe(400);
  expect((await answer('rq_0', 'allow')).status).toBe(404);
  expect(await home.run(['answer', remove.id, 'deny', 'Keep', 'it'])).toMatchObject({ code: 0 });
  expect((await answer(remove.id, 'allow')).status).toBe(409);
  expect(await remove.decision).toEqual({ behavior: 'deny', message: 'Keep it' });

  await answer(build.id, 'always');
  expect(await build.decision).toEqual({ behavior: 'allow', updatedPermissions: [RULE] });
  expect((await home.session(token)).attention).toBeNull();
  expect(await notes()).toEqual([
    'Deny sent · Bash: rm -rf dist · Keep it',
    'Allowed · Bash: npm run build · always: Bash(npm run *)',
  ]);
});

test('questions take choices and free text, and a plan is approved with no change of mode', async () => {
  const { home, ask, answer } = await claudeChat();
  const options = [{ label: 'A', description: 'First' }, { label: 'B' }];
  const questions = [
    { question: 'Which database?', header: 'DB', options, multiSelect: false },
    { question: 'Extras?', options, multiSelect: true },
  ];
  const asked = await ask({ tool_name: 'AskUserQuestion', tool_input: { questions } });
  expect(asked).toMatchObject({ kind: 'question', questions: [{ options }, { multiple: true }] });
  expect((await answer(asked.id, 'allow', { answers: { 'Extras?': ['A'] } })).status).toBe(400);
  await home.run(['answer', asked.id, 'allow', '--answer', 'Neither, use files', '--answer', 'A,B']);
  const answers = { 'Which database?': 'Neither, use files', 'Extras?': 'A, B' };
  expect(await asked.decision).toEqual({ behavior: 'allow', updatedInput: { questions, answers } });

  const input = { plan: '# Move the data\n\n1. Copy it' };
  const plan = await ask({ tool_name: 'ExitPlanMode', tool_input: input, permission_suggestions: [MODE] });
  expect(plan).toMatchObject({ kind: 'plan', summary: 'Move the data', detail: input.plan });
  await answer(plan.id, 'allow');
  expect(await plan.decision).toEqual({ behavior: 'allow', updatedInput: {} });
});

test('an answer in the client closes the request, and corrects a Deny that came too late', async () => {
  const { ask, answer, fire, untilOpen, notes } = await claudeChat();
  const refused = await ask(bash('make no'));
  await killAndWait(refused.hook, 'SIGTERM');
  await untilOpen(0);
  expect((await answer(refused.id, 'allow')).status).toBe(409);

  const agreed = await ask(bash('make yes'));
  await fire('PostToolUse', bash('make other', { tool_use_id: 'other' }));
  await untilOpen(1);
  await fire('PostToolUse', bash('make yes', { tool_use_id: 'yes' }));
  expect(await agreed.decision).toBeUndefined();
  expect((await answer(agreed.id, 'deny')).status).toBe(409);

  const slow = bash('make slow', { tool_use_id: 'slow' });
  await fire('PreToolUse', slow);
  const late = await ask(bash('make slow'));
  await answer(late.id, 'deny');
  expect(await late.decision).toEqual({ behavior: 'deny', message: expect.stringContaining('denied') });
  await fire('PostToolUseFailure', slow);
  expect(await notes()).toEqual([
    'Closed in the client · Bash: make no',
    'Answered in the client · Bash: make yes',
    'Deny sent · Bash: make slow',
    'It ran: the client had allowed it before your Deny arrived · Bash: make slow',
  ]);
});

test.skipIf(process.platform === 'win32')('a hub that is killed loses no request and no answer', async () => {
  const { home, list, ask, answer } = await claudeChat();
  const [first, second] = [await ask(bash('make one')), await ask(bash('make two'))];
  const before = await list();
  // Stopped, it can hear of its answer only from the third hub.
  first.hook.kill('SIGSTOP');
  await home.killHub();
  await home.startHub();
  expect(await list()).toEqual(before);
  await answer(first.id, 'allow');
  await home.killHub();
  await home.startHub();
  first.hook.kill('SIGCONT');
  expect(await first.decision).toEqual({ behavior: 'allow' });

  await home.post('/api/hub/stop', { reason: 'handover' });
  await once(home.hub, 'exit');
  await home.startHub();
  await answer(second.id, 'deny', { text: 'No' });
  expect(await second.decision).toEqual({ behavior: 'deny', message: 'No' });
});

test.skipIf(process.platform === 'win32')(
  'an open hook ends with its client, also behind a shell',
  async () => {
    const { home, untilOpen } = await claudeChat();
    const start = `require('node:child_process').spawn(process.argv[1], { stdio: 'inherit', detached: true, shell: true })`;
    // With a second command, the shell stays between the two.
    const command = `"${process.execPath}" "${PCHAT}" hook claude && exit`;
    const client = spawn(process.execPath, ['-e', start, command], { env: home.env });
    onTestFinished(() => killAndWait(client));
    client.stdin.write(payload('PermissionRequest', bash('ls')));
    await untilOpen(1);
    await killAndWait(client);
    await untilOpen(0);
  },
);

test('an edit shows as a diff of its file, and one of 20 MB is cut and cannot be allowed', async () => {
  const { home, ask, answer } = await claudeChat();
  const file_path = join(home.root, 'a.txt');
  writeFileSync(file_path, 'one\ntwo\nthree\ntwo\n');
  const change = { file_path, old_string: 'two', new_string: '$&', replace_all: true };
  const edit = await ask({ tool_name: 'Edit', tool_input: change });
  expect(edit).toMatchObject({ format: 'diff', summary: file_path });
  expect(edit.detail).toContain('@@ -1,4 +1,4 @@\n one\n-two\n+$&\n three\n-two\n+$&\n');

  const content = 'a line of a very large file\n'.repeat(750_000);
  const huge = await ask({
    tool_name: 'Write',
    tool_input: { file_path, content },
    permission_suggestions: [RULE],
  });
  expect([huge.cut, huge.always]).toEqual([true, undefined]);
  expect(huge.detail.length).toBeLessThanOrEqual(100_000);
  expect((await answer(huge.id, 'allow')).body.error.code).toBe('request_cut');
  await answer(huge.id, 'deny');
  expect(await huge.decision).toMatchObject({ behavior: 'deny' });
  expect(await ask({ tool_name: 'mcp__wiki__save', tool_input: { content } })).toMatchObject({ cut: true });
});

test('an alert tells of a request by its kind and its chat, and not by its input', async () => {
  const { home, ask } = await claudeChat();
  const receiver = createServer();
  onTestFinished(() => void receiver.close().closeAllConnections());
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${receiver.address().port}/`;
  await home.post('/api/alerts', { service: 'webhook', url, kinds: ['question'], afterMs: 0 });
  const alert = once(receiver, 'request').then(([request]) => json(request));
  await ask(bash('deploy marmalade'));
  expect(await alert).toMatchObject({ kind: 'request', title: expect.stringContaining('Billing') });
  expect(JSON.stringify(await alert)).toContain('permission');
  expect(JSON.stringify(await alert)).not.toContain('marmalade');
});
