import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { emptyHome } from '../support/fixtures.ts';
import { repository } from '../triggers/git.ts';
import { scriptedAgent } from './rig/agent.ts';
import { testWith } from './rig/needs.ts';
import { personAtHub } from './rig/night.ts';
import { inOrder } from './rig/script.ts';

const BEYOND_EDIT = {
  claude: (command) => ({ builtIn: 'Bash', args: { command } }),
  codex: (cmd) => ({
    builtIn: 'exec_command',
    args: { cmd, sandbox_permissions: 'require_escalated', justification: 'To run the tests.' },
  }),
};

for (const name of ['claude', 'codex']) {
  testWith([name], `a headless ${name} run that may edit asks the person for more`, async () => {
    const home = emptyHome();
    // Not in /tmp, which Codex leaves open to its commands.
    const outside = mkdtempSync('/var/tmp/pchat-asks-');
    onTestFinished(() => rmSync(outside, { recursive: true, force: true }));
    const touch = (file) => BEYOND_EDIT[name](`touch ${join(outside, file)}`);
    const script = inOrder(touch('refused'), touch('allowed'), { say: 'Tried.\nSTATUS: done' });
    const agent = await scriptedAgent(name, script, { home: home.root });
    Object.assign(home.env, agent.env);
    // The installed hook is there too, and must not ask a second time.
    await home.run(['install', name]);
    await home.startHub();

    const grant = name === 'codex' ? ['--env', 'SCRIPTED_MODEL_KEY'] : [];
    const flags = ['--agent', name, '--permission', 'edit', '--wait', ...grant];
    const run = home.run(['run', 'Test it.', ...flags], { cwd: repository(home) });
    const person = personAtHub(home);
    await person.answers('refused', { decision: 'deny', text: 'Not that one.' });
    await person.sees('allowed');
    expect((await home.get('/api/requests')).requests).toHaveLength(1);
    expect((await home.get('/api/state')).sessions).toMatchObject([{ attention: { kind: 'request' } }]);
    await person.answers('allowed', { decision: 'allow' });

    expect(await run).toMatchObject({ code: 0, stdout: expect.stringContaining('Tried.') });
    expect(agent.turns[1].toolResult).toContain('Not that one.');
    expect(['refused', 'allowed'].filter((file) => existsSync(join(outside, file)))).toEqual(['allowed']);
  });
}
