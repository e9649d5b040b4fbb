import { Server } from 'node:http';
import { vi } from 'vitest';
import { setDistFolder } from '../../host/program.ts';
import { startHub } from '../../hub/lifecycle/start.ts';

/**
 * The real hub of a scratch home, in this process so that its router can be looked at. `appOn` gives the express
 * app behind any port that it has opened.
 */
export async function hubInThisProcess(home) {
  for (const [name, value] of Object.entries(home.env)) vi.stubEnv(name, value);
  setDistFolder(home.program);
  const listen = vi.spyOn(Server.prototype, 'listen');
  const hub = await startHub({ env: home.env, host: 'headless' });
  const serverOn = (url) => listen.mock.contexts.find((each) => url.endsWith(`:${each.address()?.port}`));
  return {
    hub,
    appOn: (url) => serverOn(url).listeners('request')[0],
    async stop() {
      await hub.stop('handover');
      listen.mockRestore();
      vi.unstubAllEnvs();
    },
  };
}

/** All that express itself would dispatch to, however it was added: the routes, and the rest by name. */
export function walk({ router }) {
  const flatten = ({ stack }) =>
    stack.flatMap((layer) => (layer.handle.stack ? flatten(layer.handle) : layer));
  const layers = flatten(router);
  return {
    routes: layers.flatMap(({ route }) =>
      Object.keys(route?.methods ?? {}).map((method) => ({ method: method.toUpperCase(), path: route.path })),
    ),
    middleware: layers.filter(({ route }) => !route).map(({ name }) => name),
  };
}

export const nameOf = ({ method, path }) => `${method} ${path}`;
