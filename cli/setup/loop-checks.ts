import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { configure, reply } from '../../core/api/sessions.ts';
import { messageOf } from '../../core/errors.ts';
import { MODES } from '../../core/modes/modes.ts';
import { HubClient } from '../../host/hub-client.ts';
import { pchatInvocation } from '../../host/program.ts';
import { type Checker, type Finding, fail, pass, type Verdict } from '../../hub/lib/doctor-check.ts';
import { stopHubOf } from '../../hub/lock/lock.ts';
import { type Probe, withServer } from '../../hub/setup/doctor/connection.ts';

const FIX = {
  en: 'Reinstall Persistent Chat. If it fails again, report it with this output.',
  zh: '请重新安装可持续对话；如果仍然失败，请附上这段输出反馈。',
};

async function runLoop(hub: HubClient, { call }: Probe): Promise<Finding[]> {
  const token = /ct_\w+/.exec(await call('select_conversation', { cursorTitle: 'pchat doctor' }))?.[0] ?? '';
  let reports = 0;

  /** Waits once for each of `wanted`, which the results must hold in order. */
  async function expectResults(marker: string, wanted: string[]): Promise<Verdict> {
    let wrong: string | undefined;
    for (const text of wanted) {
      reports += 1;
      const result = await call('wait_for_user_input', { 'pchat-token': token, prompt: `Report ${reports}` });
      if (!result.startsWith(marker) || !result.includes(text)) wrong ??= result;
    }
    return wrong === undefined ? pass(`${wanted.length} × ${marker}`) : fail(wrong, FIX);
  }

  const messages = ['The first message', 'The second message'];
  for (const text of messages) await hub.call(reply, { token, text });
  const queue = await expectResults('[USER_MESSAGE]', messages);

  await hub.call(configure, { token, autoContinueDelayMs: 0 });
  const auto = await expectResults('[AUTO_CONTINUE]', ['']);

  await hub.call(configure, { token, continueMode: 'optimize' });
  const steps = MODES.optimize.steps.map(({ instruction }) => instruction.en(undefined));
  const optimize = await expectResults('[AUTO_CONTINUE]', steps);

  return [
    { id: 'loop-queue', title: { en: 'Queueing', zh: '排队' }, ...queue },
    { id: 'loop-auto', title: { en: 'Autocontinue', zh: '自动续跑' }, ...auto },
    { id: 'loop-optimize', title: { en: 'The four optimize steps', zh: '优化四步' }, ...optimize },
  ];
}

/** Runs on a hub and a home of its own, so that no real session, binding or budget is touched. */
export const loopChecks: Checker = async () => {
  const home = await mkdtemp(join(tmpdir(), 'pchat-doctor-'));
  const env = { PCHAT_HOME: home, PCHAT_PORT: '0', PCHAT_LANG: 'en' };
  const hub = new HubClient(env);
  const server = pchatInvocation('mcp');
  try {
    return await withServer({ ...server, env: { ...server.env, ...env } }, (probe) => runLoop(hub, probe));
  } catch (error) {
    return [{ id: 'loop', title: { en: 'The loop', zh: '循环' }, ...fail(messageOf(error), FIX) }];
  } finally {
    hub.close();
    await stopHubOf(home);
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  }
};
