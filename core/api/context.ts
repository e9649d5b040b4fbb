// What the agent is told besides its messages: background, playbooks and custom modes.
import * as z from 'zod';
import type { Playbook } from '../context/playbook.ts';
import type { Checkpoint } from '../session/session.ts';
import type { ResultPart } from '../wording/results.ts';
import { route } from './route.ts';
import { byToken, token, type WithSession } from './sessions.ts';

export interface SentResult {
  id: string;
  at: number;
  parts: ResultPart[];
}

/** A file that cannot be used, and why. */
export interface Fault {
  path: string;
  cause: string;
}

export interface ContextView {
  /** The latest results that carried a message, newest first. */
  sent: SentResult[];
  checkpoint: Checkpoint | null;
  playbooks: (Pick<Playbook, 'name' | 'use' | 'path'> & { inUse: boolean })[];
  /** Playbooks that are left out. */
  faults: Fault[];
}

/** What the agent has been `sent`, its `checkpoint`, the `playbooks`, and any `faults` in their files. */
export const readContext = route<ContextView>('GET /api/context')({ input: byToken });

/** Lets the agent go, so that another can take the chat up with its token. 409 while it is working. */
export const moveToNewChat = route<WithSession>('POST /api/context/move')({ input: byToken });

export interface ModeList {
  modes: { name: string; path: string }[];
  faults: Fault[];
  /** Where a mode's file goes. */
  folders: string[];
}

/** The `modes` that the chat can use, any `faults` in their files, and the `folders` that were read. */
export const listModes = route<ModeList>('GET /api/modes')({ input: byToken });

/** Chooses a custom mode. Setting `continueMode` goes back to a built-in one. */
export const chooseMode = route<WithSession>('POST /api/session/mode')({
  input: z.object({ token, name: z.string().trim().min(1).max(200) }),
});
