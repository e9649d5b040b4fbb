import { expect, test } from 'vitest';
import { json5 } from './formats/json5.ts';
import { scratchMachine } from './machine.testing.ts';
import { previewOf } from './preview.ts';
import { uninstall } from './uninstall.ts';

const SECRET = 'hunter2';

test.each([
  ['.claude/settings.json', `{\n  "env": {\n    "ANTHROPIC_API_KEY": "${SECRET}"\n  }\n}\n`],
  ['.claude/settings.json', `{"env":{"ANYTHING":"${SECRET}"},"apiKeyHelper":"echo ${SECRET}"}`],
  ['.claude/settings.json', `{\r  "a": 1 // was ${SECRET}\r}`],
  ['.claude.json', `{"mcpServers":{"db":{"args":["postgres://me:${SECRET}@db/x"]}}}`],
  ['.cursor/mcp.json', `{"mcpServers":{"persistent-chat":{"command":"old","env":{"K":"${SECRET}"}}}}`],
  [
    '.cursor/mcp.json',
    `{"mcpServers":{"persistent-chat":{"command":"pchat","args":["mcp"],"env":{"PCHAT_KEY":"${SECRET}"}}}}`,
  ],
  ['.cursor/mcp.json', `{"a": ${SECRET}}`],
  ['.codex/config.toml', `mcp_servers = { a = { bearer_token = "${SECRET}" } }\n`],
  ['.codex/config.toml', `token = "${SECRET}"`],
  ['.codex/config.toml', `token = ${SECRET}`],
  ['project/AGENTS.md', `The password is ${SECRET}`],
  ['project/.claude/rules/persistent-chat.md', `Send ${SECRET}\n`],
])('no answer shows a secret in %s: %j', async (path, text) => {
  const machine = scratchMachine({ 'project/x': '', [path]: text });
  const clients = ['claude', 'cursor', 'codex'];
  const answers = JSON.stringify([
    await machine.install(clients, ['project'], { dryRun: true }),
    await machine.install(clients, ['project']),
    await uninstall(machine, { clients, projects: [], dryRun: true }),
    await machine.uninstall(),
  ]);
  expect(answers).toContain('PCHAT_HOLD_MS');
  expect(answers).not.toContain(SECRET);
});

test("a diff shows our text whole, and one mark for each stretch of the person's", () => {
  const diff = previewOf('f', '{"a":"b","c":[1]}\n', '{"a":"b","c":[1], "ours": true}\n', '{"ours": true}');
  expect(diff).toBe('--- f\n+++ f\n@@ -1,1 +1,1 @@\n-{"…]}\n+{"…], "ours": true}\n');
});

test('a JSON5 error names the line, and not the word that it stopped at', () => {
  expect(() => json5.parse(`{\n token: ${SECRET} }`)).toThrow(/^line 2 does not parse: (?!.*hunter)/);
});
