import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import express, { type NextFunction, type Request, type Response } from 'express';
import pLimit from 'p-limit';
import type * as z from 'zod';
import { parseInput } from '../../core/api/parse.ts';
import { type ListenerView, type listenerAddress, postEvent } from '../../core/api/triggers.ts';
import { ApiError, messageOf, wordsOf } from '../../core/errors.ts';
import { sendFailure, sendJson } from '../http/api.ts';
import { readInput } from '../http/read-body.ts';
import type { Hub } from '../hub.ts';
import type { Table } from '../store/table.ts';
import type { Delivery } from './sources/source.ts';

export type Address = z.infer<typeof listenerAddress>;
type Receive = (id: string, delivery: Delivery) => Promise<object>;

const ROW = 'address';

/** A second port for webhooks from outside. It has no other route, so a tunnel to it exposes nothing else. */
export class Listener {
  view: ListenerView = {};
  readonly #hub: Hub;
  readonly #stored: Table<Address>;
  readonly #receive: Receive;
  /** Two changes at once would leave a port open that nothing could close. */
  readonly #serially = pLimit(1);
  #server: Server | undefined;

  constructor(hub: Hub, stored: Table<Address>, receive: Receive) {
    this.#hub = hub;
    this.#stored = stored;
    this.#receive = receive;
    hub.onStop(() => this.#serially(() => this.#close()));
  }

  /** Listens where it was last told to, if anywhere. */
  async start(): Promise<void> {
    const address = this.#stored.get(ROW);
    if (!address) return;
    await this.#open(address).catch((error: unknown) => {
      this.view = { problem: messageOf(error) };
    });
  }

  set(address: Address | null): Promise<void> {
    return this.#serially(() => this.#move(address));
  }

  async #move(address: Address | null): Promise<void> {
    await this.#close();
    try {
      if (address) this.#stored.set(ROW, { ...address, port: await this.#open(address) });
      else this.#stored.delete(ROW);
    } catch (error) {
      await this.start();
      throw new ApiError(409, 'cannot_listen', wordsOf(error, '无法使用这个端口'));
    }
    await this.#hub.store.saved();
  }

  async #open({ host, port }: Address): Promise<number> {
    const app = express().disable('x-powered-by');
    app.post(postEvent.path, async (request, response) => {
      const given = await readInput(postEvent, request, response, { hasKey: false });
      const { id, body } = parseInput(postEvent.input, given);
      sendJson(response, 200, { ok: true, ...(await this.#receive(id, { body, headers: request.headers })) });
    });
    app.use(() => {
      throw new ApiError(404, 'no_such_route', {
        en: 'This port takes only webhooks.',
        zh: '这个端口只接收 Webhook。',
      });
    });
    app.use((error: unknown, _: Request, response: Response, _next: NextFunction) =>
      sendFailure(response, error, this.#hub.log),
    );
    const server = createServer({ requestTimeout: 30_000, headersTimeout: 10_000 }, app);
    server.maxConnections = 256;
    await once(server.listen({ host, port }), 'listening');
    server.on('error', (error) => this.#hub.log.error('webhook listener failed', error));
    const taken = (server.address() as AddressInfo).port;
    this.#server = server;
    this.view = { url: `http://${host.includes(':') ? `[${host}]` : host}:${taken}` };
    return taken;
  }

  async #close(): Promise<void> {
    const server = this.#server;
    this.#server = undefined;
    this.view = {};
    if (server) await new Promise((done) => server.close(done).closeAllConnections());
  }
}
