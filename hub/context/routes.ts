import { setTimeout as sleep } from 'node:timers/promises';
import { moveToNewChat, readContext, type SentResult } from '../../core/api/context.ts';
import { playbooksInUse, releaseChat } from '../../core/context/layers.ts';
import { FILE_NOTES } from '../../core/context/wording.ts';
import { ApiError } from '../../core/errors.ts';
import { type Message, pendingMessages } from '../../core/session/message.ts';
import { requireLive } from '../../core/session/person.ts';
import type { Session } from '../../core/session/session.ts';
import { addNote } from '../../core/session/transaction.ts';
import { resultParts } from '../../core/wording/results.ts';
import type { Capability, Hub, Started } from '../hub.ts';
import { serveModes } from './modes.ts';
import { cachePlaybooks } from './playbooks.ts';

const SHOWN_RESULTS = 10;
/** A workspace on a dead network drive must not keep the hub from starting. */
const FIRST_READ_MS = 2000;
const NAMED_FAULTS = 5;
const SEARCHED_MESSAGES = 200;

export const contextCapability: Capability = {
  data: {
    files: {
      playbooks: { backup: 'playbooks/**/*.[mM][dD]?([cC])', userMade: true },
      modes: { backup: 'modes/**/*.[mM][dD]?([cC])', userMade: true },
    },
  },
  start,
};

async function start(hub: Hub): Promise<Started<void>> {
  const { api, store, sessions } = hub;
  const { registry, waits, attachments } = sessions;
  const playbooks = cachePlaybooks(hub);
  const workspaceOf = (token: string): string | null => registry.get(token)?.workspace ?? null;

  waits.opened.subscribe((token) => {
    playbooks
      .refresh(workspaceOf(token))
      .then(() => tellFaults(token))
      .catch((error: unknown) => hub.log.error('playbook fault not noted', error));
  });
  // So that a playbook saved during the wait is read in time.
  registry.on('typing', ({ after }) => void playbooks.refresh(after.workspace));

  /** What each session was last told, so that a file that stays broken is named once. */
  const told = new Map<string, string>();
  registry.left.subscribe((token) => told.delete(token));
  function tellFaults(token: string): void {
    const word = FILE_NOTES[hub.settings.language].playbook;
    const faults = playbooks.faultsOf(workspaceOf(token)).slice(0, NAMED_FAULTS);
    const text = faults.map(({ path, cause }) => word(path, cause)).join('\n');
    if (text === (told.get(token) ?? '')) return;
    told.set(token, text);
    if (text) registry.change(token, (tx) => addNote(tx, 'playbook', text));
  }

  async function sentTo({ token, outgoing }: Session): Promise<SentResult[]> {
    const messages: Message[] = outgoing ? [outgoing.message] : [];
    let searched = 0;
    for await (const message of store.history<Message>(token)) {
      if (messages.length >= SHOWN_RESULTS || ++searched > SEARCHED_MESSAGES) break;
      if (message.language && message.state === 'delivered') messages.push(message);
    }
    const pathOf = (file: string): string => attachments.pathOf(token, file);
    return messages.map((message) => {
      const { id, at, language = hub.settings.language } = message;
      return { id, at, parts: resultParts(message, language, pathOf) };
    });
  }

  api.serve(readContext, async ({ token }) => {
    await playbooks.refresh(registry.require(token).workspace, 0);
    const session = registry.require(token);
    const library = playbooks.of(session.workspace);
    const all = library?.playbooks ?? [];
    const inUse = playbooksInUse(session, library).map(({ name }) => name);
    return {
      sent: await sentTo(session),
      checkpoint: session.checkpoint ?? null,
      playbooks: all.map(({ name, use, path }) => ({ name, use, path, inUse: inUse.includes(name) })),
      faults: playbooks.faultsOf(session.workspace),
    };
  });

  api.serve(moveToNewChat, ({ token }) => {
    const session = registry.require(token);
    requireLive(session);
    // An agent at work would come back with the token, and two chats would share one plan.
    if (session.dialogueState !== 'OFF' && !waits.release(token, 'person'))
      throw new ApiError(409, 'agent_working', {
        en: 'The agent is working. Pause the chat, and move it once the agent waits.',
        zh: 'Agent 正在工作。请先暂停对话，等它开始等待后再转移。',
      });
    registry.change(token, releaseChat);
    return { session: sessions.view(registry.require(token)) };
  });

  // A message that is already queued goes out as soon as a wait opens.
  const queued = registry
    .all()
    .filter((session) => session.dialogueState !== 'ENDED' && pendingMessages(session).length > 0);
  const reads = queued.map(({ workspace }) => playbooks.refresh(workspace));
  await Promise.race([Promise.all(reads), sleep(FIRST_READ_MS, undefined, { ref: false })]);
  return {
    hooks: {
      ...serveModes(hub),
      playbooksOf: playbooks.of,
      preflight: (_, workspace) => playbooks.refresh(workspace).then(() => undefined),
    },
  };
}
