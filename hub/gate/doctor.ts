import { listGates } from '../../clients/cursor/gate/setup.ts';
import { messageOf } from '../../core/errors.ts';
import { type Checker, fail, pass } from '../lib/doctor-check.ts';

const FIX = {
  en: 'Fix that. Until then, take Cursor off Run Everything.',
  zh: '请先修正；在此之前，请关闭 Cursor 的 Run Everything。',
};

export const gateCheck: Checker = async ({ machine }) => {
  const { gates, problem } = await listGates(machine).catch((error: unknown) => ({
    gates: [],
    problem: messageOf(error),
  }));
  if (gates.length === 0 && !problem) return [];
  const verdict = problem ? fail(problem, FIX) : pass(gates.map(({ project }) => project).join(', '));
  return [{ id: 'cursor-gate', title: { en: 'Cursor: gate', zh: 'Cursor：把关' }, ...verdict }];
};
