// Rules, playbooks and modes as people save them.
import { expect, test } from 'vitest';
import { AT_ONCE, sessionIn } from './goal.testing.ts';

const GBK = Buffer.concat([Buffer.from('## '), Buffer.from('cdcbbfee', 'hex')]);
const ENCODING = expect.stringContaining('encoding is not UTF-8');

async function notesOf(home, token) {
  const { messages } = await home.get('/api/session/messages', { token });
  return messages.filter(({ source }) => source === 'system').map(({ text }) => text);
}

test('a playbook that is left out is named with the cause, in the chat and in the context', async () => {
  const { home, token, report } = await sessionIn(
    {
      '.cursor/rules/gbk.mdc': GBK,
      '.cursor/rules/style.mdc': Buffer.from('\uFEFF代码风格', 'utf16le'),
      '.cursor/rules/web/style.mdc': 'Another style',
    },
    { settings: AT_ONCE },
  );
  await report();
  await expect.poll(() => notesOf(home, token)).toContainEqual(ENCODING);
  expect(await home.get('/api/context', { token })).toMatchObject({
    playbooks: [{ use: '代码风格' }],
    faults: [{ cause: ENCODING }, { cause: expect.stringContaining('same name') }],
  });
});

test('a mode that breaks while in use goes on with its last steps, and the person is told once', async () => {
  const file = '.pchat/modes/tdd.md';
  const { home, token, project, report } = await sessionIn(
    { [file]: '- Write a test' },
    { settings: AT_ONCE },
  );
  await home.post('/api/session/mode', { token, name: 'tdd' });
  project.write({ [file]: GBK });
  await report();
  expect((await report()).text).toContain('Write a test');
  expect((await notesOf(home, token)).filter((text) => text.includes('tdd.md'))).toEqual([ENCODING]);
  expect((await home.get('/api/modes', { token })).faults).toMatchObject([{ cause: ENCODING }]);
});

test('a message that was queued before a restart still gets the catalog', async () => {
  const { home, token, report } = await sessionIn({ '.cursor/rules/release.mdc': 'Publish a release' });
  await home.reply(token, 'Publish the release');
  await home.restartHub();
  expect((await report()).text).toMatch(/> release .*: Publish a release/);
});
