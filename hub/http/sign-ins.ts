import { createHmac, randomBytes } from 'node:crypto';
import type { Request, Response } from 'express';
import * as z from 'zod';
import {
  type Browser,
  KEY_PREFIXES,
  SIGN_IN_KINDS,
  type SignInKind,
  TICKET_MINUTES,
} from '../../core/api/sign-in.ts';
import { ApiError } from '../../core/errors.ts';
import type { Hub } from '../hub.ts';
import { SecretFiles } from '../secrets.ts';
import { bearerOf } from './api.ts';

const FILE = 'sign-ins';
/** Of tickets, and of browsers. Past it the oldest ticket goes, or the browser that has been away longest. */
const MAX_KEPT = 200;
/** A browser's visit is written down this often at most. */
const SEEN_STEP_MS = 10 * 60_000;

const NEW_LINK_COMMANDS = { browser: 'pchat open', device: 'pchat device add' };

const kind = z.enum(SIGN_IN_KINDS).default('browser');
const stored = z.object({
  /** Tells when the hub's key has been changed, which signs every browser out. */
  keyHash: z.string(),
  tickets: z.array(
    z.object({ kind, hash: z.string(), expiresAt: z.number(), issuedBy: z.string().optional() }),
  ),
  browsers: z.array(
    z.object({
      kind,
      hash: z.string(),
      id: z.string(),
      name: z.string(),
      signedInAt: z.number(),
      lastSeenAt: z.number(),
    }),
  ),
});
type Stored = z.infer<typeof stored>;
type Parts = Pick<Hub, 'home' | 'key' | 'clock' | 'log'>;

/** Tickets and the browsers and devices that they have signed in. Only hashes are kept, where no backup looks. */
export class SignIns {
  readonly #parts: Parts;
  readonly #files: SecretFiles<Stored>;
  readonly #state: Stored;
  /** Answers that are still going out, such as the event stream, and the browser of each. */
  readonly #answering = new Map<Response, string>();
  #saving: Promise<void> = Promise.resolve();

  static async open(parts: Parts): Promise<SignIns> {
    const signIns = new SignIns(parts);
    const { data } = stored.safeParse(await signIns.#files.read(FILE).catch(() => undefined));
    if (data?.keyHash === signIns.#state.keyHash) Object.assign(signIns.#state, data);
    return signIns;
  }

  private constructor(parts: Parts) {
    this.#parts = parts;
    this.#files = new SecretFiles(parts.home, 'panel');
    this.#state = { keyHash: this.#hashOf(FILE), tickets: [], browsers: [] };
  }

  /** It outlives a restart, since the tray app may take over between the printing of a link and its use. */
  issueTicket(kind: SignInKind, request?: Request): string {
    const now = this.#parts.clock.now();
    const ticket = randomBytes(24).toString('hex');
    const issuedBy = request && this.#browserOf('browser', request)?.id;
    this.#state.tickets = [
      ...this.#state.tickets.filter(({ expiresAt }) => expiresAt >= now).slice(1 - MAX_KEPT),
      { kind, hash: this.#hashOf(ticket), expiresAt: now + TICKET_MINUTES[kind] * 60_000, issuedBy },
    ];
    this.#save();
    return ticket;
  }

  /** Gives the browser's own key. One that is signed in already keeps the key that it has. */
  redeem(kind: SignInKind, ticket: string, request: Request, name: string): string {
    const now = this.#parts.clock.now();
    const hash = this.#hashOf(ticket);
    const found = this.#state.tickets.find((each) => each.hash === hash && each.kind === kind);
    if (!found || found.expiresAt < now) {
      throw new ApiError(401, 'ticket_spent', {
        en: `This link has been used, or is over ${TICKET_MINUTES[kind]} minutes old. Run "${NEW_LINK_COMMANDS[kind]}" for a new one.`,
        zh: `这个链接已用过或已过期，请重新运行“${NEW_LINK_COMMANDS[kind]}”。`,
      });
    }
    this.#state.tickets = this.#state.tickets.filter((each) => each !== found);
    const key = this.#browserOf(kind, request) ? bearerOf(request) : this.#addBrowser(kind, name, now);
    this.#save();
    return key;
  }

  /** Whether the request comes from a browser that is signed in. */
  admits(kind: SignInKind, request: Request): boolean {
    const browser = this.#browserOf(kind, request);
    const { res: response } = request;
    if (!browser || !response) return false;
    this.#answering.set(response, browser.id);
    response.once('close', () => this.#answering.delete(response));
    const now = this.#parts.clock.now();
    if (Math.abs(now - browser.lastSeenAt) >= SEEN_STEP_MS) {
      browser.lastSeenAt = now;
      this.#save();
    }
    return true;
  }

  hasAny(kind: SignInKind): boolean {
    return this.#all(kind).length > 0;
  }

  list(kind: SignInKind, request: Request): Browser[] {
    const asking = this.#browserOf(kind, request);
    return this.#all(kind).map(({ hash, kind: _, ...browser }) => ({
      ...browser,
      isCurrent: hash === asking?.hash,
    }));
  }

  /** Signs out one, or all of a kind, with their streams and unused tickets. Rejects unless that is on disk. */
  async revoke(kind: SignInKind, id?: string, request?: Request): Promise<string[]> {
    const revoked = this.#all(kind).flatMap((each) => (id === undefined || each.id === id ? each.id : []));
    const isMeant = (other = ''): boolean => revoked.includes(other);
    if (id !== undefined && revoked.length === 0) {
      throw new ApiError(404, `${kind}_unknown`, {
        en: `No ${kind} with that id is signed in. "pchat ${kind} list" shows those that are.`,
        zh: `没有这个 ID 的登录记录，“pchat ${kind} list”可以查看。`,
      });
    }
    this.#state.browsers = this.#state.browsers.filter((browser) => !isMeant(browser.id));
    this.#state.tickets = this.#state.tickets.filter(
      (ticket) => !isMeant(ticket.issuedBy) && (id !== undefined || ticket.kind !== kind),
    );
    for (const [response, browser] of this.#answering) {
      if (isMeant(browser) && response !== request?.res) response.destroy();
    }
    this.#save();
    await this.#saving;
    return revoked;
  }

  /** Never rejects: on a full disk the person must still get in, to make room. */
  saved(): Promise<void> {
    return this.#saving.catch(() => {});
  }

  #addBrowser(kind: SignInKind, name: string, now: number): string {
    const key = KEY_PREFIXES[kind] + randomBytes(32).toString('hex');
    const id = `${kind[0]}_${randomBytes(4).toString('hex')}`;
    this.#state.browsers = [
      ...this.#state.browsers.toSorted((a, b) => a.lastSeenAt - b.lastSeenAt).slice(1 - MAX_KEPT),
      { kind, hash: this.#hashOf(key), id, name, signedInAt: now, lastSeenAt: now },
    ];
    return key;
  }

  #all(kind: SignInKind): Stored['browsers'] {
    return this.#state.browsers.filter((browser) => browser.kind === kind);
  }

  #browserOf(kind: SignInKind, request: Request): Stored['browsers'][number] | undefined {
    const hash = this.#hashOf(bearerOf(request));
    return this.#all(kind).find((browser) => browser.hash === hash);
  }

  /** Keyed, so that the time of a comparison tells a caller nothing. */
  #hashOf(secret: string): string {
    return createHmac('sha256', `sign-in ${this.#parts.key}`).update(secret).digest('hex');
  }

  #save(): void {
    this.#saving = this.saved().then(() => this.#files.write(FILE, this.#state));
    this.#saving.catch((error: unknown) => this.#parts.log.error('sign-ins not saved', error));
  }
}
