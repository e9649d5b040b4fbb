import { expect, test } from 'vitest';
import { mcpServer } from './run-options.ts';

test.each([
  [`--opt="a b" --other='c "d"' next`, ['--opt=a b', '--other=c "d"', 'next']],
  ['"C:\\My Files"\\a.js --root="C:\\My Files\\" ""', ['C:\\My Files\\a.js', '--root=C:\\My Files\\', '']],
  ["C:\\O'Brien\\a.js C:\\O'Brien\\b", ["C:\\O'Brien\\a.js", "C:\\O'Brien\\b"]],
  ['--config={"a":"b"} --size=5"', ['--config={"a":"b"}', '--size=5"']],
])('--mcp splits %s', (line, args) => {
  expect(mcpServer(`docs=node ${line}`)).toEqual({ docs: { command: 'node', args } });
});
