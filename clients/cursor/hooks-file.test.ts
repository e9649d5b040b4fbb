import { expect, test } from 'vitest';
import { scratchMachine } from '../install/machine.testing.ts';

const withHandler = (fields) =>
  JSON.stringify({ version: 1, hooks: { stop: [{ command: 'x', ...fields }] } });

async function complaints(text) {
  const { steps } = await scratchMachine({ '.cursor/hooks.json': text }).install(['cursor']);
  return steps.map((step) => step.text).filter((step) => step.includes('ignores every hook'));
}

test.each([
  ['{"$schema": "https://example.com/s.json"}', 'the value of "$schema" has //'],
  ['{"hooks": {"stop": [{"command": "x"},]}}', 'trailing comma'],
  ['\uFEFF{}', 'byte order mark'],
  ['{"version": "1"}', 'version is not a number'],
  ['{"hooks": {"Stop": []}}', 'hooks.Stop is not an event'],
  [withHandler({ matcher: 'curl https://' }), 'the value of "matcher" has //'],
  [withHandler({ matcher: '*.ts' }), 'hooks.stop[0].matcher is not a regular expression'],
  [withHandler({ loop_limit: -1 }), 'loop_limit is not'],
  [withHandler({ loop_limit: 1.5 }), 'loop_limit is not'],
  [withHandler({ timeout: '30' }), 'timeout is not'],
  [withHandler({ command: undefined }), 'command is not a string'],
])('a hooks.json that Cursor would drop is named with its cause: %s', async (text, cause) => {
  expect(await complaints(text)).toEqual([expect.stringContaining(cause)]);
});

test.each([
  '{\r\n  // Mine\r\n  "version": 1 /* as asked */\r\n}',
  withHandler({ matcher: '*', loop_limit: null, timeout: 0.5 }),
  withHandler({ command: undefined, type: 'prompt', prompt: 'Is it safe?' }),
])('one that Cursor takes is not: %s', async (text) => {
  expect(await complaints(text)).toEqual([]);
});
