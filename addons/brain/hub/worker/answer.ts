import { setTimeout as sleep } from 'node:timers/promises';
import { RunError, type RunEvent } from '../../../../clients/runners/runner.ts';
import { ApiError, wordsOf } from '../../../../core/errors.ts';
import type { Log } from '../../../../hub/log.ts';
import type { FailureCounter } from './failure-counter.ts';
import type { Reply } from './reply.ts';
import { type AgentContext, isUnknownModel, runAgent, type Turn } from './run-agent.ts';

/** With `instantResult` off, a longer text goes out at 200 characters a second. */
const PACED_ABOVE = 100;
const PACED_PIECE = /.{1,10}/gsu;
const PACE_MS = 50;

async function sayPaced(reply: Reply, text: string, signal: AbortSignal): Promise<void> {
  for (const [piece] of text.matchAll(PACED_PIECE)) {
    reply.say(piece);
    if (!signal.aborted) await sleep(PACE_MS);
  }
}

function toolLogger(log: Log, request: string): (event: RunEvent) => void {
  const startedAt = new Map<string, number>();
  return (event) => {
    if (event.type !== 'tool-start' && event.type !== 'tool-end') return;
    const { id, name } = event;
    if (event.type === 'tool-start') {
      startedAt.set(id, Date.now());
      log.info('tool:start', { request, name, id });
    } else {
      const durationMs = Date.now() - (startedAt.get(id) ?? Date.now());
      log.info('tool:done', { request, name, id, durationMs, failed: event.failed });
    }
  };
}

function apiErrorFor(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (!(error instanceof RunError))
    return new ApiError(500, 'internal', {
      en: 'The brain failed. See "pchat brain log".',
      zh: '大脑出错了，请查看“pchat brain log”。',
    });
  if (isUnknownModel(error)) return new ApiError(404, 'model_not_found', wordsOf(error, '找不到这个模型'));
  const words = wordsOf(error, 'Agent 运行失败');
  const cannotStart = error.code === 'missing_binary' || error.code === 'logged_out';
  return cannotStart ? new ApiError(503, error.code, words) : new ApiError(502, 'agent_failed', words);
}

/** Runs one turn into `reply`, whatever becomes of it. Resolves once the agent's processes are gone. */
export async function answer(
  context: AgentContext,
  failures: FailureCounter,
  turn: Turn,
  reply: Reply,
): Promise<void> {
  const { settings, log } = context;
  const { id: request, chat } = turn;
  const startedAt = Date.now();
  const done = (outcome: string): void =>
    log.info('done', { request, outcome, durationMs: Date.now() - startedAt });
  const timeout = AbortSignal.timeout(settings.requestTimeoutMs);
  const signal = AbortSignal.any([turn.signal, timeout]);
  const logTool = toolLogger(log, request);
  const isPaced = chat.body.stream && !settings.instantResult;
  // The pace is the reader's alone: it neither holds the agent up nor counts towards its timeout.
  let paced: Promise<void> = Promise.resolve();
  const inOrder = (write: () => void | Promise<void>): void => {
    if (isPaced) paced = paced.then(write);
    else write();
  };
  const say = (text: string): void | Promise<void> =>
    isPaced && text.length > PACED_ABOVE ? sayPaced(reply, text, turn.signal) : reply.say(text);
  try {
    for await (const event of runAgent(context, { ...turn, signal })) {
      logTool(event);
      if (event.type === 'thinking') inOrder(() => reply.think(event.text));
      if (event.type === 'text') inOrder(() => say(event.text));
      if (event.type !== 'result') continue;
      await paced;
      failures.succeeded();
      done('ok');
      reply.finish('stop', event.usage);
    }
  } catch (error) {
    await paced;
    const timedOut = error === timeout.reason && timeout.aborted;
    const apiError = timedOut
      ? new ApiError(504, 'timeout', {
          en: `The agent did not finish within ${settings.requestTimeoutMs / 1000} s (requestTimeoutMs).`,
          zh: `Agent 没有在 ${settings.requestTimeoutMs / 1000} 秒内完成（requestTimeoutMs）。`,
        })
      : apiErrorFor(error);
    if (apiError.code === 'internal') log.error('request failed', error);
    if (apiError.status >= 500 && !turn.signal.aborted)
      failures.failed(timedOut ? 'timeouts' : 'failures', apiError.message);
    done(apiError.code);
    if (timedOut && reply.hasText) reply.finish('length');
    else reply.fail(apiError);
  }
}
