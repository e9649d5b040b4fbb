// Feishu's open API and long connection: access tokens, cards and their limits, pictures, and a chat's history.
import protobuf from 'protobufjs';
import { PERSON, type Saying, type Shown } from './phone.ts';
import { type Answer, SocketPhone } from './socket-phone.ts';

const Frame = protobuf
  .parse(
    `message Header { required string key = 1; required string value = 2; }
    message Frame {
      required uint64 SeqID = 1; required uint64 LogID = 2; required int32 service = 3; required int32 method = 4;
      repeated Header headers = 5; optional bytes payload = 8;
    }`,
  )
  .root.lookupType('Frame');

const APP_ID = 'cli_0123456789abcdef';
const CLIENT_CONFIG = { PingInterval: 120, ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 0 };

function refuse(code: number, msg: string, status = 400, headers = {}): never {
  throw { status, headers, body: { code, msg } };
}

function encoded(method: number, headers: object, payload: object): Uint8Array {
  const pairs = Object.entries(headers).map(([key, value]) => ({ key, value }));
  const frame = { SeqID: 0, LogID: 0, service: 1, method, headers: pairs };
  return Frame.encode({ ...frame, payload: Buffer.from(JSON.stringify(payload)) }).finish();
}

export class Feishu extends SocketPhone {
  secret = 'theSecretOfTheStandIn0123456789ab';
  accessToken = 't-first';
  #history = [];
  #files = new Map<string, Buffer>();
  #count = 0;

  get fields() {
    return { service: 'feishu', appId: APP_ID, appSecret: this.secret, apiUrl: this.url };
  }

  revoke(): void {
    this.secret = 'reset';
    this.dropConnections();
  }

  say(text: string, { replyTo, from = PERSON, inGroup, ageMs = 0, photo, attach }: Saying = {}) {
    const id = `om_${this.#count++}`;
    const image = { image_key: `img_${id}` };
    this.#files.set(`${id}/resources/${image.image_key}`, photo);
    const post = { title: '', content: [[{ tag: 'img', ...image }], [{ tag: 'text', text }]] };
    const [message_type, content] = (attach && [
      { voice: 'audio', file: 'file' }[attach],
      { file_key: 'file' },
    ]) ??
      (photo && (text ? ['post', post] : ['image', image])) ?? ['text', { text }];
    const message = {
      message_id: id,
      parent_id: replyTo?.id,
      create_time: `${Date.now() - ageMs}`,
      chat_id: inGroup ? 'oc_group' : `oc_${from}`,
      chat_type: inGroup ? 'group' : 'p2p',
      message_type,
      content: JSON.stringify(content),
    };
    const { chat_type, message_type: msg_type, content: json, ...listed } = message;
    this.#history.push({
      ...listed,
      msg_type,
      body: { content: json },
      sender: { id: from, sender_type: 'user' },
    });
    this.addMessage(
      this.#event('im.message.receive_v1', { sender: { sender_id: { open_id: from } }, message }),
    );
    return { id };
  }

  press(shown: Shown, label: string, { from = PERSON, forwarded = false } = {}): void {
    const { data } = shown.buttons.find((each) => each.label.includes(label));
    const context = {
      open_chat_id: `oc_${from}`,
      open_message_id: forwarded ? `om_${this.#count++}` : shown.id,
    };
    const press = { operator: { open_id: from }, action: { value: JSON.parse(data) }, context };
    this.addPress(() => this.#event('card.action.trigger', press));
  }

  #event(event_type: string, event: object) {
    return { schema: '2.0', header: { event_id: `event-${this.#count++}`, event_type }, event };
  }

  /** Waits for its first ping. The SDK misses a frame that comes with the handshake, whose repeat is out of order. */
  protected greet(socket): Promise<unknown> {
    return new Promise((resolve) => socket.once('message', resolve));
  }

  protected frameOf(message_id: string, { payload }): Uint8Array {
    return encoded(1, { type: 'event', message_id, sum: '1', seq: '0', trace_id: message_id }, payload);
  }

  protected read(bytes: Buffer, socket): string | undefined {
    const { method, headers, payload } = Frame.toObject(Frame.decode(bytes));
    if (method === 0) return void socket.send(encoded(0, { type: 'pong' }, CLIENT_CONFIG));
    const { code, data } = JSON.parse(`${payload}`);
    const toast = data && JSON.parse(`${Buffer.from(data, 'base64')}`).toast;
    if (toast) this.toasts.push(toast.content);
    return code === 200 ? headers.find(({ key }) => key === 'message_id').value : undefined;
  }

  protected async answer({ method, url, headers }, json: string): Promise<Answer> {
    const { pathname: path, searchParams: query } = new URL(url, this.url);
    const body = json && JSON.parse(json);
    if (path === '/callback/ws/endpoint') {
      if (body.AppID !== APP_ID || body.AppSecret !== this.secret) refuse(514, 'auth failed', 200);
      const URL = `ws://${headers.host}/ws?device_id=1&service_id=1`;
      return { body: { code: 0, data: { URL, ClientConfig: CLIENT_CONFIG } } };
    }
    if (path === '/open-apis/auth/v3/tenant_access_token/internal') {
      if (body.app_id !== APP_ID || body.app_secret !== this.secret) refuse(10014, 'app secret invalid', 200);
      return { body: { code: 0, tenant_access_token: this.accessToken, expire: 7200 } };
    }
    if (headers.authorization !== `Bearer ${this.accessToken}`) refuse(99991663, 'Invalid access token');
    if (path === '/open-apis/bot/v3/info') return { body: { code: 0, bot: { app_name: 'pchat' } } };
    const rest = /^\/open-apis\/im\/v1\/messages\/?(.*)/.exec(path)[1];
    if (method === 'GET' && rest) return { body: this.#files.get(rest) ?? refuse(234003, 'File not in msg') };
    const data =
      method === 'GET' ? await this.#list(Object.fromEntries(query)) : this.#write(method, rest, body);
    return { body: { code: 0, data } };
  }

  #write(method: string, rest: string, body) {
    this.raw.push(body);
    if (method === 'PATCH') {
      const at = this.messages.findLastIndex(({ id }) => id === rest);
      if (at < 0) refuse(230011, 'The message was withdrawn');
      // The acknowledgement of a press puts its card back as it was.
      const isUndone = this.unacknowledgedPresses.some(({ event }) => event.context.open_message_id === rest);
      if (!isUndone) this.messages[at] = { ...this.messages[at], ...checked(body) };
      return {};
    }
    const seconds = this.limited();
    if (seconds)
      refuse(99991400, 'request trigger frequency limit', 429, { 'x-ogw-ratelimit-reset': seconds });
    const replyTo = rest.replace('/reply', '') || undefined;
    const chat =
      body.receive_id ?? this.#history.findLast(({ message_id }) => message_id === replyTo).chat_id;
    const id = `om_${this.#count++}`;
    this.messages.push({ ...checked(body), id, chat, replyTo });
    const listed = { message_id: id, chat_id: chat, create_time: `${Date.now()}`, msg_type: 'interactive' };
    this.#history.push({ ...listed, body: { content: '{}' }, sender: { id: APP_ID, sender_type: 'app' } });
    return { message_id: id };
  }

  /** Only once no event is on its way, so that a test knows the order in which the hub gets them. */
  async #list({ container_id, start_time, page_size, page_token = 0 }) {
    await this.acknowledged();
    if (page_size > 50) refuse(99992402, 'field validation failed');
    const all = this.#history.filter(
      (each) => each.chat_id === container_id && each.create_time >= start_time * 1000,
    );
    const end = Number(page_token) + Number(page_size);
    return { items: all.slice(page_token, end), has_more: end < all.length, page_token: `${end}` };
  }
}

function checked(request) {
  if (Buffer.byteLength(JSON.stringify(request)) > 30 * 1024) refuse(230025, 'The message is too long');
  const { config, header, body } = JSON.parse(request.content);
  if (!config.update_multi || body.elements.length > 200) refuse(230099, 'Failed to create card content');
  const of = (wanted: string) => body.elements.filter(({ tag }) => tag === wanted);
  const buttons = of('button').map(({ text, behaviors: [{ value }] }) => {
    if (typeof value !== 'object' || text.content.length > 100)
      refuse(230099, 'Failed to create card content');
    return { label: text.content, data: JSON.stringify(value) };
  });
  const texts = [header?.title, ...of('div').map(({ text }) => text)].filter(Boolean);
  return { text: texts.map(({ content }) => content).join('\n\n'), buttons };
}
