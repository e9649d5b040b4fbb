import { randomBytes } from 'node:crypto';
import type { Response } from 'express';
import type { Usage } from '../../../../clients/runners/runner.ts';
import type { ApiError } from '../../../../core/errors.ts';
import { sendJson } from '../../../../hub/http/api.ts';
import type { BrainSettings } from '../../core/api.ts';
import type { ChatRequest } from './request.ts';

/** No event flows while a tool runs, and clients give up on a silent stream. */
const KEEP_ALIVE_MS = 15_000;

type Field = 'content' | 'reasoning_content';

function errorBody({ status, code, message }: ApiError): object {
  const known = { 401: 'authentication_error', 403: 'permission_error', 429: 'rate_limit_error' }[status];
  const type = known ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  return { error: { message, type, param: null, code } };
}

export function sendError(response: Response, error: ApiError): void {
  // OpenAI's clients repeat a 5xx by themselves, and the agent may already have acted.
  if (error.status >= 500) response.setHeader('x-should-retry', 'false');
  sendJson(response, error.status, errorBody(error));
}

function usageBody({ input, output, cacheRead, cacheWrite }: Usage): object {
  const prompt = input + cacheRead + cacheWrite;
  return {
    prompt_tokens: prompt,
    completion_tokens: output,
    total_tokens: prompt + output,
    prompt_tokens_details: { cached_tokens: cacheRead },
  };
}

/**
 * One answer in OpenAI's format, streamed or whole. A stream's headers wait for its first piece, so that an
 * early failure has a true status, which is what makes a caller try its fallback model.
 */
export class Reply {
  readonly id = `chatcmpl-${randomBytes(12).toString('hex')}`;
  hasText = false;
  readonly #response: Response;
  readonly #chat: ChatRequest;
  readonly #thinking: BrainSettings['forwardThinking'];
  readonly #created = Math.floor(Date.now() / 1000);
  readonly #message: Partial<Record<Field, string>> = { content: '' };
  #isQuoting = false;

  constructor(response: Response, chat: ChatRequest, thinking: BrainSettings['forwardThinking']) {
    this.#response = response;
    this.#chat = chat;
    this.#thinking = thinking;
    if (!chat.body.stream || response.destroyed) return;
    const keepAlive = setInterval(() => this.#write(': waiting\n\n'), KEEP_ALIVE_MS);
    response.once('close', () => clearInterval(keepAlive));
  }

  say(text: string): void {
    this.#add('content', this.#isQuoting ? `\n\n---\n\n${text}` : text);
    this.#isQuoting = false;
    this.hasText = true;
  }

  think(text: string): void {
    if (this.#thinking === 'reasoning_content') this.#add('reasoning_content', text);
    if (this.#thinking !== 'content') return;
    const opening = this.#isQuoting ? '' : `${this.hasText ? '\n\n' : ''}> 💭 `;
    this.#add('content', opening + text.replaceAll('\n', '\n> '));
    this.#isQuoting = true;
  }

  /** Usage that the CLI did not report is left out, and never made up. */
  finish(finish_reason: 'stop' | 'length', usage?: Usage): void {
    const counted = usage && { usage: usageBody(usage) };
    const { stream, stream_options } = this.#chat.body;
    if (!stream) {
      const message = { role: 'assistant', refusal: null, ...this.#message };
      const choices = [{ index: 0, message, logprobs: null, finish_reason }];
      sendJson(this.#response, 200, { ...this.#head('chat.completion'), choices, ...counted });
      return;
    }
    this.#write(this.#chunk({}, finish_reason));
    if (counted && stream_options?.include_usage) {
      this.#write(event({ ...this.#head('chat.completion.chunk'), choices: [], ...counted }));
    }
    this.#response.end('data: [DONE]\n\n');
  }

  fail(error: ApiError): void {
    if (this.#response.writableEnded) return;
    if (this.#response.headersSent) this.#response.end(`${event(errorBody(error))}data: [DONE]\n\n`);
    else sendError(this.#response, error);
  }

  #add(field: Field, text: string): void {
    if (this.#chat.body.stream) this.#write(this.#chunk({ [field]: text }));
    else this.#message[field] = (this.#message[field] ?? '') + text;
  }

  #head(object: string): object {
    return { id: this.id, object, created: this.#created, model: this.#chat.model };
  }

  #chunk(delta: object, finish_reason: string | null = null): string {
    return event({ ...this.#head('chat.completion.chunk'), choices: [{ index: 0, delta, finish_reason }] });
  }

  #write(text: string): void {
    const response = this.#response;
    if (response.writableEnded) return;
    if (!response.headersSent) {
      response.writeHead(200, {
        'content-type': 'text/event-stream; charset=utf-8',
        'cache-control': 'no-store',
        'x-accel-buffering': 'no',
      });
      response.write(this.#chunk({ role: 'assistant', content: '' }));
    }
    response.write(text);
  }
}

function event(data: object): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}
