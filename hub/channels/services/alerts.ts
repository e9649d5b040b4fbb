// The services that a channel can only send to.
import { createHmac } from 'node:crypto';
import type { AlertChannel, AlertService } from '../../../core/api/channels.ts';
import { piecesOf, withoutSecrets } from '../../../core/text/without-secrets.ts';
import type { Hub } from '../../hub.ts';
import { outgoingOf } from '../../outgoing.ts';
import { Refusal } from '../service.ts';

interface Alert {
  kind: string;
  /** The kind in the person's language, and the session's title. */
  title: string;
  text: string;
}

interface Address {
  url: string;
  secret?: string;
}

interface Post {
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body: string;
}

const LIMIT_MS = 15_000;
/** Far more than is shown, so that no secret is cut in two before it is hidden. */
const ANSWER_CHARS = 20_000;

const SERVICES: Record<AlertService, (alert: Alert, secret: string | undefined) => Post> = {
  // The title goes in the query, since a header cannot hold every character.
  ntfy: ({ title, text }, secret) => ({
    query: { title },
    headers: {
      'content-type': 'text/plain; charset=utf-8',
      ...(secret && { authorization: `Bearer ${secret}` }),
    },
    body: text,
  }),

  slack({ title, text }) {
    const plain = `${title}\n${text}`
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;');
    return { body: JSON.stringify({ text: plain, mrkdwn: false, unfurl_links: false }) };
  },

  feishu({ title, text }, secret) {
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signed = secret && {
      timestamp,
      sign: createHmac('sha256', `${timestamp}\n${secret}`).digest('base64'),
    };
    // Feishu has no escape for its <at> tag, which can call a whole group.
    const content = { text: `${title}\n${text}`.replace(/<(?=\/?at\b)/gi, '＜') };
    return { body: JSON.stringify({ ...signed, msg_type: 'text', content }) };
  },

  webhook(alert, secret) {
    const body = JSON.stringify({ source: 'persistent-chat', ...alert });
    const signature = secret && `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
    return { body, headers: signature ? { 'x-hub-signature-256': signature } : undefined };
  },
};

/** A failure never quotes the address, which is a credential. */
export async function sendAlert(
  hub: Hub,
  channel: AlertChannel,
  address: Address,
  alert: Alert,
): Promise<void> {
  const { service, host } = channel;
  const { query = {}, headers, body } = SERVICES[service](alert, address.secret);
  const url = new URL(address.url);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const response = await outgoingOf(hub).fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
    redirect: 'manual',
    signal: AbortSignal.timeout(LIMIT_MS),
  });
  const answer = (await response.text().catch(() => '')).slice(0, ANSWER_CHARS);
  // Feishu refuses with a 200 and a code.
  if (response.ok && !(service === 'feishu' && /"code"\s*:\s*[1-9]/.test(answer))) return;
  const secrets = piecesOf(url.pathname, url.search, address.secret);
  const said = withoutSecrets(answer.replaceAll(url.pathname, '/…'), secrets).slice(0, 200);
  const words = {
    en: `${host} answered ${response.status}: ${said}`,
    zh: `${host} 返回了 ${response.status}：${said}`,
  };
  throw new Refusal('for-now', words, Number(response.headers.get('retry-after')) * 1000 || undefined);
}
