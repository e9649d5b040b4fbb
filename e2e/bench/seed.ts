// Fills a home through the real store, which is much quicker than through the hub.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { session } from '../../core/session/session.ts';
import { folderDisk } from '../../hub/store/disk.ts';
import { Store } from '../../hub/store/store.ts';
import { type Home, killAndWait } from '../support/home.ts';

export const REPLY = 'Looks good. Now do the same for the address form, and keep the assertions as they are.';
export const REPORT = [
  '**The button was enabled before the quote came back.** It now waits for it.',
  '- read the submit handler\n- traced a failing run',
  '```ts\nawait quote.refresh();\nsetReady(true);\n```',
].join('\n\n');
/** As long as a report with its review. */
export const FULL_REPORT = `${REPORT}\n\n按钮在报价返回之前就可以点击，现在会等待。\n\n`.repeat(4);

const WORKSPACES = 50;

/** Stops the hub for the while. */
async function withStore(home: Home, fill: (store: Store) => unknown): Promise<void> {
  await killAndWait(home.hub, 'SIGTERM');
  const disk = folderDisk(join(home.folder, 'data'));
  const store = await Store.open({ disk, onDamage: console.error, onCompactionError: console.error });
  await fill(store);
  await store.close();
  await home.startHub();
}

function appendMessages(store: Store, token: string, count: number, fieldsOf: (number: number) => object) {
  for (let number = 0; number < count; number++) {
    const id = `m_${number.toString(16).padStart(12, '0')}`;
    const message = { id, at: Date.now(), source: 'user', state: 'delivered', text: REPLY };
    store.append(token, { ...message, ...fieldsOf(number) });
  }
}

export function seedMessages(home: Home, token: string, count: number, fieldsOf = (_number: number) => ({})) {
  return withStore(home, (store) => appendMessages(store, token, count, fieldsOf));
}

/** A session as an agent leaves it after a round of work. */
async function workedSession(home: Home): Promise<string> {
  const agent = await home.connect();
  const token = await agent.select('First', { composerId: randomUUID(), planLabel: 'Checkout' });
  const checkpoint = {
    goal: 'Make the checkout tests pass without changing what they assert',
    decisions: ['The button waits for the quote', 'No retries in the tests'],
    openItems: ['The address form has the same race'],
    files: ['src/checkout/submit.ts', 'src/checkout/quote.ts'],
  };
  await home.reply(token, REPLY);
  await agent.wait(token, 'Ready.');
  agent.wait(token, { prompt: FULL_REPORT, nextStep: 'Fix the address form', checkpoint });
  await home.untilWaiting(token);
  agent.child.stdin.end();
  await home.until(token, ({ dialogueState }) => dialogueState === 'OFF');
  return token;
}

/** Copies of a real session, each with a history in which reports and replies alternate. Gives the tokens. */
export async function seedSessions(home: Home, sessions: number, messagesEach: number): Promise<string[]> {
  const first = await workedSession(home);
  const copies = Array.from({ length: sessions - 1 }, (_, at) => `ct_${at.toString(16).padStart(8, '0')}`);
  const workspaces = Array.from({ length: WORKSPACES }, (_, at) => home.makeFolder(`project-${at}`));
  const report = { source: 'agent', status: 'progress', text: FULL_REPORT, nextStep: 'Fix the address form' };
  await withStore(home, async (store) => {
    for (const token of [first, ...copies]) {
      appendMessages(store, token, messagesEach, (number) => (number % 2 ? report : {}));
      await store.saved();
    }
    const table = await store.table('sessions', session);
    const model = table.get(first);
    for (const [at, token] of copies.entries()) {
      table.set(token, {
        ...model,
        token,
        title: `Fix the checkout race, part ${at}`,
        workspace: workspaces[at % WORKSPACES],
        createdBy: randomUUID(),
        conversation: { ...model.conversation, id: randomUUID() },
      });
    }
  });
  return [first, ...copies];
}
