import { randomBytes } from 'node:crypto';
import type * as routes from '../../core/api/channels.ts';
import type { Channel, ChannelView, ChatChannel, Pairing } from '../../core/api/channels.ts';
import type { Done, ParsedInputOf } from '../../core/api/route.ts';
import type { Post } from '../../core/channels/post.ts';
import { CHAT_SERVICES } from '../../core/channels/services.ts';
import { ApiError, fieldError, wordsOf } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import { LIMITS } from '../../core/limits.ts';
import { sleep } from '../lib/clock.ts';
import { SecretFiles } from '../secrets.ts';
import { announce, Connection, type Secrets } from './connection.ts';
import { openInbox } from './inbox.ts';
import { openListener } from './listener.ts';
import { openNotifier } from './notifier.ts';
import { openOutbox } from './outbox.ts';
import { newCode } from './pairing.ts';
import type { Parts } from './parts.ts';
import { Refusal } from './service.ts';

const IDENTIFY_MS = 10_000;

const NOT_PAIRED: Localized = {
  en: 'Nobody is paired with this channel yet. "pchat channel pair" gives a new code.',
  zh: '这个渠道还没有配对。“pchat channel pair”会给出新的配对码。',
};

/** Adds, pairs and removes channels, and keeps a connection for each. */
export async function openChannels(parts: Parts) {
  const { hub, table } = parts;
  const { store, clock, settings } = hub;
  const files = new SecretFiles<Secrets>(hub.home, 'alerts');
  const connections = new Map<string, Connection>();
  const outbox = await openOutbox(parts, connections);
  const notifier = await openNotifier(parts, outbox);
  const inbox = await openInbox(parts, connections, outbox, notifier);
  const listenerOf = await openListener(parts, outbox, notifier, inbox);

  for (const channel of table.values()) connections.set(channel.id, new Connection(hub, files, channel));
  // Before anything is worded, since they are masked in it. The list says why any cannot be read.
  await Promise.allSettled([...connections.values()].map((each) => each.readSecrets()));
  for (const connection of connections.values()) start(connection);
  hub.sessions.registry.left.subscribe((token) => {
    const names = (post: Post) =>
      post.token === token || post.content?.buttons?.some(({ value }) => value === token);
    for (const { id } of outbox.all().filter(names)) outbox.forget(id);
  });
  hub.onStop(() => {
    for (const connection of connections.values()) connection.close();
  });

  function start(connection: Connection): void {
    unpairIfReplaced(connection);
    notifier.review();
    inbox.resume(connection.id);
    void outbox.work(connection.id);
    if (table.get(connection.id)?.twoWay) void connection.listen(listenerOf(connection));
  }

  /** A restored backup may name someone whom a later code has replaced. The secrets are in no backup, and know. */
  function unpairIfReplaced({ id, secrets: { pairing } }: Connection): void {
    const channel = table.get(id);
    const pairedBy = channel?.twoWay && channel.person?.codeExpiresAt;
    if (pairedBy && pairing && pairedBy !== pairing.expiresAt) unpair(channel);
  }

  function unpair({ person, ...unpaired }: ChatChannel): void {
    table.set(unpaired.id, unpaired);
    clear(unpaired.id);
  }

  async function view(channel: Channel): Promise<ChannelView> {
    const { person, twoWay = false, ...shown } = { person: undefined, ...channel };
    const { connection } = find(channel.id);
    const problem = await connection.readSecrets().then(() => connection.problem, wordsOf);
    return { ...shown, twoWay, paired: !!person, problem: problem?.[settings.language] ?? null };
  }

  async function addAlert({ url, secret, ...choices }: ParsedInputOf<typeof routes.addAlert>) {
    const channel = { ...choices, ...newChannel('al', 'url', url) };
    await add(channel, new Connection(hub, files, channel, { url, secret }));
    return { id: channel.id };
  }

  async function addBot(given: ParsedInputOf<typeof routes.addChannel>) {
    const { service, kinds, afterMs, quiet } = given;
    const setup = CHAT_SERVICES[service];
    const secrets: Secrets = { url: given.apiUrl ?? setup.apiUrl };
    for (const { name, shape, example } of setup.secrets) {
      if (!shape.test(given[name] ?? ''))
        throw fieldError(name, { en: `must look like ${example}`, zh: `应当形如 ${example}` });
      secrets[name] = given[name];
    }
    const channel: ChatChannel = {
      service,
      twoWay: true,
      kinds,
      afterMs,
      quiet,
      ...newChannel('ch', 'apiUrl', secrets.url),
    };
    const connection = new Connection(hub, files, channel, secrets);
    const { name, problem, ...pairing } = await renewCode(connection);
    await add({ ...channel, name }, connection);
    return { id: channel.id, ...pairing, problem };
  }

  function newChannel(prefix: string, field: string, url = '') {
    const { host, username, password } = new URL(url);
    if (username || password)
      throw fieldError(field, {
        en: 'must hold no user name or password; give a token as the secret',
        zh: '不能带用户名或密码，请把令牌填作密钥',
      });
    return { id: `${prefix}_${randomBytes(4).toString('hex')}`, host, createdAt: clock.now() };
  }

  /** Wrong secrets are refused. A service that is out of reach is only a problem, since it may come back. */
  async function renewCode(connection: Connection): Promise<Pairing & { name?: string; problem?: string }> {
    const timeIsUp = sleep(connection, IDENTIFY_MS).then(() => Promise.reject(new Error('no answer')));
    const asked = Promise.race([connection.bot().then((bot) => bot.identify()), timeIsUp]);
    const { name, link, problem } = await asked.then(
      (identity) => ({ ...identity, problem: undefined }),
      (error: unknown) => {
        const words = connection.explain(error);
        if (error instanceof Refusal && error.of === 'secrets')
          throw new ApiError(400, 'secrets_refused', words);
        connection.note('listen', error);
        return { name: undefined, link: undefined, problem: words[settings.language] };
      },
    );
    const pairing = newCode(clock.now());
    connection.secrets = { ...connection.secrets, pairing };
    return {
      name,
      problem,
      pairingCode: pairing.code,
      pairingLink: link?.(pairing.code),
      expiresAt: pairing.expiresAt,
    };
  }

  async function add(channel: Channel, connection: Connection): Promise<void> {
    await files.write(channel.id, connection.secrets);
    // Looked at only now, since others may have been added meanwhile.
    const refusal = refusalOf(channel, connection);
    if (refusal) {
      connection.close();
      await files.remove(channel.id);
      throw refusal;
    }
    table.set(channel.id, channel);
    connections.set(channel.id, connection);
    await saved().catch((error: unknown) => {
      disconnect(channel.id);
      throw error;
    });
    start(connection);
  }

  function refusalOf({ twoWay }: Channel, { secretValues }: Connection): ApiError | undefined {
    const twin =
      twoWay && [...connections.values()].find((each) => `${each.secretValues}` === `${secretValues}`);
    if (twin)
      return new ApiError(409, 'bot_in_use', {
        en: `The channel ${twin.id} has this bot already.`,
        zh: `渠道 ${twin.id} 已经在使用这个机器人。`,
      });
    if (table.size < LIMITS.channels) return undefined;
    return new ApiError(429, 'too_many_channels', {
      en: `The hub is at its limit of ${LIMITS.channels} channels.`,
      zh: `渠道已达 ${LIMITS.channels} 个的上限。`,
    });
  }

  async function pair(id: string): Promise<Pairing> {
    const { channel, connection } = find(id);
    if (!channel.twoWay)
      throw fieldError('id', { en: 'must be that of a two-way channel', zh: '必须是双向渠道的 id' });
    await connection.readSecrets();
    const { name = channel.name, ...pairing } = await renewCode(connection);
    await files.write(id, connection.secrets);
    unpair({ ...find(id).channel, name } as ChatChannel);
    await saved();
    return pairing;
  }

  function configure({ id, quiet, ...change }: ParsedInputOf<typeof routes.configureChannel>): Promise<Done> {
    const { channel } = find(id);
    table.set(id, { ...channel, ...change, quiet: quiet === null ? undefined : (quiet ?? channel.quiet) });
    notifier.review();
    return saved();
  }

  async function test(id: string): Promise<Done> {
    const { channel, connection } = find(id);
    if (channel.twoWay && !channel.person) throw new ApiError(409, 'not_paired', NOT_PAIRED);
    await connection.readSecrets();
    const failure = await outbox.test(connection).catch((error: unknown) => error);
    connection.note('send', failure);
    if (failure) throw new ApiError(502, 'alert_failed', connection.explain(failure));
    return {};
  }

  async function remove(id: string): Promise<Done> {
    table.delete(find(id).channel.id);
    clear(id);
    await saved();
    disconnect(id);
    await files.remove(id);
    return {};
  }

  /** Forgets what has been said on a channel, and what it has been told. */
  function clear(id: string): void {
    for (const post of outbox.all()) if (post.channel === id) outbox.forget(post.id);
    inbox.clear(id);
    notifier.clear(id);
  }

  function disconnect(id: string): void {
    connections.get(id)?.close();
    connections.delete(id);
  }

  function find(id: string): { channel: Channel; connection: Connection } {
    const [channel, connection] = [table.get(id), connections.get(id)];
    if (channel && connection) return { channel, connection };
    throw new ApiError(404, 'channel_unknown', { en: 'No channel has this id.', zh: '这个渠道已不存在。' });
  }

  async function saved(): Promise<Done> {
    await store.saved();
    announce(hub);
    return {};
  }

  return {
    list: () => Promise.all([...table.values()].map(view)),
    addAlert,
    addBot,
    pair,
    configure,
    test,
    remove,
  };
}
