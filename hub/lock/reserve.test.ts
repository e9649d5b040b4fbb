import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lockHome } from './lock.ts';
import { withReserve } from './reserve.ts';

const FULL = Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pchat-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test('a write that finds the disk full gets the room of the reserve, which is then made again', async () => {
  const folder = scratchFolder();
  const hasReserve = () => existsSync(join(folder, 'reserve'));
  await withReserve(folder, async () => {});
  expect(hasReserve()).toBe(true);
  expect(await withReserve(folder, async () => (hasReserve() ? Promise.reject(FULL) : 'saved'))).toBe(
    'saved',
  );
  expect(hasReserve()).toBe(true);
});

test('when that is not enough, the error says that the disk is full', async () => {
  await expect(withReserve(scratchFolder(), () => Promise.reject(FULL))).rejects.toThrow('The disk is full');
});

test('the winner of the lock clears away what killed contenders left', async () => {
  const folder = scratchFolder();
  for (const name of ['7', 'draft-0123456789ab']) writeFileSync(join(folder, name), '');
  onTestFinished((await lockHome(folder)).release);
  expect(readdirSync(folder).sort()).toEqual(['8', 'reserve']);
});
