import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { fuzz, mutated, SEARCH } from '../core/fuzz.testing.ts';
import { readConfigValue } from './config-value.ts';

const folder = mkdtempSync(join(tmpdir(), 'pchat-config-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(content, key) {
  writeFileSync(join(folder, 'config.json'), content);
  return readConfigValue(join(folder, 'config.json'), key);
}

test('any file gives a text, or a refusal that quotes nothing from it', SEARCH, () => {
  const files = mutated('{ // mine\n"db": {"password": "walrus", "hosts": [{"pin": 12}, true],},}');
  const keys = fc.oneof(fc.constantFrom('db.password', 'db.hosts.0.pin'), mutated('db.hosts.1'));
  const holds = ([content, key]) =>
    read(content, key).then(
      (value) => expect(value).toBeTypeOf('string'),
      ({ code, message }) => expect([code, message.includes('walrus')]).toEqual(['bad_config', false]),
    );
  const examples = [[['['.repeat(100_000), 'a']], [['', 'a']]];
  return fuzz(fc.tuple(files, keys), holds, { examples });
});

test('any text that was saved is read back', SEARCH, () =>
  fuzz(mutated('p@ss // "word" /* 密 */'), async (password) =>
    expect(await read(JSON.stringify({ db: [{ password }] }), 'db.0.password')).toBe(password),
  ),
);
