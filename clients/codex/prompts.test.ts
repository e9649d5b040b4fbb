import { expect, test } from 'vitest';
import { shownOf } from '../../core/requests/show.ts';
import { permissionRequest } from './permission-hook.ts';
import { fileChange, readPrompt } from './prompts.ts';

const read = (method, params, changes = undefined) => readPrompt({ id: 0, method, params }, () => changes);
const COMMAND = 'item/commandExecution/requestApproval';
const EDIT = 'item/fileChange/requestApproval';
const FORM = 'mcpServer/elicitation/request';

test('a command is shown with where and why it runs, and "always" only where Codex offers a rule', () => {
  const params = { command: "/bin/bash -lc 'npm test'", cwd: '/p', reason: 'To\ncheck' };
  const plain = read(COMMAND, { ...params, availableDecisions: ['accept', 'cancel'] });
  expect(plain.asked).toMatchObject({
    detail: 'npm test\n# reason: "To\\ncheck"\n# cwd: "/p"',
    always: undefined,
  });
  expect(plain.result({ decision: 'deny' })).toEqual({ decision: 'decline' });

  const rule = { acceptWithExecpolicyAmendment: { execpolicy_amendment: ['npm', 'test'] } };
  const offered = read(COMMAND, { ...params, availableDecisions: ['accept', rule, 'cancel'] });
  expect(offered.asked.always).toBe('prefix_rule(pattern=["npm", "test"], decision="allow")');
  expect(offered.result({ decision: 'always' })).toEqual({ decision: rule });
  expect(offered.result({ decision: 'allow' })).toEqual({ decision: 'accept' });
});

test.each(["./bash -lc 'ls'", "/bin/bash -lc 'ls' 'x'", '/bin/bash -lc "echo \'a\'"'])(
  '%s is shown whole',
  (command) => {
    expect(read(COMMAND, { command }).asked.detail).toBe(command);
  },
);

test('an edit is a diff of every file, and cannot be allowed when its changes are unknown', () => {
  const changes = [
    { path: '/p/new', kind: { type: 'add' }, diff: 'a\n\nb' },
    { path: '/p/old', kind: { type: 'delete' }, diff: 'c\n' },
    { path: '/p/from', kind: { type: 'update', move_path: '/p/to' }, diff: '@@ -1 +1 @@\n-d\n+e\n' },
  ];
  expect(read(EDIT, { itemId: 'i' }, changes).asked).toMatchObject({
    cut: false,
    detail:
      '--- /dev/null\n+++ /p/new\n+a\n+\n+b\n--- /p/old\n+++ /dev/null\n-c\n\n--- /p/from\n+++ /p/to\n@@ -1 +1 @@\n-d\n+e\n',
  });
  expect(read(EDIT, { itemId: 'i' }).asked.cut).toBe(true);
});

test('of a 20 MB edit only the start is kept, and that cannot be allowed', () => {
  const change = fileChange.parse({ path: '/p/new', kind: { type: 'add' }, diff: 'line\n'.repeat(4e6) });
  expect(change.diff.length).toBe(200_000);
  expect(shownOf(read(EDIT, { itemId: 'i' }, [change]).asked, []).cut).toBe(true);
});

test('wider access is granted as it was asked for, and a denial grants none', () => {
  const permissions = { network: { enabled: true }, fileSystem: null };
  const { asked, result } = read('item/permissions/requestApproval', { reason: 'To fetch', permissions });
  expect(JSON.parse(asked.detail)).toEqual({
    reason: 'To fetch',
    permissions: { network: { enabled: true } },
  });
  expect(result({ decision: 'allow' })).toEqual({ permissions, scope: 'turn' });
  expect(result({ decision: 'deny' })).toEqual({ permissions: {}, scope: 'turn' });
});

test("an MCP tool's call shows its arguments", () => {
  const _meta = { codex_approval_kind: 'mcp_tool_call', tool_params: { table: 'users' } };
  const params = { serverName: 'db', message: 'Allow "drop"?', requestedSchema: { properties: {} }, _meta };
  const { asked, result } = read(FORM, params);
  expect(asked.detail).toContain('"table": "users"');
  expect(result({ decision: 'deny' })).toMatchObject({ action: 'decline' });
});

test.each([
  ['a form', FORM, { serverName: 'db', message: 'Name?', requestedSchema: { properties: { name: {} } } }],
  [
    'a secret',
    'item/tool/requestUserInput',
    { questions: [{ id: 'a', question: 'Password?', isSecret: true }] },
  ],
  ['a prompt of a new kind', 'item/other/requestApproval', {}],
  ['a prompt of a new shape', COMMAND, { command: ['ls'] }],
])('%s is shown, and left to Codex', (_, method, params) => {
  expect(read(method, params)).toEqual({ asked: expect.objectContaining({ canAnswer: false }) });
});

test('a request that is not for the person is left alone', () => {
  expect(read('account/chatgptAuthTokens/refresh', {})).toBeUndefined();
});

test('by the hook, a patch is a diff, and another tool shows all its arguments', () => {
  const command = '*** Begin Patch\n*** Add File: a.txt\n+hi\n*** End Patch';
  expect(permissionRequest({ tool_name: 'apply_patch', tool_input: { command } })).toMatchObject({
    asked: { summary: 'a.txt', detail: command, format: 'diff' },
    hidesPrompt: true,
  });
  const input = { command: 'ls', host: 'production' };
  const { asked } = permissionRequest({ tool_name: 'mcp__ssh__run', tool_input: input });
  expect(JSON.parse(asked.detail)).toEqual(input);
});
