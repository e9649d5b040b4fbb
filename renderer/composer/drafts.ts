import { createStore, type StoreApi, useStore } from 'zustand';
import { stored } from '../live/stored.ts';

export interface Draft {
  text: string;
  /** Ids in the image store. */
  images: string[];
}

export const EMPTY_DRAFT: Draft = { text: '', images: [] };

const storedDraft = (token: string) => stored<Draft>(`draft.${token}`);
const drafts = new Map<string, StoreApi<Draft>>();

function draftOf(token: string): StoreApi<Draft> {
  const draft = drafts.get(token) ?? createStore(() => storedDraft(token).read() ?? EMPTY_DRAFT);
  if (!drafts.has(token)) {
    drafts.set(token, draft);
    // A draft sent from another tab must not linger here, to be sent twice.
    storedDraft(token).watch(() => draft.setState(storedDraft(token).read() ?? EMPTY_DRAFT));
  }
  return draft;
}

export function readDraft(token: string): Draft {
  return draftOf(token).getState();
}

export function changeDraft(
  token: string,
  change: Partial<Draft> | ((draft: Draft) => Partial<Draft>),
): void {
  draftOf(token).setState(change);
  const draft = readDraft(token);
  storedDraft(token).write(draft.text || draft.images.length ? draft : undefined);
}

/** What the person has written to a session and not sent. It survives a reload. */
export function useDraft(token: string): Draft {
  return useStore(draftOf(token));
}
