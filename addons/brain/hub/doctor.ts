import { check, fail, pass, runCommand, type Verdict, warn } from '../../../hub/lib/doctor-check.ts';
import type { BrainProcess } from '../core/api.ts';
import { readStatus } from './control.ts';

const START = runCommand('pchat brain start');
const LOG = runCommand('pchat brain log');

export const BRAIN_IS_OFF = fail({ en: 'The brain is not running.', zh: '大脑没有运行。' }, START);
export const ABOUT_BRAIN = {
  id: 'brain',
  title: { en: 'OpenAI-compatible endpoint (brain)', zh: '兼容 OpenAI 的接口（大脑）' },
  fix: runCommand('pchat brain config --help'),
};

export function brainVerdict(brain: BrainProcess | null): Verdict {
  if (brain?.problem) return fail(brain.problem, LOG);
  if (!brain?.url) return BRAIN_IS_OFF;
  const { health, url } = brain;
  if (health?.cursor === false) {
    // The failed listing of its models names the path that was tried.
    const { agent, modelsError } = health;
    const detail = {
      en: modelsError ?? `${agent} was not found.`,
      zh: `没有找到 ${agent}。${modelsError ?? ''}`,
    };
    return fail(detail, ABOUT_BRAIN.fix);
  }
  // The brain may lack a variable that signs the agent in from a shell.
  if (health?.modelsError) return fail(health.modelsError, runCommand('pchat brain restart'));
  return health?.status === 'degraded' ? warn(health.lastErrorMsg, LOG) : pass(url);
}

/** It has nothing to say to someone who has not turned the brain on. */
export const brainCheck = check(ABOUT_BRAIN, async ({ machine }) => {
  const { settings, process: brain } = await readStatus(machine.home);
  if (brain?.phase === 'starting')
    return warn({ en: 'It is still starting.', zh: '仍在启动。' }, runCommand('pchat brain status'));
  return settings.enabled || brain ? brainVerdict(brain) : undefined;
});
