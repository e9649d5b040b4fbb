import { createContext, Script } from 'node:vm';
import { codeOf } from '../../core/errors.ts';

const script = new Script('work()');
const context = createContext({});

/**
 * What `work` gives, or undefined if it had to be stopped. On the wrong text an innocent pattern runs for
 * hours, and the whole hub would wait.
 */
export function withinTime<Result>(limitMs: number, work: () => Result): Result | undefined {
  context.work = work;
  try {
    return script.runInContext(context, { timeout: limitMs });
  } catch (error) {
    if (codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    context.work = undefined;
  }
}
