// What `pchat backup` and `pchat restore` say.
import { ApiError, isOutOfSpace } from '../errors.ts';
import { type Localized, plural } from '../language.ts';

/** How much a backup holds. `entries` are those of its logs. */
export type BackupCounts = Record<'sessions' | 'entries' | 'files', number>;

const en = {
  holds: ({ sessions, entries, files }: BackupCounts) =>
    `${plural(sessions, 'chat')}, ${plural(entries, 'record')} of history and ${plural(files, 'file')}`,
  wrote: (file: string, kib: number, holds: string) => `Wrote ${file} (${kib} KiB), with ${holds}.`,
  skipped: (path: string) => `Left out, since it is missing or could not be read: ${path}`,
  partlyLost: (path: string) => `Damaged in the home, so the backup lacks part of it: ${path}`,
  earlierKept: (file: string) =>
    `The earlier backup holds something that this one lacks, so it is kept as ${file}`,

  hubIsRunning: 'The hub is running, and has to stop for a restore.',
  hasNewer: 'This home has data that is not in the backup, or differs from it:',
  newer: {
    messages: (count: number, at: string) => `${plural(count, 'message')}, the last at ${at}`,
    entries: (count: number, at: string) => `${plural(count, 'record')}, the last at ${at}`,
    queued: (count: number) => plural(count, 'queued message'),
    absent: () => 'not in the backup',
    changed: () => 'changed',
    damaged: () => 'damaged, so it cannot be compared',
  } as Record<Difference['kind'], (count: number, at: string) => string>,
  more: (count: number) => `and ${count} more`,
  useForce: 'With --force it goes on, and keeps what it replaces. Nothing was changed.',
  confirm: 'Restore? What it replaces is kept.',

  restored: (at: string, holds: string) => `Restored the state of ${at}, with ${holds}.`,
  kept: (folder: string) => `What it replaced is kept in ${folder}`,
  stricter: (names: string[]) =>
    `These safety settings stay stricter than in the backup: ${names.join(', ')}.`,
  startHub: 'Start the hub with "pchat open".',
  sessionsPaused: 'Chats are paused. A reply resumes one, and "pchat pause --resume" all of them.',

  noCopies: 'The database has no copies.',
  copy: (sessions: number, at: string) => `${plural(sessions, 'chat')} as of ${at}`,
  unfinishedCopy: 'unfinished',
  chooseCopy: 'Choose one with "pchat restore --mirror COPY". Nothing was changed.',
};

const zh: typeof en = {
  holds: ({ sessions, entries, files }) => `${sessions} 个对话、${entries} 条历史记录和 ${files} 个文件`,
  wrote: (file, kib, holds) => `已写入 ${file}（${kib} KiB），包含 ${holds}。`,
  skipped: (path) => `文件缺失或无法读取，未包含：${path}`,
  partlyLost: (path) => `文件已损坏，备份里缺少其中一部分：${path}`,
  earlierKept: (file) => `原来的备份里有这次没有的内容，已另存为 ${file}`,

  hubIsRunning: 'Hub 正在运行，恢复前必须先停止。',
  hasNewer: '当前数据里有备份里没有、或与备份不同的内容：',
  newer: {
    messages: (count, at) => `${count} 条消息，最后一条在 ${at}`,
    entries: (count, at) => `${count} 条记录，最后一条在 ${at}`,
    queued: (count) => `${count} 条排队中的消息`,
    absent: () => '备份里没有',
    changed: () => '有改动',
    damaged: () => '已损坏，无法比较',
  },
  more: (count) => `还有 ${count} 项`,
  useForce: '加上 --force 即可继续，被替换的内容会保留。没有做任何改动。',
  confirm: '要恢复吗？被替换的内容会保留。',

  restored: (at, holds) => `已恢复到 ${at} 的状态，包含 ${holds}。`,
  kept: (folder) => `被替换的内容保留在 ${folder}`,
  stricter: (names) => `以下安全设置比备份里的更严格，保持不变：${names.join('、')}。`,
  startHub: '用“pchat open”启动 Hub。',
  sessionsPaused: '对话都已暂停。回复即可继续某一个，“pchat pause --resume”可继续全部。',

  noCopies: '数据库里没有副本。',
  copy: (sessions, at) => `${sessions} 个对话，同步于 ${at}`,
  unfinishedCopy: '未完成',
  chooseCopy: '请用“pchat restore --mirror COPY”选择一份。没有做任何改动。',
};

export type BackupWords = typeof en;
export const BACKUP_WORDS: Localized<BackupWords> = { en, zh };

/** Something that the home has and a backup lacks. */
export interface Difference {
  /** A table and a key, a log, or a file. */
  subject: string;
  kind: 'messages' | 'entries' | 'queued' | 'absent' | 'changed' | 'damaged';
  count?: number;
  at?: number;
}

/** The system's own message names a temporary file, or nothing at all. */
export function explainWrite(path: string, error: unknown): unknown {
  return isOutOfSpace(error)
    ? new ApiError(409, 'disk_full', {
        en: `The disk of ${path} is full. Nothing was changed.`,
        zh: `${path} 所在的磁盘已满。没有做任何改动。`,
      })
    : error;
}

// The errors that several places throw.

export const notABackup = (file: string): ApiError =>
  new ApiError(409, 'not_a_backup', {
    en: `${file} is not a backup of Persistent Chat. Nothing was changed.`,
    zh: `${file} 不是可持续对话的备份。没有做任何改动。`,
  });

export const incompleteBackup = (name: string): ApiError =>
  new ApiError(409, 'backup_damaged', {
    en: `${name} is incomplete: part of it is missing. Nothing was changed.`,
    zh: `${name} 不完整，缺了一部分。没有做任何改动。`,
  });

export const unexpectedEntry = (name: string, entry: string): ApiError =>
  new ApiError(409, 'backup_damaged', {
    en: `${name} holds ${entry}, which no backup does. Nothing was changed.`,
    zh: `${name} 里有 ${entry}，备份不会包含它。没有做任何改动。`,
  });

export const tooBusy = (name: string): ApiError =>
  new ApiError(409, 'too_busy', {
    en: `${name} changes faster than it can be read. Try again, or stop its hub. Nothing was changed.`,
    zh: `${name} 变化太快，来不及读取。请重试，或先停止它的 Hub。没有做任何改动。`,
  });

export const unknownCopy = (place: string): ApiError =>
  new ApiError(409, 'copy_unknown', {
    en: `${place} has no such copy to use. Nothing was changed.`,
    zh: `${place} 里没有这样一份可用的副本。没有做任何改动。`,
  });

export const cancelled = (): ApiError =>
  new ApiError(409, 'cancelled', { en: 'Cancelled. Nothing was changed.', zh: '已取消。没有做任何改动。' });
