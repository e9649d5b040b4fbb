import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Request, Response } from 'express';
import { ApiError } from '../../../../core/errors.ts';
import { distPath } from '../../../../host/program.ts';
import { systemClock } from '../../../../hub/lib/clock.ts';
import { Signal } from '../../../../hub/lib/signal.ts';
import type { BrainHealth } from '../../core/api.ts';
import { answer } from './answer.ts';
import { conversationKey } from './conversation-key.ts';
import { FailureCounter } from './failure-counter.ts';
import { Reply } from './reply.ts';
import { readChatRequest } from './request.ts';
import { RequestQueue } from './request-queue.ts';
import type { AgentContext } from './run-agent.ts';

const CALLER_GONE = { en: 'The caller has gone.', zh: '调用方已断开。' };
const STOPPING = { en: 'The brain is stopping or restarting.', zh: '大脑正在停止或重启。' };

/** What stands behind the three routes. */
export class Brain {
  /** Its health may have changed. */
  readonly changed = new Signal();
  /** It has failed too often, and no request is open. */
  readonly needsRestart = new Signal();
  port = 0;
  readonly #context: AgentContext;
  readonly #queue: RequestQueue;
  readonly #failures = new FailureCounter(
    systemClock,
    () => void this.#queue.idle().then(() => this.needsRestart.emit()),
  );
  readonly #open = new Set<AbortController>();
  /** This bundle names every other by a hash of its content. */
  readonly #scriptHash = createHash('sha256')
    .update(readFileSync(distPath('cli.cjs')))
    .digest('hex')
    .slice(0, 12);

  constructor(context: AgentContext) {
    this.#context = context;
    this.#queue = new RequestQueue(context.settings.maxConcurrent);
  }

  async health(): Promise<BrainHealth> {
    const { agent, conversations } = this.#context;
    const binary = await agent.binary().catch(() => undefined);
    return {
      ...this.#failures.report(),
      agent: agent.id,
      cursor: binary !== undefined,
      port: this.port,
      sessions: conversations.size,
      models: agent.known.length,
      modelsError: agent.modelsError,
      scriptHash: this.#scriptHash,
    };
  }

  async models(): Promise<object> {
    const { agent } = this.#context;
    const data = (await agent.models()).map(({ id, label }) => ({
      id,
      object: 'model',
      created: 0,
      owned_by: agent.id,
      name: label,
    }));
    this.changed.emit();
    return { object: 'list', data };
  }

  async complete(body: unknown, { headers }: Request, response: Response): Promise<void> {
    const { settings, log } = this.#context;
    const chat = readChatRequest(body);
    const key = conversationKey(chat, headers);
    const reply = new Reply(response, chat, settings.forwardThinking);
    const controller = new AbortController();
    const onClose = (): void => {
      if (!response.writableEnded) controller.abort(new ApiError(499, 'cancelled', CALLER_GONE));
    };
    if (response.destroyed) onClose();
    response.once('close', onClose);

    const session = key ? `${key.digest.slice(0, 8)} (${key.source})` : 'none';
    log.info('request', { request: reply.id, model: chat.model, session });
    const turn = {
      id: reply.id,
      chat,
      key: key?.digest,
      isKeyShared: key?.source === 'prompt_cache_key',
      signal: controller.signal,
    };
    this.#open.add(controller);
    try {
      await this.#queue.run(turn.key, () => answer(this.#context, this.#failures, turn, reply));
    } finally {
      this.#open.delete(controller);
      this.changed.emit();
    }
  }

  /** Tells every open request why it ends, and waits for its agent to go. */
  close(): Promise<void> {
    for (const controller of this.#open) controller.abort(new ApiError(503, 'stopping', STOPPING));
    return this.#queue.idle();
  }
}
