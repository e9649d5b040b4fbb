import { refuseInDemo } from '../../../hub/demo/routes.ts';
import type { Capability, Hub } from '../../../hub/hub.ts';
import { lazy } from '../../../hub/lib/lazy.ts';
import * as routes from '../core/api.ts';
import { noticeLost, terminalRecord } from './record.ts';

export const terminalsCapability: Capability = {
  data: {
    tables: { terminals: { local: true } },
    purge: { names: { terminals: { 't[0-9a-f]{12}|tmux\\.sock': true } } },
    beforePurge: async (home) => (await import('./tmux.ts')).endTmuxOf(home),
  },
  start,
};

async function start(hub: Hub): Promise<void> {
  const { api } = hub;
  refuseInDemo(hub, routes.createTerminal);
  const records = await hub.store.table('terminals', terminalRecord);
  const lost = noticeLost(hub, records);

  let release: (() => void) | undefined;
  const load = lazy(async () => {
    const parts = await import('./loaded.ts');
    const terminals = parts.manageTerminals(hub, records, lost);
    release = terminals.release;
    await terminals.rejoinAll();
    return { ...parts, terminals };
  });
  hub.onStop(() => release?.());

  api.serve(routes.listTerminals, async () => {
    const terminals = records.size > 0 ? (await load()).terminals.list() : [];
    return { terminals, endsWithHub: terminals.filter(({ backend }) => backend === 'pty').length };
  });
  api.serve(routes.terminalBackend, async () => {
    const { chooseBackend } = await import('./backend.ts');
    const { backend, note } = await chooseBackend(hub.env, hub.settings.language);
    return { backend, note };
  });
  api.serve(routes.createTerminal, async (request) => (await load()).terminals.create(request));

  api.serve(routes.execInTerminal, async (request, { callerGone }) => {
    const { terminals, exec } = await load();
    return exec(terminals.get(request.name), request, terminals.callerOf(callerGone()));
  });
  api.serve(routes.readTerminal, async (request, { callerGone }) => {
    const { terminals, read } = await load();
    return read(terminals.get(request.name), request, terminals.callerOf(callerGone()));
  });
  api.serve(routes.sendToTerminal, async (request) => {
    const { terminals, send } = await load();
    await send(terminals.get(request.name), request);
    return {};
  });
  api.serve(routes.typeInTerminal, async ({ name, data }) => {
    const { terminals, type } = await load();
    await type(terminals.get(name), data);
    return {};
  });
  api.serve(routes.watchTerminal, async ({ name, columns, rows }, { response }) => {
    const { terminals, watch } = await load();
    const size = columns && rows ? { columns, rows } : undefined;
    if (!response.destroyed) watch(terminals.get(name), size, response, terminals.announce);
    return {};
  });

  api.serve(routes.closeTerminal, async ({ name }) => {
    await (await load()).terminals.close([name]);
    return {};
  });
  api.serve(routes.closeTerminals, async ({ token }) => {
    const { terminals } = await load();
    const chosen = terminals.list().filter((terminal) => token === undefined || terminal.token === token);
    const closed = chosen.map(({ name }) => name);
    await terminals.close(closed);
    return { closed };
  });
}
