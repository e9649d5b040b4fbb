import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Request } from 'express';
import type { Access } from '../../core/api/route.ts';
import { ApiError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';

const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?$/i;
const MINUTE_MS = 60_000;

interface GuardOptions {
  key: string;
  /** Where a caller who lacks the key can find it. */
  keyPlace: string;
  requiresKey(): boolean;
  /** A browser that has signed in has a key of its own. */
  isSignedIn?(request: Request): boolean;
  now(): number;
}

export function bearerOf({ headers }: IncomingMessage): string {
  return headers.authorization?.replace(/^bearer +/i, '') ?? '';
}

/** Loopback is not trust: any web page can send requests here, and so can other accounts. */
export class Guard {
  readonly #options: GuardOptions;
  readonly #key: Buffer;
  #misses: number[] = [];
  #lockedAt = Number.NEGATIVE_INFINITY;

  constructor(options: GuardOptions) {
    this.#options = options;
    this.#key = Buffer.from(options.key);
  }

  /** For every request. The port is not checked, since an SSH forward changes it. */
  checkSource({ headers, url = '' }: IncomingMessage): void {
    const { host = '', origin } = headers;
    if (!LOOPBACK_HOST.test(host)) {
      throw new ApiError(403, 'foreign_host', {
        en: 'The Host header must be localhost, 127.0.0.1 or [::1].',
        zh: 'Host 请求头必须是 localhost、127.0.0.1 或 [::1]。',
      });
    }
    if (origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
      throw new ApiError(403, 'foreign_origin', {
        en: 'Requests from another Origin are refused.',
        zh: '不接受来自其他 Origin 的请求。',
      });
    }
    // A page on another port of localhost is "same-site", and no more welcome.
    if (/-site$/.test(headers['sec-fetch-site'] ?? '') && /^\/api\b/i.test(url)) {
      throw new ApiError(403, 'cross_site', {
        en: 'Cross-site requests are refused.',
        zh: '不接受跨站请求。',
      });
    }
  }

  /** Refuses a caller who may not use a route with this access, and tells whether they have the key. */
  admit(request: Request, access: Access): boolean {
    const given = Buffer.from(bearerOf(request));
    if (given.length === this.#key.length && timingSafeEqual(given, this.#key)) return true;
    if (given.length > 0 && this.#options.isSignedIn?.(request)) return true;
    if (access === 'open' || access === 'signature') return false;
    if (access === 'key' || this.#options.requiresKey()) {
      const problem = given.length > 0 ? 'That key is wrong' : 'This route needs the key';
      throw new ApiError(401, 'key_required', {
        en: `${problem}. Send "Authorization: Bearer KEY"; the key is in ${this.#options.keyPlace}.`,
        zh: `${given.length > 0 ? '密钥不正确' : '这个接口需要密钥'}。请发送“Authorization: Bearer KEY”，密钥在 ${this.#options.keyPlace}。`,
      });
    }
    this.checkLockout();
    return false;
  }

  /** Asked again once a body has arrived, or many slow requests could all pass before the first miss. */
  checkLockout(): void {
    if (Math.abs(this.#options.now() - this.#lockedAt) >= MINUTE_MS) return;
    throw new ApiError(429, 'too_many_unknown_tokens', {
      en: `${LIMITS.unknownTokensPerMinute} unknown tokens came within a minute. Wait a minute, or send the key.`,
      zh: `一分钟内出现了 ${LIMITS.unknownTokensPerMinute} 个未知 token。请等一分钟，或带上密钥。`,
    });
  }

  noteUnknownToken(): void {
    const now = this.#options.now();
    this.#misses = [...this.#misses.filter((at) => Math.abs(now - at) < MINUTE_MS), now];
    if (this.#misses.length < LIMITS.unknownTokensPerMinute) return;
    this.#misses = [];
    this.#lockedAt = now;
  }
}
