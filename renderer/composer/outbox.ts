import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { reply } from '../../core/api/sessions.ts';
import { toastError } from '../kit/toast.tsx';
import { call, Unreachable } from '../live/api.ts';
import { onHubEvent, useHub } from '../live/store.ts';
import { stored, storedNames } from '../live/stored.ts';
import { changeDraft, type Draft, EMPTY_DRAFT, readDraft } from './drafts.ts';
import { encodeImages, forgetImages } from './images.ts';
import { stopTyping } from './typing.ts';

/** A message that the hub has not acknowledged. Every try carries the same id, so none can double it. */
export interface UnsentMessage extends Draft {
  id: string;
  token: string;
  steer?: boolean;
  /** The id of the question that was showing, or null if none was. */
  question?: string | null;
  writtenAt: number;
  failed?: boolean;
}

const RETRY_MS = 3000;
const PREFIX = 'outbox.';

const useOutbox = create<{ messages: UnsentMessage[]; inFlight?: string }>(() => ({ messages: [] }));
let flushing = false;
let retryTimer: number | undefined;

export function useUnsent(token: string): UnsentMessage[] {
  return useOutbox(useShallow(({ messages }) => messages.filter((message) => message.token === token)));
}

/** True while a try is under way. Taken back then, the message would arrive and be in the draft as well. */
export function useIsInFlight({ id }: UnsentMessage): boolean {
  return useOutbox(({ inFlight }) => inFlight === id);
}

/** Takes up what an earlier visit left unsent, and tries again whenever the hub comes back. */
export function startOutbox(): void {
  const left = storedNames(PREFIX).flatMap((name) => stored<UnsentMessage>(name).read() ?? []);
  useOutbox.setState({ messages: left.sort((a, b) => a.writtenAt - b.writtenAt) });
  for (const message of left) dropWhenSettledElsewhere(message);
  markFailed();
  onHubEvent(({ name }) => name === 'state' && void flush());
}

export function send(draft: Draft & Pick<UnsentMessage, 'token' | 'steer' | 'question'>): void {
  const message = { ...draft, id: crypto.randomUUID(), writtenAt: Date.now() };
  stored<UnsentMessage>(PREFIX + message.id).write(message);
  useOutbox.setState(({ messages }) => ({ messages: [...messages, message] }));
  dropWhenSettledElsewhere(message);
  void flush();
}

/** Returns a message to its draft, ahead of whatever has been typed since. */
export function takeBack(message: UnsentMessage): void {
  changeDraft(message.token, ({ text, images }) => ({
    text: [message.text, text].filter(Boolean).join('\n\n'),
    images: [...message.images, ...images],
  }));
  remove(message);
}

/** Drops all that was written to a session and not sent. */
export function discardUnsent(token: string): void {
  for (const message of useOutbox.getState().messages) if (message.token === token) takeBack(message);
  forgetImages(readDraft(token).images);
  changeDraft(token, EMPTY_DRAFT);
}

/** Sends the messages one at a time, so that they arrive in the order written. */
export async function flush(): Promise<void> {
  if (flushing) return;
  flushing = true;
  clearTimeout(retryTimer);
  for (let message = oldest(); message; message = oldest()) {
    useOutbox.setState({ inFlight: message.id });
    if (!(await deliver(message))) break;
  }
  useOutbox.setState({ inFlight: undefined });
  flushing = false;
}

/** False when the hub could not be reached. */
async function deliver(message: UnsentMessage): Promise<boolean> {
  const { token, id, text, steer, question } = message;
  try {
    await call(reply, { token, id, text, steer, question, images: await encodeImages(message.images) });
    remove(message);
    forgetImages(message.images);
    stopTyping(token);
  } catch (error) {
    if (error instanceof Unreachable) {
      markFailed();
      if (useHub.getState().connection === 'live') retryTimer = window.setTimeout(flush, RETRY_MS);
      return false;
    }
    takeBack(message);
    toastError(error);
  }
  return true;
}

function oldest(): UnsentMessage | undefined {
  return useOutbox.getState().messages[0];
}

function markFailed(): void {
  useOutbox.setState(({ messages }) => ({
    messages: messages.map((message) => ({ ...message, failed: true })),
  }));
}

const watches = new Map<string, () => void>();

/** Another tab may send it, or take it back. */
function dropWhenSettledElsewhere(message: UnsentMessage): void {
  watches.set(
    message.id,
    stored(PREFIX + message.id).watch(() => remove(message)),
  );
}

function remove({ id }: UnsentMessage): void {
  watches.get(id)?.();
  watches.delete(id);
  stored(PREFIX + id).write(undefined);
  useOutbox.setState(({ messages }) => ({ messages: messages.filter((message) => message.id !== id) }));
}
