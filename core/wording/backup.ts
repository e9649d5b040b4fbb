// What `pchat backup` and `pchat restore` say.
import { isOutOfSpace } from '../errors.ts';
import type { Language, Localized } from '../language.ts';
import { plural } from '../language.ts';
import { WordedError } from './errors.ts';

/** How much a backup holds. `entries` are those of its logs. */
export type BackupCounts = Record<'sessions' | 'entries' | 'files', number>;

const en = {
  unchanged: ' Nothing was changed.',
  noFile: (file: string) => `There is no file ${file}.`,
  unreadable: (file: string, code: string) => `${file} cannot be read: ${code}.`,
  foreign: (file: string) => `${file} is not a backup of Persistent Chat.`,
  cutShort: (name: string) => `${name} is incomplete: part of it is missing.`,
  damaged: (name: string) => `${name} is damaged: its content fails its checks.`,
  strayEntry: (file: string, entry: string) => `${file} holds ${entry}, which no backup does.`,
  newerRelease: (name: string) => `${name} is from a newer release. Upgrade Persistent Chat.`,
  busy: (name: string) => `${name} changes faster than it can be read. Try again, or stop its hub.`,
  noData: (home: string) => `There is nothing to back up in ${home}.`,
  homeDamaged: (home: string) => `Some data in ${home} is damaged. Restart the hub, which sets that aside.`,
  fileExists: (file: string) => `${file} exists and is not a backup. Give the name of a new file.`,
  otherData: (file: string, sessions: number, home: string) =>
    `${file} is a backup of other data: ${plural(sessions, 'session')} from ${home}. Give the name of a new file.`,
  noneLeft: (file: string, sessions: number) =>
    `${file} holds ${plural(sessions, 'session')}, and this home has none of them. To get them back, use "pchat restore". Else give the name of a new file.`,
  insideHome: (file: string) => `${file} is inside the home, and would be lost with it. Put it elsewhere.`,
  diskFull: (path: string) => `The disk of ${path} is full.`,
  swapPending: 'A restore has not finished. Start the hub, which finishes it.',
  otherRestore: 'Another restore into this home is under way.',
  hubKeepsStarting: 'Something keeps starting the hub. Close your agent clients and try again.',

  holds: ({ sessions, entries, files }: BackupCounts) =>
    `${plural(sessions, 'session')}, ${plural(entries, 'record')} of history and ${plural(files, 'file')}`,
  wrote: (file: string, kib: number, holds: string) => `Wrote ${file} (${kib} KiB), with ${holds}.`,
  skipped: (path: string) => `Left out, since it is missing or could not be read: ${path}`,
  partlyLost: (path: string) => `Damaged in the home, so the backup lacks part of it: ${path}`,
  noFolder: (file: string) => `Cannot write ${file}: its folder does not exist.`,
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
  useForce: 'With --force it goes on, and keeps what it replaces.',
  confirm: 'Restore? What it replaces is kept.',
  cancelled: 'Cancelled.',

  restored: (at: string, holds: string) => `Restored the state of ${at}, with ${holds}.`,
  kept: (folder: string) => `What it replaced is kept in ${folder}`,
  stricter: (names: string[]) =>
    `These safety settings stay stricter than in the backup: ${names.join(', ')}.`,
  startHub: 'Start the hub with "pchat open".',
  sessionsPaused: 'Sessions are paused. A reply resumes one, and "pchat pause --resume" all of them.',
  triggerPaused: (name: string, id: string) => `Trigger "${name}" is paused: "pchat trigger resume ${id}".`,
  triggerAsks: (id: string, flags: string) =>
    ` First give its secret again: "pchat trigger edit ${id} ${flags}".`,
  passwordRemoved: 'A password inside an address was left out of a trigger. Edit where it says REMOVED.',
  listenerOff: 'The webhook listener is off. Open it with "pchat trigger listen PORT".',
  alertAddresses: 'A backup has no alert addresses. "pchat alert list" shows which channels to add again.',
  brainOff: 'The brain is restored turned off. "pchat brain start" turns it on.',
  brokenSnapshots: (count: number) =>
    `Git could not rebuild the snapshot of ${plural(count, 'goal')}. Set each again.`,
  runHeld: 'This run was restored from a backup with messages still waiting. Reply to let it go on.',

  noMirror: 'This home has no mirror. Name the variable that holds the URI with --uri-env.',
  noCopies: 'The database has no copies.',
  noCopy: (place: string) => `${place} has no such copy to use.`,
  copy: (sessions: number, at: string) => `${plural(sessions, 'session')} as of ${at}`,
  unfinishedCopy: 'unfinished',
  chooseCopy: 'Choose one with "pchat restore --mirror COPY".',
};

const zh: typeof en = {
  unchanged: '没有做任何改动。',
  noFile: (file) => `找不到文件 ${file}。`,
  unreadable: (file, code) => `无法读取 ${file}：${code}。`,
  foreign: (file) => `${file} 不是可持续对话的备份。`,
  cutShort: (name) => `${name} 不完整，缺了一部分。`,
  damaged: (name) => `${name} 已损坏，内容未通过校验。`,
  strayEntry: (file, entry) => `${file} 里有 ${entry}，备份不会包含它。`,
  newerRelease: (name) => `${name} 来自更新的版本，请先升级可持续对话。`,
  busy: (name) => `${name} 变化太快，来不及读取。请重试，或先停止它的 Hub。`,
  noData: (home) => `${home} 里没有可备份的数据。`,
  homeDamaged: (home) => `${home} 里有损坏的数据。请重启 Hub，它会把损坏的部分另行存放。`,
  fileExists: (file) => `${file} 已存在，而且不是备份。请换一个文件名。`,
  otherData: (file, sessions, home) =>
    `${file} 是另一份数据的备份：来自 ${home} 的 ${sessions} 个对话。请换一个文件名。`,
  noneLeft: (file, sessions) =>
    `${file} 里有 ${sessions} 个对话，而现在的数据里一个也不剩。要找回它们，请用 "pchat restore"；否则请换一个文件名。`,
  insideHome: (file) => `${file} 在数据目录里面，会随它一起丢失。请放到别处。`,
  diskFull: (path) => `${path} 所在的磁盘已满。`,
  swapPending: '上一次恢复还没完成。启动 Hub 即可完成它。',
  otherRestore: '这个数据目录正在进行另一次恢复。',
  hubKeepsStarting: '有程序在不断启动 Hub。请关闭 Agent 客户端后重试。',

  holds: ({ sessions, entries, files }) => `${sessions} 个对话、${entries} 条历史记录和 ${files} 个文件`,
  wrote: (file, kib, holds) => `已写入 ${file}（${kib} KiB），包含 ${holds}。`,
  skipped: (path) => `文件缺失或无法读取，未包含：${path}`,
  partlyLost: (path) => `文件已损坏，备份里缺少其中一部分：${path}`,
  noFolder: (file) => `无法写入 ${file}：所在的文件夹不存在。`,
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
  useForce: '加上 --force 即可继续，被替换的内容会保留。',
  confirm: '要恢复吗？被替换的内容会保留。',
  cancelled: '已取消。',

  restored: (at, holds) => `已恢复到 ${at} 的状态，包含 ${holds}。`,
  kept: (folder) => `被替换的内容保留在 ${folder}`,
  stricter: (names) => `以下安全设置比备份里的更严格，保持不变：${names.join('、')}。`,
  startHub: '用“pchat open”启动 Hub。',
  sessionsPaused: '对话都已暂停。回复即可继续某一个，“pchat pause --resume”可继续全部。',
  triggerPaused: (name, id) => `触发器“${name}”已暂停，用“pchat trigger resume ${id}”开启。`,
  triggerAsks: (id, flags) => `请先重新提供密钥：“pchat trigger edit ${id} ${flags}”。`,
  passwordRemoved: '某个触发器的地址里带有密码，备份时已去掉。请修改写着 REMOVED 的地方。',
  listenerOff: 'Webhook 监听端口已关闭，用“pchat trigger listen PORT”重新打开。',
  alertAddresses: '备份不含提醒渠道的地址。“pchat alert list”会列出需要重新添加的渠道。',
  brainOff: '恢复后的大脑处于关闭状态，用“pchat brain start”开启。',
  brokenSnapshots: (count) => `有 ${count} 个目标的快照无法用 git 重建，请重新设定这些目标。`,
  runHeld: '这次运行从备份恢复，仍有消息在排队。回复后才会继续。',

  noMirror: '这个数据目录没有设置镜像。请用 --uri-env 指定存放 URI 的环境变量。',
  noCopies: '数据库里没有副本。',
  noCopy: (place) => `${place} 里没有这样一份可用的副本。`,
  copy: (sessions, at) => `${sessions} 个对话，同步于 ${at}`,
  unfinishedCopy: '未完成',
  chooseCopy: '请用“pchat restore --mirror COPY”选择一份。',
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

export function inEachLanguage(word: (words: BackupWords) => string): Record<Language, string> {
  return { en: word(en), zh: word(zh) };
}

export function backupError(code: string, word: (words: BackupWords) => string): WordedError {
  return new WordedError(
    409,
    code,
    inEachLanguage((words) => word(words) + words.unchanged),
  );
}

/** The system's own message names a temporary file, or nothing at all. */
export function explainWrite(path: string, error: unknown): unknown {
  return isOutOfSpace(error) ? backupError('disk_full', (words) => words.diskFull(path)) : error;
}
