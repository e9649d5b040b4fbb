import * as z from 'zod';
import type { Message } from '../session/message.ts';
import { route } from './route.ts';
import { token } from './sessions.ts';

export interface SearchHit {
  token: string;
  title: string;
  id: string;
  at: number;
  source: Message['source'];
  /** One line of the message, around the match. */
  snippet: string;
  /** The `before` of a page of messages that holds this one. Absent when the newest page does. */
  before?: string;
}

export const MAX_QUERY_LENGTH = 200;

/**
 * Messages that hold every word of `query`, in any letter case, newest first. A hit has `token`, `title`, `id`,
 * `at`, `source` and `snippet`.
 */
export const searchMessages = route<{ hits: SearchHit[]; hasMore: boolean }>('GET /api/search')({
  input: z.object({ query: z.string().trim().min(1).max(MAX_QUERY_LENGTH) }),
});

export const EXPORT_FORMATS = ['md', 'json'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** The whole conversation, as a file in the format `md` or `json`. */
export const exportSession = route('GET /api/session/export')({
  input: z.object({ token, format: z.enum(EXPORT_FORMATS).default('md') }),
});

export interface Folder {
  name: string;
  path: string;
  isRepository: boolean;
}

/** The folders in a folder, by default your home folder, for choosing a project. */
export const listFolders = route<{
  path: string;
  parent: string | null;
  folders: Folder[];
  hasMore: boolean;
}>('GET /api/folders')({ input: z.object({ path: z.string().max(4096).optional() }) });
