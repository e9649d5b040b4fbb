import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { emptyHome } from '../support/fixtures.ts';
import { commit, git, repository, worktrees, write } from '../triggers/git.ts';
import { scriptedAgent } from './rig/agent.ts';
import { testWith } from './rig/needs.ts';
import { shellOf } from './rig/profiles.ts';

async function hubWith(name, script) {
  const home = emptyHome();
  const agent = await scriptedAgent(name, script, { home: home.root });
  Object.assign(home.env, agent.env);
  await home.startHub();
  return { home, folder: repository(home) };
}

testWith(['claude'], 'three queued tasks run, verify and merge, one of them through a conflict', async () => {
  const { home, folder } = await hubWith('claude', ({ heard }) => {
    const [, marked] = /these files conflict:\W*(\w+\.txt)/.exec(heard) ?? [];
    if (marked) return shellOf('claude', `grep -v '^[<=>]' ${marked} > both && mv both ${marked}`);
    const [, word, file] = /Put (\w+) into (\w+\.txt)/.exec(heard) ?? [];
    if (word) return shellOf('claude', `echo ${word} > ${file}`);
  });
  write(home.root, '.claude/settings.json', JSON.stringify({ permissions: { allow: ['Bash'] } }));
  commit(folder, 'fruit.txt', 'none\n');
  const verified = join(home.root, 'verified');
  const verify = `echo $(cat *.txt) >> ${verified}; ! grep '^<' *.txt`;
  const list = '- [ ] Put apple into fruit.txt\n- [ ] Put leek into soup.txt\n- [ ] Put pear into fruit.txt';
  const flags = ['--agent', 'claude', '--verify', verify];
  const { stdout } = await home.run(['run', 'queue', ...flags, '--', list], { cwd: folder });
  const tokens = stdout.match(/ct_\w+/g);

  for (const token of tokens) await home.until(token, ({ attention }) => attention?.cause === 'goal');
  for (const token of tokens) expect(await home.run(['run', 'merge', token])).toMatchObject({ code: 0 });

  expect(readFileSync(join(folder, 'fruit.txt'), 'utf8')).toBe('pear\napple\n');
  expect(readFileSync(verified, 'utf8')).toMatch(/^apple leek\n.*^pear apple leek\n$/ms);
  expect(git(folder, 'log', '--first-parent', '--format=%s', '-3').split('\n')).toEqual([
    'Merge: Put pear into fruit.txt',
    'Merge: Put leek into soup.txt',
    'Put apple into fruit.txt',
  ]);
  expect([worktrees(folder), git(folder, 'branch'), git(folder, 'status', '-s')]).toEqual([0, '* main', '']);
});

/** The person's own settings, which allow a host that the run does not name. */
const ALLOWING = {
  claude: (root, host) =>
    write(
      root,
      '.claude/settings.json',
      JSON.stringify({ permissions: { allow: ['Bash'] }, sandbox: { network: { allowedDomains: [host] } } }),
    ),
  codex: (root, host) =>
    appendFileSync(
      join(root, '.codex/config.toml'),
      `[sandbox_workspace_write]\nnetwork_access = true\n[features.network_proxy.domains]\n"${host}" = "allow"\n`,
    ),
};

for (const name of ['claude', 'codex'] as const) {
  testWith(
    [name, 'curl', 'bwrap', 'socat'],
    `a ${name} run reaches only the hosts that it names`,
    async () => {
      const hosts = ['127.0.0.2', '127.0.0.3', '127.0.0.4'];
      const [reached, urls, results] = [[], [], []];
      for (const host of hosts) {
        const server = createServer((_, response) => response.end(`${reached.push(host)}`));
        await once(server.listen(0, host), 'listening');
        onTestFinished(() => server.close().closeAllConnections());
        urls.push(`http://${host}:${server.address().port}`);
      }
      // Through the sandbox's proxy, which loopback would skip, and then without it.
      const commands = [
        ...urls.map((url) => `curl -sS --noproxy '' ${url}`),
        `curl -sS --noproxy '*' ${urls[1]}`,
      ];
      const { home, folder } = await hubWith(name, ({ step, toolResult }) => {
        if (toolResult) results.push(toolResult);
        const command = commands[step % (commands.length + 1)];
        return command && shellOf(name, command);
      });
      ALLOWING[name](home.root, hosts[2]);
      const grant = name === 'codex' ? ['--env', 'SCRIPTED_MODEL_KEY'] : [];
      const run = (network) =>
        home.run(['run', 'Fetch.', '--agent', name, '--network', network, '--wait', ...grant], {
          cwd: folder,
        });

      expect(await run(hosts[0])).toMatchObject({ code: 0 });
      expect(reached.splice(0)).toEqual([hosts[0]]);
      expect(await run('none')).toMatchObject({ code: 0 });
      expect(reached).toEqual([]);
      expect(results.filter((result) => /blocked|curl: \(7\)/.test(result))).toHaveLength(7);

      if (name !== 'claude') return;
      write(home.root, '.claude/settings.json', JSON.stringify({ sandbox: { excludedCommands: ['curl'] } }));
      expect(await run('none')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('excludedCommands'),
      });
    },
  );
}
