import { onTestFinished } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { Feishu } from './feishu.ts';
import type { Phone } from './phone.ts';
import { Slack } from './slack.ts';
import { Telegram } from './telegram.ts';

/** The tests that every service has to pass run on each of these. */
export const PHONES: [string, new () => Phone][] = [
  ['telegram', Telegram],
  ['feishu', Feishu],
  ['slack', Slack],
];

export async function runningPhone<Service extends Phone>(Service: new () => Service): Promise<Service> {
  const phone = await new Service().start();
  onTestFinished(() => phone.close());
  return phone;
}

/** A running hub with a paired channel. `fields` go to `POST /api/channels`. */
export async function pairedHome<Service extends Phone>(
  Service: new () => Service,
  fields = {},
  options = {},
) {
  const [home, phone] = await Promise.all([runningHome(options), runningPhone(Service)]);
  return { home, phone, id: await phone.pairWith(home, fields) };
}

export async function newChat(home, title: string, fields = {}): Promise<string> {
  return (await home.post('/api/session/create', { title, ...fields })).session.token;
}

/** Makes a report, and does not stay for the answer. */
export function report(home, token: string, status: string, prompt: string, fields = {}) {
  return home.post('/api/wait/poll', { token, status, prompt, timeoutMs: 1, ...fields });
}

/** The texts of the person's messages to a session, in order. */
export async function saidTo(home, token: string): Promise<string[]> {
  const messages = await home.messages(token, { limit: 5000 });
  return messages
    .filter(({ source, state }) => source === 'user' && state !== 'withdrawn')
    .map(({ text }) => text);
}

export async function problemOf(home): Promise<string | null> {
  return (await home.get('/api/channels')).channels[0].problem;
}

/** A chat whose client makes requests. `ask` gives the decision. */
export async function askingChat(home, title = 'Shop') {
  const conversationId = crypto.randomUUID();
  const agent = await home.connect();
  const token = await agent.select(title, { composerId: conversationId });
  const ask = (asked) => {
    const request = { kind: 'permission', tool: 'Bash', format: 'command', detail: '', ...asked };
    const fields = { key: crypto.randomUUID(), client: 'claude', conversationId, asked: request };
    return home.post('/api/agent/request', fields).then(
      ({ decision }) => decision,
      () => undefined,
    );
  };
  return { agent, token, ask };
}
