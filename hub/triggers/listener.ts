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
export function webhookListener(hub: Hub, stored: Table<Address>, receive: Receive) {
  /** Two changes at once would leave a port open that nothing could close. */
  const serially = pLimit(1);
  let server: Server | undefined;
  let view: ListenerView = {};
  hub.onStop(() => serially(close));

  /** Listens where it was last told to, if anywhere. */
  async function start(): Promise<void> {
    const address = stored.get(ROW);
    if (!address) return;
    await open(address).catch((error: unknown) => {
      view = { problem: messageOf(error) };
    });
  }

  async function move(address: Address | null): Promise<void> {
    await close();
    try {
      if (address) stored.set(ROW, { ...address, port: await open(address) });
      else stored.delete(ROW);
    } catch (error) {
      await start();
      throw new ApiError(409, 'cannot_listen', wordsOf(error, '无法使用这个端口'));
    }
    await hub.store.saved();
  }

  async function open({ host, port }: Address): Promise<number> {
    const app = express().disable('x-powered-by');
    app.post(postEvent.path, async (request, response) => {
      const given = await readInput(postEvent, request, response, { hasKey: false });
      const { id, body } = parseInput(postEvent.input, given);
      sendJson(response, 200, { ok: true, ...(await receive(id, { body, headers: request.headers })) });
    });
    app.use(() => {
      throw new ApiError(404, 'no_such_route', {
        en: 'This port takes only webhooks.',
        zh: '这个端口只接收 Webhook。',
      });
    });
    app.use((error: unknown, _: Request, response: Response, _next: NextFunction) =>
      sendFailure(response, error, hub.log),
    );
    const opened = createServer({ requestTimeout: 30_000, headersTimeout: 10_000 }, app);
    opened.maxConnections = 256;
    await once(opened.listen({ host, port }), 'listening');
    opened.on('error', (error) => hub.log.error('webhook listener failed', error));
    const taken = (opened.address() as AddressInfo).port;
    server = opened;
    view = { url: `http://${host.includes(':') ? `[${host}]` : host}:${taken}` };
    return taken;
  }

  async function close(): Promise<void> {
    const closing = server;
    server = undefined;
    view = {};
    if (closing) await new Promise((done) => closing.close(done).closeAllConnections());
  }

  return { start, view: () => view, set: (address: Address | null) => serially(move, address) };
}
