import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readConfigValue } from './config-value.ts';

function read(content, key) {
  const folder = mkdtempSync(join(tmpdir(), 'pchat-config-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'config.json'), content);
  return readConfigValue(join(folder, 'config.json'), key);
}

test.each([
  ['\ufeff{\r\n  // mine\r\n  "a": { "b": "密!$", },\r\n}', 'a.b', '密!$'],
  ['{"hosts": [{"pin": 12345678901234567890}]}', 'hosts.0.pin', '12345678901234567890'],
  ['{"Db": {"PASSWORD": "x"}}', 'db.password', 'x'],
  ['{"a": "old", "A": "other", "a": "new"}', 'a', 'new'],
  [Buffer.from('\ufeff{"a": "密"}', 'utf16le'), 'a', '密'],
])('reads %j at %s', async (content, key, value) => {
  expect(await read(content, key)).toBe(value);
});

test.each([
  ['{\n"a": hunter2}', 'a', 'on line 2'],
  ['{"a": "hunter2"}', 'a.length', 'has no key "a.length"'],
  ['{"a": {"b": "hunter2"}}', 'a', 'holds no text'],
  ['{"Ab": "hunter2", "aB": "other"}', 'ab', 'has no key'],
  [Buffer.from('{"a": "hunter2é"}', 'latin1'), 'a', 'UTF-8'],
])('refuses %j at %s without quoting it', async (content, key, cause) => {
  const { message } = await read(content, key).catch((error) => error);
  expect(message).toContain(cause);
  expect(message).not.toContain('hunter2');
});
