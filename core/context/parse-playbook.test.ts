import { expect, test } from 'vitest';
import { parsePlaybook } from './parse-playbook.ts';

const read = (file) => parsePlaybook(file, '/path', 'release');
const CLEAN = '---\ndescription: Ship it: tag, publish\nkeywords: [发布, ship]\n---\nStep one.\nStep two.\n';

test.each([
  CLEAN.replaceAll('\n', '\r\n'),
  `\n${CLEAN.replaceAll('\n', '  \n')}\n\n`,
  CLEAN.replace('description', 'globs: *.ts,**/*.tsx\nDescription'),
  CLEAN.replace('Ship it: tag, publish', '"Ship it: tag, publish" # why'),
  CLEAN.replace('Ship it: tag, publish', '>\n  Ship it:\n  tag, publish'),
  CLEAN.replace('description', '\x1b[32mdescription\x1b[0m'),
  CLEAN.replace('[发布, ship]', '发布；ship'),
  CLEAN.replace('[发布, ship]', '\n- 发布\n- ship'),
])('%j reads as the clean file does', (file) => {
  expect(read(file)).toEqual({
    name: 'release',
    use: 'Ship it: tag, publish',
    keywords: ['发布', 'ship'],
    body: 'Step one.\nStep two.',
    path: '/path',
    configures: false,
  });
});

test('one with no description is known by its first line', () => {
  expect(read('---\n---\n# How we ship\nText').use).toBe('How we ship');
});

test('a list of keywords may be indented with tabs', () => {
  expect(parsePlaybook('---\nkeywords:\n\t- a\n\t- b\n---\nText', '/a.md', 'a').keywords).toEqual(['a', 'b']);
});
