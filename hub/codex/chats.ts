import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { LiveThread } from '../../clients/codex/live-thread.ts';
import { findQueue } from '../../clients/codex/queue.ts';
import { failedTurnIn } from '../../clients/codex/rollout.ts';
import type { Session } from '../../core/session/session.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { watchTranscript } from '../lib/transcript-tail.ts';
import type { CodexNeeds } from './capability.ts';

/** What the hub holds for one open chat. */
interface Chat {
  thread?: LiveThread;
  waker?: { token: string; thread?: LiveThread; detach?: Cancel };
  rollout?: { path: string; stop: Cancel };
}

/** The Codex chats that are open on this machine: their requests, their wakers and their failed turns. */
export class CodexChats {
  readonly #hub: Hub;
  readonly #needs: CodexNeeds;
  /** By conversation, which Codex calls a thread. */
  readonly #chats = new Map<string, Chat>();
  readonly #inOrder = new KeyedQueue<string>();
  #stopped = false;

  constructor(hub: Hub, needs: CodexNeeds) {
    this.#hub = hub;
    this.#needs = needs;
    hub.onStop(() => {
      this.#stopped = true;
      for (const { thread, rollout } of this.#chats.values()) {
        thread?.leave();
        rollout?.stop();
      }
    });
  }

  /** Brings what is held into line with the session. Codex ends a thread's MCP server when it closes the thread. */
  follow(id: string): Promise<void> {
    return this.#inOrder.run(id, async () => {
      const session = this.#sessionOf(id);
      if (!session || !this.#hub.sessions.connections.linkOf(session).linked) return this.#drop(id);
      const chat = await this.#join(id, session);
      this.#watchRollout(id, chat, session);
      await this.#attachWaker(id, chat, session);
    });
  }

  /** Also before its MCP server has found a hub that has just started, so that no prompt is asked twice. */
  liveThread(id: string): Promise<LiveThread | undefined> {
    return this.#inOrder.run(id, async () => {
      const session = this.#sessionOf(id);
      return session && (await this.#join(id, session)).thread;
    });
  }

  readonly #onError = (error: unknown): void => {
    if (!this.#stopped) this.#hub.log.error('Codex link failed', error);
  };

  #sessionOf(id: string): Session | undefined {
    const session = this.#stopped ? undefined : this.#hub.sessions.hooks.sessionOf(id);
    const isHere = session?.client === 'codex' && session.conversation?.trusted && !session.isRemote;
    return isHere && session.offReason !== 'client-left' ? session : undefined;
  }

  /** The chat's `CODEX_HOME`, which need not be the hub's. A rollout is in its sessions/YYYY/MM/DD. */
  #folderOf({ hooks }: Session): string {
    if (hooks?.transcriptPath) return join(dirname(hooks.transcriptPath), '../../../..');
    return this.#hub.env.CODEX_HOME || join(homedir(), '.codex');
  }

  async #join(id: string, session: Session): Promise<Chat> {
    const chat = this.#chats.get(id) ?? {};
    this.#chats.set(id, chat);
    if (chat.thread) return chat;
    const thread = await LiveThread.join(this.#folderOf(session), id, {
      ask: async (asking, signal) => {
        const token = this.#sessionOf(id)?.token;
        return token
          ? this.#needs.requests.ask({ ...asking, client: 'codex', conversationId: id, token }, signal)
          : undefined;
      },
      send: (messageId, text) => {
        const { token } = this.#sessionOf(id) ?? session;
        return this.#hub.sessions.replies.send({ token, id: messageId, text, source: 'user' });
      },
      replaceTurn: (replace) => this.#hub.sessions.hooks.replaceTurn(id, replace),
      onError: this.#onError,
    }).catch(this.#onError);
    if (this.#stopped) thread?.leave();
    chat.thread = thread ?? undefined;
    void thread?.closed.then(() => {
      if (this.#stopped) return;
      thread.withdraw();
      chat.thread = undefined;
      return this.follow(id).catch(this.#onError);
    });
    return chat;
  }

  async #attachWaker(id: string, chat: Chat, session: Session): Promise<void> {
    const { thread } = chat;
    const { token } = session;
    // After an Esc, Codex holds its queue back until the person has typed there.
    const mayQueue = !thread && session.offReason !== 'stopped';
    if (chat.waker?.token === token && chat.waker.thread === thread && (thread || mayQueue)) return;
    const queue = mayQueue ? await findQueue(this.#folderOf(session), id, this.#hub.env) : undefined;
    const wake = thread ? (text: string) => thread.startTurn(text) : queue;
    if (this.#stopped) return;
    if (!wake) return chat.waker?.detach?.();
    const waker: Chat['waker'] = { token, thread };
    chat.waker = waker;
    const release = (): void => {
      if (chat.waker === waker) chat.waker = undefined;
    };
    waker.detach = this.#needs.waking.attach(id, { wake, release });
  }

  #watchRollout(id: string, chat: Chat, session: Session): void {
    const { clock, sessions } = this.#hub;
    const path = session.hooks?.transcriptPath;
    if (!path || chat.rollout?.path === path || this.#stopped) return;
    chat.rollout?.stop();
    // A turn may have failed while no hub ran, but the last hub may have told of it too.
    let toldUntil = session.offReason === 'failed' ? clock.now() : 0;
    const stop = watchTranscript(path, clock, (lines) => {
      const failed = failedTurnIn(lines);
      if (!failed || failed.at <= toldUntil) return;
      toldUntil = failed.at;
      sessions.hooks.handle({ ...failed.stop, client: 'codex', conversationId: id });
    });
    chat.rollout = stop && { path, stop };
  }

  #drop(id: string): void {
    const chat = this.#chats.get(id);
    if (!chat || this.#stopped) return;
    this.#chats.delete(id);
    chat.thread?.leave();
    chat.rollout?.stop();
    chat.waker?.detach?.();
  }
}
