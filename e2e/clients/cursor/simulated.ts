import { randomBytes, randomUUID } from 'node:crypto';
import { clientById } from '../../../clients/clients.ts';
import { readHook } from '../../../clients/hooks/read-hook.ts';
import { callTool } from '../../../core/api/agent.ts';
import { DataCatalog } from '../../../hub/data.ts';
import { EventBus } from '../../../hub/events.ts';
import { systemClock } from '../../../hub/lib/clock.ts';
import { Attachments } from '../../../hub/sessions/attachments.ts';
import { combineHooks } from '../../../hub/sessions/loop-hooks.ts';
import { openSessions } from '../../../hub/sessions/sessions.ts';
import { SettingsStore } from '../../../hub/settings.ts';
import { Store } from '../../../hub/store/store.ts';
import { Waking } from '../../../hub/waking/waking.ts';

const nothing = async () => {};
const forgetfulDisk = {
  list: async () => [],
  has: () => true,
  size: nothing,
  overwriteNow: nothing,
  replace: nothing,
  remove: nothing,
  openForAppend: async () => ({ append: nothing, truncate: nothing, close: nothing }),
};

/** The hub's own sessions, hooks and holds with no process or disk around them, so that timers can be faked. */
export async function simulatedHub({
  clock = systemClock,
  client = 'cursor',
  holdMs = undefined,
  wakes = false,
} = {}) {
  const store = await Store.open({ disk: forgetfulDisk, onDamage() {}, onCompactionError() {} });
  const settings = await SettingsStore.open(store, { PCHAT_LANG: 'en' });
  settings.change({ sessionAutoContinue: false });
  const sessions = await openSessions({
    catalog: new DataCatalog([]),
    ...{ store, settings, clock, events: new EventBus(), log: { info() {}, error() {} } },
    loopHooks: combineHooks([]),
    attachments: new Attachments('unused'),
    fingerprintOf: async () => null,
    randomHex: (bytes) => randomBytes(bytes).toString('hex'),
  });
  const waking = new Waking({ store, settings, clock, sessions, log: console });
  const serverId = randomUUID();
  sessions.connections.attach(serverId);

  return {
    ports: {
      after: clock.after,
      async callTool(tool, args) {
        const callId = randomUUID();
        const call = { tool, arguments: args, callId, ageMs: 0, serverId, client, holdMs, receipts: [] };
        // As a server on another machine, for which the hub reads no folder: real I/O would race the clock.
        const parsed = callTool.input.parse({ ...call, filesFolder: 'elsewhere' });
        const { text } = await sessions.tools.call(parsed, new AbortController().signal);
        sessions.tools.takeReceipts([{ callId, outcome: 'written' }]);
        return text;
      },
      async runHooks(payload) {
        const { event, reply } = readHook('cursor', payload) ?? {};
        if (!event) return [];
        // As `--wake` does it.
        const holdsStop = wakes && clientById('cursor').hooks.waker.canStay(event);
        const answer = sessions.hooks.handle({ ...event, holdsStop });
        if (holdsStop && event.kind === 'stop' && !answer.continueWith)
          answer.continueWith = await waking.hold(event.conversationId, new AbortController().signal, true);
        return [reply(answer)];
      },
    },
    reply: (token, text) => sessions.replies.send({ token, text, source: 'user' }),
    session: (token) => sessions.view(sessions.registry.require(token)),
    stop: () => sessions.stop('quit'),
  };
}
