// Slack's Web API and Socket Mode: threads, blocks and their limits, files, and a chat's history.
import { PERSON, type Saying, type Shown } from './phone.ts';
import { type Answer, SocketPhone } from './socket-phone.ts';

export const SLACK_GROUP = 'C500';

function refuse(error: string, more: Omit<Answer, 'body'> = {}): never {
  throw { ...more, body: { ok: false, error } };
}

export class Slack extends SocketPhone {
  token = 'xoxb-test-token-of-the-stand-in';
  appTokens = ['xapp-1-A0TEST-first-of-the-stand-in', 'xapp-1-A0TEST-second-of-the-stand-in'];
  /** Every message of every chat, oldest first. */
  #history = [];
  #files = new Map<string, Buffer>();
  #count = 0;

  get fields() {
    return { service: 'slack', token: this.token, appToken: this.appTokens[0], apiUrl: `${this.url}/api` };
  }

  revoke(): void {
    this.appTokens = [];
    this.dropConnections();
  }

  /** Gives the id of its thread, which is where answers go. */
  say(text: string, { replyTo, from = PERSON, inGroup, ageMs = 0, photo, attach }: Saying = {}) {
    const ts = this.#timestamp(ageMs);
    const mimetype = photo ? 'image/png' : { voice: 'audio/mp4', file: 'application/pdf' }[attach];
    if (photo) this.#files.set(`/files/${ts}`, photo);
    this.#add({
      ts,
      channel: inGroup ? SLACK_GROUP : `D${from}`,
      user: from,
      text: text
        .replaceAll('&', '&amp;')
        .replaceAll('<', '&lt;')
        .replaceAll('>', '&gt;')
        .replace(/https:\/\/\S+|(\w+\.md)\b/g, (url, name) =>
          name ? `<http://${name}|${name}>` : `<${url}>`,
        ),
      thread_ts: replyTo?.id,
      ...(mimetype && {
        subtype: 'file_share',
        files: [{ mimetype, url_private: `${this.url}/files/${ts}` }],
      }),
    });
    return { id: replyTo?.id ?? ts };
  }

  press(shown: Shown, label: string, { from = PERSON, forwarded = false } = {}): void {
    const { data: value } = shown.buttons.find((each) => each.label.includes(label));
    const container = { channel_id: `D${from}`, message_ts: forwarded ? this.#timestamp() : shown.id };
    this.addPress(() => ({
      type: 'block_actions',
      user: { id: from },
      container,
      actions: [{ value, action_ts: this.#timestamp() }],
    }));
  }

  #timestamp(ageMs = 0): string {
    const micros = (Date.now() - ageMs) * 1000 + (this.#count++ % 1000);
    return `${micros}`.replace(/\d{6}$/, '.$&');
  }

  /** The bot hears its own messages too. */
  #add(message): void {
    this.#history.push(message);
    const channel_type = message.channel === SLACK_GROUP ? 'channel' : 'im';
    this.addMessage({ event: { type: 'message', channel_type, ...message } });
  }

  protected greet(socket): void {
    socket.send('{"type":"hello"}');
  }

  protected frameOf(envelope_id: string, { isPress, payload }): string {
    return JSON.stringify({ envelope_id, type: isPress ? 'interactive' : 'events_api', payload });
  }

  protected read(frame: Buffer): string {
    return JSON.parse(`${frame}`).envelope_id;
  }

  protected async answer({ url, headers }, body: string): Promise<Answer> {
    const token = headers.authorization?.replace('Bearer ', '');
    if (url.startsWith('/files/'))
      return { body: token === this.token ? this.#files.get(url) : Buffer.from('<html>Sign in</html>') };
    const method = url.replace('/api/', '');
    if (!(method === 'apps.connections.open' ? this.appTokens : [this.token]).includes(token))
      refuse('invalid_auth');
    const form = Object.fromEntries(new URLSearchParams(body));
    return { body: { ok: true, ...(await this.#carryOut(method, form, headers.host)) } };
  }

  #carryOut(method: string, form, host: string) {
    if (method === 'apps.connections.open') return { url: `ws://${host}/link` };
    if (method === 'auth.test') return { user: 'pchat', team_id: 'T0TEST' };
    if (method === 'chat.postEphemeral') return void this.toasts.push(form.text);
    if (method.startsWith('conversations.')) return this.#list(form);
    this.raw.push(form);
    if (method === 'chat.postMessage') {
      const seconds = this.limited();
      if (seconds) refuse('ratelimited', { status: 429, headers: { 'retry-after': seconds } });
      const { channel, thread_ts, text } = form;
      const ts = this.#timestamp();
      this.messages.push({ ...checked(form), id: ts, replyTo: thread_ts });
      this.#add({ ts, channel, thread_ts, text, user: 'UBOT', bot_id: 'B1' });
      return { ts };
    }
    if (method !== 'chat.update') refuse('unknown_method');
    const at = this.messages.findLastIndex(({ id }) => id === form.ts);
    if (at < 0) refuse('message_not_found');
    this.messages[at] = { ...this.messages[at], ...checked(form) };
    return { ts: form.ts };
  }

  /** Only once no event is on its way, so that a test knows the order in which the hub gets them. */
  async #list({ channel, ts, oldest = 0, limit = 100 }) {
    await this.acknowledged();
    const all = this.#history.filter((each) => each.channel === channel && Number(each.ts) > Number(oldest));
    if (ts) return { messages: all.filter(({ thread_ts }) => thread_ts === ts).slice(0, limit) };
    const latest = new Map(all.map((each) => [each.thread_ts, each.ts]));
    const firsts = all.filter(({ thread_ts }) => !thread_ts).slice(-limit);
    return { messages: firsts.reverse().map((each) => ({ ...each, latest_reply: latest.get(each.ts) })) };
  }
}

function checked({ channel, text, blocks: json }) {
  const blocks = JSON.parse(json);
  const of = (wanted: string) =>
    blocks.filter(({ type }) => type === wanted).flatMap(({ elements }) => elements);
  const texts = of('rich_text').flatMap(({ elements }) => elements.map((each) => each.text));
  const buttons = of('actions').map((each) => ({ label: each.text.text, data: each.value }));
  if (!text) refuse('no_text');
  if (text.length > 4000 || texts.join('').length > 4000) refuse('msg_too_long');
  const isBad = ({ label, data }) => !label || label.length > 75 || data.length > 2000;
  const names = new Set(of('actions').map(({ action_id }) => action_id));
  if (blocks.length > 50 || blocks.some(({ elements }) => !elements.length) || texts.includes(''))
    refuse('invalid_blocks');
  if (buttons.length > 25 || buttons.some(isBad) || names.size < buttons.length) refuse('invalid_blocks');
  return { chat: channel, text: texts.join('\n\n'), buttons };
}
