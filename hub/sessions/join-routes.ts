import { joinSessions, keepSessionApart, listLookalikes } from '../../core/api/sessions.ts';
import { ApiError, fieldError } from '../../core/errors.ts';
import { closeAsJoined, keepApart, requireJoinable, takeOver } from '../../core/session/join.ts';
import { type ListedMessage, type Message, pendingMessages } from '../../core/session/message.ts';
import type { Session } from '../../core/session/session.ts';
import { isLive } from '../../core/session/state.ts';
import type { Hub } from '../hub.ts';
import type { MessageFiles } from './attachments.ts';

/** How the person says whether two sessions are one chat. */
export function serveJoining(hub: Hub): void {
  const { api } = hub;
  const { registry, attachments, view } = hub.sessions;
  const lookalikesOf = (token: string): Session[] =>
    (registry.require(token).lookalikes ?? []).flatMap((each) => registry.get(each) ?? []).filter(isLive);

  api.serve(listLookalikes, ({ token }) => ({ sessions: lookalikesOf(token).map(view) }));

  api.serve(keepSessionApart, ({ token }) => {
    registry.change(token, keepApart);
    return { session: view(registry.require(token)) };
  });

  api.serve(joinSessions, async ({ token, into = onlyOneOf(lookalikesOf(token)) }) => {
    await attachments.forMessage((files) => join(hub, token, into, files));
    return { session: view(registry.require(into)) };
  });
}

function onlyOneOf(lookalikes: Session[]): string {
  const tokens = lookalikes.map(({ token }) => token);
  if (tokens[0] && tokens.length === 1) return tokens[0];
  const choices = tokens.length > 0 ? `, one of ${tokens.join(', ')}` : '';
  throw fieldError('into', {
    en: `must name the earlier chat${choices}`,
    zh: `必须指定早先的对话 ${tokens.join('、')}`,
  });
}

async function join(hub: Hub, token: string, into: string, files: MessageFiles): Promise<void> {
  const { registry, waits } = hub.sessions;
  let later: Session;
  let history: Message[];
  // Read again if it changes meanwhile, so that nothing is left behind.
  do {
    later = registry.require(token);
    requireJoinable(later, registry.require(into));
    history = await readHistory(hub, token);
    for (const message of [...history, ...pendingMessages(later)])
      await copyFiles(hub, message, token, into, files);
  } while (later !== registry.require(token));

  requireJoinable(later, registry.require(into));
  if ([token, into].some((each) => hub.catalog.blocksRetiring(each, hub.store)))
    throw new ApiError(409, 'run_not_over', {
      en: 'A chat with a headless run cannot be joined.',
      zh: '有后台运行的对话不能合并。',
    });
  waits.release(into, 'person');
  // Its server makes the call again, which then finds the earlier session.
  waits.drop(token);
  registry.change(into, (tx) => takeOver(tx, registry.require(token), history));
  registry.change(token, closeAsJoined);
  await hub.store.saved();
}

/** Oldest first, without the notes, which were about that session. */
async function readHistory({ store }: Hub, token: string): Promise<Message[]> {
  const messages: Message[] = [];
  for await (const { seq: _, ...message } of store.history<ListedMessage>(token))
    if (message.source !== 'system') messages.push(message);
  return messages.reverse();
}

/** A file is named by its content, so the message finds its copy under the same name. */
async function copyFiles(
  hub: Hub,
  { images = [], overflow }: Message,
  from: string,
  to: string,
  files: MessageFiles,
): Promise<void> {
  const read = (file: string) => hub.sessions.attachments.read(from, file).catch(() => undefined);
  for (const { file } of images) {
    const bytes = await read(file);
    if (bytes) await files.keepImage(to, bytes);
  }
  const text = overflow && (await read(overflow.file));
  if (text) await files.keepText(to, text.toString());
}
