import { mkdtempSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { saveReceivedFiles } from './received-files.ts';

test('saving a file removes the copies that are over a week old', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'pchat-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const days of [6, 8, 0]) {
    await saveReceivedFiles(folder, [{ name: `${days}.txt`, data: '' }]);
    const savedAt = new Date(Date.now() - days * 86_400_000);
    utimesSync(join(folder, `${days}.txt`), savedAt, savedAt);
  }
  expect(readdirSync(folder).sort()).toEqual(['0.txt', '6.txt']);
});
