import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { measure, runCommand } from './verifier.ts';

async function ran(expression) {
  const place = { workspace: tmpdir(), env: process.env, signal: new AbortController().signal };
  const command = `"${process.execPath}" -e "process.stdout.write(${expression})"`;
  return (await runCommand(command, 60_000, place)).run;
}

const printed = async (expression) => (await ran(expression)).output;

test('bytes that are not UTF-8 are marked as such, and spoil nothing around them', async () => {
  const utf8 = Buffer.from('✖ 退款').toString('hex');
  expect(await printed(`Buffer.from('b2e20d0a${utf8}', 'hex')`)).toBe('\uFFFD\uFFFD\n✖ 退款');
});

test('tests are counted in all of the output, not only in the end that is kept', async () => {
  const { tests } = await ran("['2 passed', 'x'.repeat(900000), '3 passed'].join(require('os').EOL)");
  expect(tests).toBe(5);
});

test('a long line stays readable when its start is cut inside a character', async () => {
  expect(await printed('String.fromCharCode(0x9519).repeat(100000)')).toMatch(/^…\n错+$/);
});

test('a floor whose pattern would run for hours finds no number, and holds up nothing for long', async () => {
  const floors = [{ pattern: '^(?:\\w+\\s?)+: (\\d+)$' }, { pattern: '(\\d+) passed' }];
  const { values } = await measure({ floors }, [{ tail: `${'a'.repeat(60)}!\n7 passed` }], {});
  expect(values).toEqual([null, 7]);
});
