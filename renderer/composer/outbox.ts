import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { reply } from '../../core/api/sessions.ts';
import { toastError } from '../kit/toast.tsx';
import { call, Unreachable } from '../live/api.ts';
import { onHubEvent, useHub } from '../live/store.ts';
import { stored, storedNames } from '../live/stored.ts';
import { changeDraft, type Draft } from './drafts.ts';
import { encodeImages, forgetImages } from './images.ts';
import { stopTyping } from './typing.ts';

/** A message that the hub has not acknowledged. Every try carries the same id, so none can double it. */
export interface Letter extends Draft {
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

const useOutbox = create<{ letters: Letter[]; inFlight?: string }>(() => ({ letters: [] }));
let flushing = false;
let retryTimer: number | undefined;

export function useUnsent(token: string): Letter[] {
  return useOutbox(useShallow(({ letters }) => letters.filter((letter) => letter.token === token)));
}

/** True while a try is under way. Taken back then, the message would arrive and be in the draft as well. */
export function useIsInFlight({ id }: Letter): boolean {
  return useOutbox(({ inFlight }) => inFlight === id);
}

/** Takes up what an earlier visit left unsent, and tries again whenever the hub comes back. */
export function startOutbox(): void {
  const left = storedNames(PREFIX).flatMap((name) => stored<Letter>(name).read() ?? []);
  useOutbox.setState({ letters: left.sort((a, b) => a.writtenAt - b.writtenAt) });
  for (const letter of left) dropWhenSettledElsewhere(letter);
  markFailed();
  onHubEvent(({ name }) => name === 'state' && void flush());
}

export function send(message: Draft & Pick<Letter, 'token' | 'steer' | 'question'>): void {
  const letter = { ...message, id: crypto.randomUUID(), writtenAt: Date.now() };
  stored<Letter>(PREFIX + letter.id).write(letter);
  useOutbox.setState(({ letters }) => ({ letters: [...letters, letter] }));
  dropWhenSettledElsewhere(letter);
  void flush();
}

/** Returns a message to its draft, ahead of whatever has been typed since. */
export function takeBack(letter: Letter): void {
  changeDraft(letter.token, ({ text, images }) => ({
    text: [letter.text, text].filter(Boolean).join('\n\n'),
    images: [...letter.images, ...images],
  }));
  remove(letter);
}

/** Sends the letters one at a time, so that they arrive in the order written. */
export async function flush(): Promise<void> {
  if (flushing) return;
  flushing = true;
  clearTimeout(retryTimer);
  for (let letter = oldest(); letter; letter = oldest()) {
    useOutbox.setState({ inFlight: letter.id });
    if (!(await deliver(letter))) break;
  }
  useOutbox.setState({ inFlight: undefined });
  flushing = false;
}

/** False when the hub could not be reached. */
async function deliver(letter: Letter): Promise<boolean> {
  const { token, id, text, steer, question } = letter;
  try {
    await call(reply, { token, id, text, steer, question, images: await encodeImages(letter.images) });
    remove(letter);
    forgetImages(letter.images);
    stopTyping(token);
  } catch (error) {
    if (error instanceof Unreachable) {
      markFailed();
      if (useHub.getState().connection === 'live') retryTimer = window.setTimeout(flush, RETRY_MS);
      return false;
    }
    takeBack(letter);
    toastError(error);
  }
  return true;
}

function oldest(): Letter | undefined {
  return useOutbox.getState().letters[0];
}

function markFailed(): void {
  useOutbox.setState(({ letters }) => ({ letters: letters.map((letter) => ({ ...letter, failed: true })) }));
}

const watches = new Map<string, () => void>();

/** Another tab may send it, or take it back. */
function dropWhenSettledElsewhere(letter: Letter): void {
  watches.set(
    letter.id,
    stored(PREFIX + letter.id).watch(() => remove(letter)),
  );
}

function remove({ id }: Letter): void {
  watches.get(id)?.();
  watches.delete(id);
  stored(PREFIX + id).write(undefined);
  useOutbox.setState(({ letters }) => ({ letters: letters.filter((letter) => letter.id !== id) }));
}
