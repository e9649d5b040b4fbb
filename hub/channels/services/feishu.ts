// Feishu, and Lark, which is the same service at another address.
import { EventDispatcher, type HttpInstance, LoggerLevel, WSClient } from '@larksuiteoapi/node-sdk';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { sleep } from '../../lib/clock.ts';
import { outgoingOf, proxyFor } from '../../outgoing.ts';
import { type Bot, type BotOptions, type Listener, Refusal } from '../service.ts';
import { cardOf, inboundOf } from './feishu-messages.ts';

const LIMIT_MS = 20_000;
const PONG_SECONDS = 10;
/** Feishu undoes an edit of a card that it gets before the acknowledgement of a press on it. */
const AFTER_PRESS_MS = 300;
const MESSAGES = '/open-apis/im/v1/messages';
/** The SDK would print what it is sent. */
const SILENT = {
  loggerLevel: LoggerLevel.error,
  logger: { error() {}, warn() {}, info() {}, debug() {}, trace() {} },
};

/** The app's own faults and rate limits, which are waited out. Any other code is the fault of one request. */
const FOR_NOW = /^(99991\d{3}|2300(02|06|13|20|27))$/;
const TOKEN_EXPIRED = /^9999166\d$/;

interface Press {
  event_id: string;
  operator: { open_id: string };
  context: { open_chat_id: string; open_message_id: string };
  action: { value?: { data?: string } };
}

interface Listed {
  message_id: string;
  parent_id?: string;
  create_time: string;
  msg_type: string;
  deleted?: boolean;
  sender: { id: string; sender_type: string };
  body: { content: string };
}

/** Requests go by `fetch`: the SDK's own client is 1.5 MB, and knows nothing of our proxy. */
export function openBot({ hub, secrets: { appId, appSecret }, apiUrl, signal }: BotOptions): Bot {
  const { fetch } = outgoingOf(hub);
  let access: { token: string; until: number } | undefined;
  let afterPress: Promise<unknown> | undefined;

  function request(method: string, path: string, body?: object, token?: string): Promise<Response> {
    return fetch(apiUrl + path, {
      method,
      headers: {
        'content-type': 'application/json; charset=utf-8',
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(LIMIT_MS),
    });
  }

  /** A refusal may come with any status, 200 included. */
  async function read<Answer>(response: Response, of?: Refusal['of']): Promise<Answer> {
    if (response.status >= 500) throw new Error(`HTTP ${response.status}`);
    const answer = (await response.json()) as Answer & { code: number; msg: string };
    const { code, msg } = answer;
    if (code === 0) return answer;
    if (TOKEN_EXPIRED.test(`${code}`)) access = undefined;
    const kind = FOR_NOW.test(`${code}`) ? 'for-now' : (of ?? 'request');
    const { host } = new URL(apiUrl);
    const words =
      kind === 'secrets'
        ? {
            en: `${host} refuses the App ID or the App Secret: it is wrong, or has been reset. (${code} ${msg})`,
            zh: `${host} 不接受这个 App ID 或 App Secret：它不正确，或已被重置。（${code} ${msg}）`,
          }
        : { en: `${host} answered ${code}: ${msg}`, zh: `${host} 返回了 ${code}：${msg}` };
    throw new Refusal(kind, words, Number(response.headers.get('x-ogw-ratelimit-reset')) * 1000 || undefined);
  }

  async function signIn(): Promise<string> {
    const secrets = { app_id: appId, app_secret: appSecret };
    const response = await request('POST', '/open-apis/auth/v3/tenant_access_token/internal', secrets);
    const { tenant_access_token: token, expire } = await read<{
      tenant_access_token: string;
      expire: number;
    }>(response, 'secrets');
    access = { token, until: hub.clock.now() + (expire - 60) * 1000 };
    return token;
  }

  const token = async () => (access && hub.clock.now() < access.until ? access.token : signIn());
  const call = async <Answer>(method: string, path: string, body?: object) =>
    read<Answer>(await request(method, path, body, await token()));

  function dispatcherFor(listener: Listener): EventDispatcher {
    return new EventDispatcher(SILENT).register({
      'im.message.receive_v1': ({ sender, message }) =>
        listener.message(inboundOf(message, `${sender.sender_id?.open_id}`)),
      async 'card.action.trigger'({ event_id: id, operator, context, action }: Press) {
        const place = { chat: context.open_chat_id, messageId: context.open_message_id };
        const taking = listener.press({
          id,
          sender: operator.open_id,
          data: `${action.value?.data}`,
          ...place,
        });
        afterPress = taking.then(
          () => sleep({ hub, signal }, AFTER_PRESS_MS),
          () => {},
        );
        const content = (await taking)?.toast;
        return content ? { toast: { type: 'info', content } } : {};
      },
    });
  }

  return {
    async identify() {
      const { bot } = await call<{ bot: { app_name: string } }>('GET', '/open-apis/bot/v3/info');
      const host = apiUrl.includes('larksuite') ? 'applink.larksuite.com' : 'applink.feishu.cn';
      return { name: bot.app_name, link: () => `https://${host}/client/bot/open?appId=${appId}` };
    },

    async send(chat, message) {
      const form = { msg_type: 'interactive', content: cardOf(message) };
      const post = async (path: string, body: object) =>
        (await call<{ data: { message_id: string } }>('POST', MESSAGES + path, body)).data.message_id;
      const alone = () => post('?receive_id_type=chat_id', { ...form, receive_id: chat });
      if (!message.replyTo) return alone();
      // A message that has been recalled takes no reply.
      return post(`/${message.replyTo}/reply`, form).catch((error: unknown) =>
        error instanceof Refusal && error.of === 'request' ? alone() : Promise.reject(error),
      );
    },

    async edit(_, messageId, message) {
      await afterPress;
      await call('PATCH', `${MESSAGES}/${messageId}`, { content: cardOf(message) });
    },

    async download(photo) {
      const response = await request('GET', `${MESSAGES}/${photo}?type=image`, undefined, await token());
      if (!response.ok) await read(response);
      return Buffer.from(await response.arrayBuffer());
    },

    async *history(chat, since) {
      const from = `container_id_type=chat&container_id=${chat}&start_time=${Math.floor(since / 1000)}&page_size=50`;
      for (let page: string | undefined = ''; page !== undefined; ) {
        type Page = { data: { items?: Listed[]; has_more: boolean; page_token: string } };
        const { data }: Page = await call<Page>('GET', `${MESSAGES}?${from}${page}`);
        for (const { sender, deleted, msg_type, body, ...message } of data.items ?? []) {
          const rest = { message_type: msg_type, content: body.content, chat_id: chat, chat_type: 'p2p' };
          if (sender.sender_type === 'user' && !deleted) yield inboundOf({ ...message, ...rest }, sender.id);
        }
        page = data.has_more ? `&page_token=${encodeURIComponent(data.page_token)}` : undefined;
      }
    },

    async listen(listener) {
      // The long connection's own refusal does not say that the secret is at fault.
      await signIn();
      const proxy = await proxyFor(hub, apiUrl);
      const Agent = proxy?.startsWith('socks') ? SocksProxyAgent : HttpsProxyAgent;
      const ending = new AbortController();
      const end = (cause: unknown = null): void => ending.abort(cause);
      const cancelDeadline = hub.clock.after(LIMIT_MS, () =>
        end(new Error('its long connection did not open')),
      );
      const askForAddress = ({ url, data }: { url: string; data: object }) =>
        request('POST', url.slice(apiUrl.length), data)
          .then((response) => read(response, 'for-now'))
          .catch(end);
      const client = new WSClient({
        ...SILENT,
        appId,
        appSecret,
        domain: apiUrl,
        httpInstance: { request: askForAddress } as HttpInstance,
        agent: proxy && new Agent(proxy),
        handshakeTimeoutMs: LIMIT_MS,
        wsConfig: { pingTimeout: PONG_SECONDS },
        onReady() {
          cancelDeadline();
          listener.connected();
        },
        // Left to itself, it waits for minutes between tries and tells of no failure.
        onReconnecting: end,
        onError: end,
      });
      const ended = new Promise((resolve) => ending.signal.addEventListener('abort', resolve));
      signal.addEventListener('abort', () => end(), { signal: ending.signal });
      if (signal.aborted) end();
      else await client.start({ eventDispatcher: dispatcherFor(listener) });
      await ended;
      cancelDeadline();
      client.close({ force: true });
      if (ending.signal.reason) throw ending.signal.reason;
    },
  };
}
