import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Request, Response } from 'express';
import { ApiError } from '../../../../core/errors.ts';
import { distPath } from '../../../../host/program.ts';
import { systemClock } from '../../../../hub/kit/clock.ts';
import { Signal } from '../../../../hub/kit/signal.ts';
import type { BrainHealth } from '../../core/api.ts';
import { answer } from './answer.ts';
import { conversationKey } from './conversation-key.ts';
import type { Speaker } from './converse.ts';
import { Reply } from './reply.ts';
import { readChatRequest } from './request.ts';
import { Turns } from './turns.ts';
import { Vitals } from './vitals.ts';

/** What stands behind the three routes. */
export class Brain {
  /** Its health may have changed. */
  readonly changed = new Signal();
  /** It has failed too often, and no request is open. */
  readonly wornOut = new Signal();
  port = 0;
  readonly #speaker: Speaker;
  readonly #turns: Turns;
  readonly #vitals = new Vitals(systemClock, () => void this.#turns.idle().then(() => this.wornOut.emit()));
  readonly #open = new Set<AbortController>();
  /** This bundle names every other by a hash of its content. */
  readonly #scriptHash = createHash('sha256')
    .update(readFileSync(distPath('cli.mjs')))
    .digest('hex')
    .slice(0, 12);

  constructor(speaker: Speaker) {
    this.#speaker = speaker;
    this.#turns = new Turns(speaker.settings.maxConcurrent);
  }

  async health(): Promise<BrainHealth> {
    const { agent, conversations } = this.#speaker;
    const cursor = await agent.binary().then(
      () => true,
      () => false,
    );
    return {
      ...this.#vitals.report(),
      agent: agent.id,
      cursor,
      port: this.port,
      sessions: conversations.size,
      models: agent.known.length,
      modelsError: agent.modelsError,
      scriptHash: this.#scriptHash,
    };
  }

  async models(): Promise<object> {
    const { agent } = this.#speaker;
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
    const { settings, log } = this.#speaker;
    const chat = readChatRequest(body);
    const key = conversationKey(chat, headers);
    const reply = new Reply(response, chat, settings.forwardThinking);
    const ending = new AbortController();
    const onClose = (): void => {
      if (!response.writableEnded) ending.abort(new ApiError(499, 'cancelled', 'The caller has gone.'));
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
      signal: ending.signal,
    };
    this.#open.add(ending);
    try {
      await this.#turns.take(turn.key, () => answer(this.#speaker, this.#vitals, turn, reply));
    } finally {
      this.#open.delete(ending);
      this.changed.emit();
    }
  }

  /** Tells every open request why it ends, and waits for its agent to go. */
  close(): Promise<void> {
    for (const ending of this.#open)
      ending.abort(new ApiError(503, 'stopping', 'The brain is stopping or restarting.'));
    return this.#turns.idle();
  }
}
