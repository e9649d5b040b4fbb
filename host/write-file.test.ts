import { rename } from 'node:fs/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { moveFile } from './write-file.ts';

vi.mock('node:fs/promises');

test.each([
  ['win32', 'EPERM', 'moved'],
  ['win32', 'ENOENT', 'ENOENT'],
  ['darwin', 'EPERM', 'EPERM'],
])('on %s, a rename that twice meets %s ends as %s', async (platform, code, outcome) => {
  const spy = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => spy.mockRestore());
  const error = Object.assign(new Error(code), { code });
  vi.mocked(rename).mockReset().mockRejectedValueOnce(error).mockRejectedValueOnce(error).mockResolvedValue();
  expect(
    await moveFile('a', 'b').then(
      () => 'moved',
      ({ message }) => message,
    ),
  ).toBe(outcome);
});
