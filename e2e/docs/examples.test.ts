import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, test } from 'vitest';
import { readPages } from './pages.ts';
import { Reader, TOKEN } from './reader.ts';

/** One test starts a process for each command of a whole page. */
const LONG = { timeout: 180_000 };

const runnable = (page) => page.shellBlocks.filter(({ notRun }) => !notRun);

/** What a page promises that its examples do, beyond ending well. */
const OUTCOMES = {
  async 'docs/reference.md'({ reader, printed, expect }) {
    expect(await reader.messages(TOKEN)).toMatchObject([{ source: 'script', text: 'CI is green.' }]);
    expect(printed).toContain('"sessions":[');
  },
  async 'docs/goals.md'({ reader, expect }) {
    expect(JSON.stringify((await reader.get('/api/goal', { token: TOKEN })).goal.verify)).toContain(
      'npm test',
    );
  },
  'docs/triggers.md': ({ printed, expect }) => expect(printed).toContain('"outcome":"queued"'),
  'docs/add-ons.md'({ printed, expect }) {
    expect(printed).toContain('"matched": true');
    expect(printed).toMatch(/"content":"ok".*\[DONE\]/s);
  },
};

function newReader({ onTestFinished }) {
  const reader = new Reader();
  onTestFinished(() => reader.dispose());
  return reader.arrive();
}

describe.skipIf(process.platform === 'win32').concurrent('the shell examples', LONG, () => {
  const pages = [...readPages().values()].filter((page) => runnable(page).length > 0);

  test('include those whose outcome is checked', ({ expect }) => {
    expect(pages.map(({ path }) => path)).toEqual(expect.arrayContaining(Object.keys(OUTCOMES)));
  });

  test.for(pages.map((page) => [page.path, page]))('of %s work, in order', async ([path, page], context) => {
    const reader = await newReader(context);
    let printed = '';
    for (const { script } of runnable(page)) printed += await reader.type(script);
    await OUTCOMES[path]?.({ reader, printed, expect: context.expect });
  });

  test('fail when they are wrong, and reach no server but their own', async (context) => {
    const { expect, onTestFinished } = context;
    const reader = await newReader(context);
    let connections = 0;
    const other = createServer((socket) => {
      connections += 1;
      socket.destroy();
    });
    onTestFinished(() => void other.close());
    await once(other.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${other.address().port}`;

    await expect(reader.type('pchat config maxFrobs=1\ntrue')).rejects.toThrow('maxFrobs');
    await expect(reader.type('curl http://127.0.0.1:13458/api/state')).rejects.toThrow('401');
    await expect(reader.type('npm --version')).rejects.toThrow('command not found');
    await expect(reader.type(`PCHAT_URL=${url} pchat status`)).rejects.toThrow('may not reach');
    expect(await reader.type(`curl ${url}/api/health`)).toContain('persistent-chat');
    expect(connections).toBe(0);
  });
});
