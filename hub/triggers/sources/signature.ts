import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { ApiError } from '../../../core/errors.ts';
import { parseOrUndefined } from '../../../core/json.ts';
import type { Delivery } from './source.ts';

export interface Signing {
  header: string;
  holds(delivery: Delivery, secret: string): boolean;
}

function isSame(given: unknown, wanted: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return typeof given === 'string' && timingSafeEqual(digest(given), digest(wanted));
}

/** An HMAC-SHA256 of the body in hex. The header may list several, as it does while a secret is rotated. */
export function hexSigning(header: string, prefix = ''): Signing {
  return {
    header,
    holds({ body, headers }, secret) {
      const wanted = prefix + createHmac('sha256', secret).update(body).digest('hex');
      const given = String(headers[header.toLowerCase()] ?? '').split(',');
      return given.some((each) => isSame(each.trim().toLowerCase(), wanted));
    },
  };
}

export const HUB_SIGNING = hexSigning('X-Hub-Signature-256', 'sha256=');

/** GitLab signs as Standard Webhooks when it has a signing token, and otherwise sends the secret itself. */
export const GITLAB_SIGNING: Signing = {
  header: 'webhook-signature or X-Gitlab-Token',
  holds({ body, headers }, secret) {
    if (!secret.startsWith('whsec_')) return isSame(headers['x-gitlab-token'], secret);
    const wanted = createHmac('sha256', Buffer.from(secret.slice('whsec_'.length), 'base64'))
      .update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.`)
      .update(body)
      .digest('base64');
    return String(headers['webhook-signature'])
      .split(' ')
      .some((each) => isSame(each, `v1,${wanted}`));
  },
};

/** The body as text and, where it is a JSON object, as that. Refuses it unless it is signed. */
export function openSigned(delivery: Delivery, signing: Signing, secret: string | undefined) {
  if (!secret || !signing.holds(delivery, secret)) {
    throw new ApiError(401, 'bad_signature', {
      en: `${signing.header} is missing or does not match the body.`,
      zh: `${signing.header} 缺失，或与请求内容不符。`,
    });
  }
  const text = new TextDecoder().decode(delivery.body);
  return { text, json: objectIn(text) };
}

/** Empty for text that is no JSON object. */
export function objectIn(text: string): object {
  return Object(parseOrUndefined(text));
}
