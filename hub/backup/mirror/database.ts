import { type Collection, MongoClient } from 'mongodb';
import { type ApiError, fieldError, messageOf } from '../../../core/errors.ts';
import type { Head, Item, StoredEntry } from './documents.ts';

const DEFAULT_DATABASE = 'pchat';
const TIME_LIMITS = { serverSelectionTimeoutMS: 5000, connectTimeoutMS: 10_000, socketTimeoutMS: 60_000 };
/** Stricter than the driver, which can take the end of an unescaped password for the host. */
const URI_SHAPE = /^mongodb(?:\+srv)?:\/\/(?:[^@/?]+@)?([^@/?]+)(?:\/([^@/?]*))?(?:\?|$)/;

function newClient(uri: string): MongoClient {
  const notInUri = Object.entries(TIME_LIMITS).filter(([name]) => !new RegExp(`[?&]${name}=`, 'i').test(uri));
  return new MongoClient(uri, {
    ...Object.fromEntries(notInUri),
    // A commit must not outlive, or be read without, the writes that came before it.
    ...{ w: 'majority', readPreference: 'primary' },
    maxPoolSize: 2,
    ignoreUndefined: true,
  });
}

/** The driver's own message may quote the password. */
function badUri(): ApiError {
  const shape = 'mongodb://USER:PASSWORD@HOST:PORT/DATABASE';
  return fieldError('uri', {
    en: `must look like ${shape}, with only known options, and any : / ? # [ ] @ % in the password escaped`,
    zh: `必须形如 ${shape}，只带已知的选项，密码里的 : / ? # [ ] @ % 要转义`,
  });
}

/** It connects when it is first used, and again after `close`. */
export class Database {
  /** The hosts and the database, fit to show. */
  readonly place: string;
  readonly #uri: string;
  readonly #name: string;
  readonly #secrets: string[];
  #client: MongoClient | undefined;
  #isAbandoned = false;

  constructor(uri: string) {
    const [, hosts, name] = URI_SHAPE.exec(uri) ?? [];
    if (!hosts) throw badUri();
    try {
      this.#client = newClient(uri);
      this.#name = this.#client.db(name ? undefined : DEFAULT_DATABASE).databaseName;
    } catch {
      throw badUri();
    }
    this.place = `${hosts}/${this.#name}`;
    this.#uri = uri;
    const { credentials, proxyPassword } = this.#client.options;
    const passwords = [credentials?.password, proxyPassword];
    this.#secrets = [uri, ...passwords.flatMap((each) => (each ? [each, encodeURIComponent(each)] : []))];
  }

  get heads(): Collection<Head> {
    return this.#collection('pchat_copies');
  }

  get items(): Collection<Item> {
    return this.#collection('pchat_items');
  }

  get entries(): Collection<StoredEntry> {
    return this.#collection('pchat_history');
  }

  /** An error's message, without the URI or a password. */
  explain(error: unknown): string {
    return this.#secrets.reduce((text, secret) => text.replaceAll(secret, '…'), messageOf(error));
  }

  /** The client is not used again: one whose first connection failed stays closed. */
  async close(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    await client?.close().catch(() => {});
  }

  /** Closes it for good, without waiting for a server that may be frozen. Work under way fails. */
  abandon(): void {
    this.#isAbandoned = true;
    void this.close();
  }

  #collection<Doc extends object>(name: string): Collection<Doc> {
    if (this.#isAbandoned) throw new Error('The mirror is off.');
    this.#client ??= newClient(this.#uri);
    return this.#client.db(this.#name).collection(name);
  }
}
