import { events } from '../../core/api/hub.ts';
import type { NumberedEvent } from '../events.ts';
import type { Hub } from '../hub.ts';
import { stateOf } from './routes.ts';

/** A reader this far behind has stopped reading. It is dropped, and starts afresh when it comes back. */
const MAX_BACKLOG_BYTES = 32 * 1024 * 1024;

export function serveEventStream(hub: Hub): void {
  hub.api.serve(events, (_, { request, response }) => {
    const send = ({ id, name, data }: NumberedEvent): void => {
      if (response.writableLength > MAX_BACKLOG_BYTES) response.destroy();
      else response.write(`id: ${id}\nevent: ${name}\ndata: ${JSON.stringify(data)}\n\n`);
    };
    response.writeHead(200, {
      'content-type': 'text/event-stream; charset=utf-8',
      'cache-control': 'no-store',
    });
    response.flushHeaders();
    request.socket.setKeepAlive(true, 60_000);

    const missed = hub.events.since(request.get('last-event-id'));
    for (const event of missed ?? [{ id: hub.events.lastId, name: 'state', data: stateOf(hub) }]) send(event);
    response.once('close', hub.events.read(send));
    return {};
  });
}
