import type { ChatCommand } from '../../core/channels/commands.ts';
import type { Content } from '../../core/channels/post.ts';
import { chatButtons, chatName } from '../../core/channels/present.ts';
import { CHANNEL_WORDS } from '../../core/channels/words.ts';
import { askContinue, requireLive, setPaused } from '../../core/session/person.ts';
import type { Session } from '../../core/session/session.ts';
import { isLive } from '../../core/session/state.ts';
import type { Transaction } from '../../core/session/transaction.ts';
import { visibleCommand } from '../../core/text/visible.ts';
import { STOPS_AT } from '../../core/wording/activity.ts';
import { BADGE_LABELS, CONTROL_LABELS, dotted } from '../../core/wording/labels.ts';
import { changedFiles } from '../changes/review.ts';
import type { Hub } from '../hub.ts';
import type { Notifier } from './notifier.ts';
import type { Outbox } from './outbox.ts';
import type { Parts } from './parts.ts';

/** Those that take messages, the latest heard from first. */
export function openChats({ sessions }: Hub): Session[] {
  const open = sessions.registry.all().filter((each) => isLive(each) && !each.archived);
  return open.sort((a, b) => b.lastContactAt - a.lastContactAt);
}

/** An agent that is done has no pause to lift, and is asked to go on. */
export function resume(tx: Transaction): void {
  setPaused(tx, false);
  if (tx.session.attention?.kind === 'done') askContinue(tx);
}

function stateOf({ sessions, settings: { language } }: Hub, session: Session): string {
  const { badge, paused } = sessions.view(session);
  return dotted(BADGE_LABELS[language][badge], paused && CONTROL_LABELS[language].paused);
}

export function status(hub: Hub): Content {
  const chats = openChats(hub);
  const lines = chats.map((chat) => `${stateOf(hub, chat)}: ${chatName(chat)}`);
  return {
    text: lines.join('\n') || CHANNEL_WORDS[hub.settings.language].noChats,
    buttons: chatButtons(chats, 'open'),
  };
}

/** Brings up what a chat needs, or else how it stands, as a message to reply to. */
export function showChat(
  { hub }: Parts,
  outbox: Outbox,
  notifier: Notifier,
  channel: string,
  token: string,
): undefined {
  const session = hub.sessions.registry.get(token);
  const needs = notifier.openNeeds(token);
  notifier.tellNow(channel, needs, { again: true });
  if (!session || needs.length > 0) return;
  const content = {
    title: `${stateOf(hub, session)}: ${chatName(session)}`,
    text: hub.sessions.view(session).summary ?? '',
    note: CHANNEL_WORDS[hub.settings.language].replyToWrite,
  };
  outbox.add(channel, content, { token });
}

export function pauseAll({ hub: { settings }, controls }: Parts, paused: boolean): Content {
  controls.setAllPaused(paused);
  return {
    text: paused ? CONTROL_LABELS[settings.language].allPaused : CHANNEL_WORDS[settings.language].allResumed,
  };
}

export async function runCommand(parts: Parts, name: ChatCommand, token: string): Promise<Content> {
  const { hub, interrupts } = parts;
  const { registry } = hub.sessions;
  const words = CHANNEL_WORDS[hub.settings.language];
  const session = registry.require(token);
  const title = chatName(session);
  if (name === 'changes') return { title, ...(await changesOf(parts, token)) };
  requireLive(session);
  if (name === 'interrupt')
    return { title, text: STOPS_AT[await interrupts.interrupt(token)][hub.settings.language] };
  registry.change(token, name === 'pause' ? (tx) => setPaused(tx, true) : resume);
  return { title, text: name === 'pause' ? words.paused : words.resumed };
}

async function changesOf({ hub, points }: Parts, token: string): Promise<Content> {
  const files = await changedFiles(await points(), token);
  const total = (count: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[count], 0);
  const counts = ({ added, removed }: { added: number; removed: number }): string => `+${added} −${removed}`;
  const all = counts({ added: total('added'), removed: total('removed') });
  return {
    text: dotted(CHANNEL_WORDS[hub.settings.language].changes(files.length), all),
    code: files.map((file) => `${visibleCommand(file.path)} ${counts(file)}`).join('\n'),
  };
}
