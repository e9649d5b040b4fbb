import { randomUUID } from 'node:crypto';

export const COMMAND = { kind: 'permission', tool: 'Bash', format: 'command' };

/**
 * Asks as a client's hook does, and resolves once the hub lists the request. `decision` is what the client then
 * gets, and `leave` is the client settling it by itself.
 */
export async function ask(home, conversationId, asked, origin = {}) {
  const listed = async () => (await home.get('/api/requests')).requests.map(({ id }) => id);
  const before = await listed();
  const leaving = new AbortController();
  const input = { key: randomUUID(), client: 'claude', conversationId, asked, ...origin };
  const held = home.post('/api/agent/request', input, { signal: leaving.signal });
  const decision = held.then(
    (answer) => answer.decision,
    () => undefined,
  );
  for await (const _ of home.events()) {
    const id = (await listed()).find((each) => !before.includes(each));
    if (id) return { id, decision, leave: () => leaving.abort() };
  }
}
