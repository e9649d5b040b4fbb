// Telegram's Bot API, with the rules that matter to a poller: offsets, one poll at a time, size limits and files.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { PERSON, Phone, type Saying, type Shown } from './phone.ts';

const GROUP = -500;

function refuse(status: number, description: string, parameters?: object): never {
  throw { ok: false, error_code: status, description, parameters };
}

export class Telegram extends Phone {
  token = '123456789:AAEtest-token-of-the-stand-in-0123456789';
  url = '';
  /** Every call, as `{method, body}`. */
  calls = [];
  /** By method, what its next calls get in place of an answer: `hang`, `drop` (once carried out), or a 429's seconds. */
  faults: Record<string, ('hang' | 'drop' | number)[]> = {};
  /** Calls that came before a 429's time was up. */
  tooEarly = 0;
  #limitedUntil = 0;
  #updates = [];
  #past = [];
  #nextUpdate = 5000;
  #nextMessage = 1;
  #files = new Map<string, Buffer>();
  #poll: { wake(): void; end(): void } | undefined;
  #server = createServer(
    (request, response) => void this.#serve(request, response).catch(() => response.destroy()),
  );

  async start(): Promise<this> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    this.#poll?.end();
    this.#server.close().closeAllConnections();
  }

  get fields() {
    return { service: 'telegram', token: this.token, apiUrl: this.url };
  }

  get unacknowledged(): number {
    return this.#updates.length;
  }

  say(text: string, { replyTo, from = PERSON, inGroup, ageMs = 0, photo, attach }: Saying = {}) {
    const id = this.#nextMessage++;
    const size = (width: number, bytes: Buffer) => {
      this.#files.set(`${id}-${width}`, bytes);
      return { file_id: `${id}-${width}`, width, height: width, file_size: bytes.length };
    };
    const media = {
      ...(photo && {
        photo: [size(90, Buffer.from('thumbnail')), size(1280, photo), size(2560, Buffer.from('huge'))],
      }),
      ...(attach === 'voice' && { voice: { file_id: 'voice' } }),
      ...(attach === 'file' && { document: { file_id: 'file', mime_type: 'application/pdf' } }),
    };
    const message = {
      message_id: id,
      date: Math.floor((Date.now() - ageMs) / 1000),
      from: { id: Number(from) },
      chat: inGroup ? { id: GROUP, type: 'group' } : { id: Number(from), type: 'private' },
      reply_to_message: replyTo && { message_id: Number(replyTo.id) },
      ...(photo || attach ? { ...media, caption: text || undefined } : { text }),
    };
    this.#add({ message });
    return { id: `${id}` };
  }

  press(shown: Shown, label: string, { from = PERSON, forwarded = false } = {}): void {
    const { data } = shown.buttons.find((each) => each.label.includes(label));
    const message = {
      message_id: forwarded ? this.#nextMessage++ : Number(shown.id),
      chat: { id: Number(from) },
    };
    this.#add({
      callback_query: { id: `press-${this.#past.length}`, from: { id: Number(from) }, message, data },
    });
  }

  repeat(count: number): void {
    for (const event of this.#past.slice(-count)) this.#queue(event);
  }

  dropConnections(): void {
    this.#server.closeAllConnections();
  }

  /** As after a week with no update, when the next id is any number. */
  restartIds(): void {
    this.#nextUpdate = 7;
  }

  /** Ends the open poll with nothing, as its timeout does. */
  endPoll(): void {
    this.#poll?.wake();
  }

  get isPolled(): boolean {
    return !!this.#poll;
  }

  #add(event): void {
    this.#past.push(event);
    this.#queue(event);
  }

  #queue(event): void {
    this.#updates.push({ update_id: this.#nextUpdate++, ...event });
    this.#poll?.wake();
  }

  async #serve(request, response): Promise<void> {
    const [, isFile, token, method] = /^(\/file)?\/bot([^/]+)\/(.+)$/.exec(request.url);
    if (isFile && token === this.token) return response.end(this.#files.get(method.replace('photos/', '')));
    const body = await json(request);
    this.calls.push({ method, body });
    const fault = this.faults[method]?.shift();
    if (fault === 'hang') return this.changed();
    const answer = await (async () => {
      if (token !== this.token) refuse(401, 'Unauthorized');
      if (method === 'sendMessage' && Date.now() < this.#limitedUntil) this.tooEarly++;
      if (typeof fault === 'number') {
        this.#limitedUntil = Date.now() + fault * 1000 - 10;
        refuse(429, `Too Many Requests: retry after ${fault}`, { retry_after: fault });
      }
      return { ok: true, result: await this.#carryOut(method, body, response) };
    })().catch((refusal) => refusal);
    this.changed();
    if (fault === 'drop') return response.destroy();
    response
      .writeHead(answer.error_code ?? 200, { 'content-type': 'application/json' })
      .end(JSON.stringify(answer));
  }

  #carryOut(method: string, body, response) {
    if (method === 'getUpdates') return this.#getUpdates(body, response);
    if (method === 'getMe') return { id: 123456789, is_bot: true, username: 'pchat_test_bot' };
    if (method === 'getFile')
      return this.#files.has(body.file_id)
        ? { file_path: `photos/${body.file_id}` }
        : refuse(400, 'Bad Request: invalid file_id');
    if (method === 'answerCallbackQuery') return !body.text || this.toasts.push(body.text) > 0;
    if (method === 'sendMessage') {
      const replyTo = body.reply_parameters && `${body.reply_parameters.message_id}`;
      const message = { ...checked(body), id: `${this.#nextMessage++}`, replyTo };
      this.messages.push(message);
      return { message_id: Number(message.id) };
    }
    if (method !== 'editMessageText') refuse(404, 'Not Found');
    const at = this.messages.findLastIndex(({ id }) => id === `${body.message_id}`);
    if (at < 0) refuse(400, 'Bad Request: message to edit not found');
    const edited = { ...this.messages[at], ...checked(body) };
    if (JSON.stringify(edited) === JSON.stringify(this.messages[at]))
      refuse(400, 'Bad Request: message is not modified');
    this.messages[at] = edited;
    return { message_id: body.message_id };
  }

  async #getUpdates({ offset = 0, timeout = 0 }, response) {
    this.#poll?.end();
    const confirm = () => {
      this.#updates = this.#updates.filter(({ update_id }) => update_id >= offset);
    };
    confirm();
    if (this.#updates.length === 0 && timeout > 0) {
      const isCutShort = await new Promise((resolve) => {
        const finish = (isEnded: boolean) => () => {
          clearTimeout(timer);
          if (this.#poll === poll) this.#poll = undefined;
          resolve(isEnded);
        };
        const poll = { wake: finish(false), end: finish(true) };
        const timer = setTimeout(poll.wake, timeout * 1000);
        response.once('close', poll.end);
        this.#poll = poll;
        this.changed();
      });
      if (isCutShort) refuse(409, 'Conflict: terminated by other getUpdates request');
      confirm();
    }
    return this.#updates.slice(0, 100);
  }
}

function checked({ chat_id, text, entities = [], reply_markup }) {
  const buttons = (reply_markup?.inline_keyboard ?? [])
    .flat()
    .map((each) => ({ label: each.text, data: each.callback_data }));
  if (!text?.trim()) refuse(400, 'Bad Request: message text is empty');
  if (text.length > 4096) refuse(400, 'Bad Request: message is too long');
  if (!text.isWellFormed()) refuse(400, 'Bad Request: strings must be encoded in UTF-8');
  if (entities.some(({ offset, length }) => length < 1 || offset + length > text.length))
    refuse(400, "Bad Request: can't parse entities");
  if (buttons.length > 100) refuse(400, 'Bad Request: reply markup is too long');
  if (buttons.some(({ label, data }) => !label || !data || Buffer.byteLength(data) > 64))
    refuse(400, 'Bad Request: BUTTON_DATA_INVALID');
  return { chat: `${chat_id}`, text, buttons };
}
