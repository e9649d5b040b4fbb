import type { ChangedFile, LeftOut } from '../api/changes.ts';
import { type Localized, plural } from '../language.ts';

/** Why a chat gets no restore points. */
export const NO_POINTS = {
  noFolder: {
    en: 'This chat has no restore points, because its agent has named no project folder.',
    zh: '这个对话没有还原点：Agent 没有告知项目文件夹。',
  },
  remote: {
    en: 'This chat has no restore points, because its files are on another machine.',
    zh: '这个对话没有还原点：它的文件在另一台机器上。',
  },
  missing: {
    en: 'No restore points are saved, because the project folder is not there.',
    zh: '无法保存还原点：项目文件夹不存在。',
  },
  home: {
    en: 'No restore points are saved, because this chat works in your whole home folder. Open a project folder in the client to get them.',
    zh: '不会保存还原点：这个对话的工作目录是整个主文件夹。在客户端里打开项目文件夹即可使用。',
  },
  large: {
    en: 'No restore points are saved, because the folder is too large: over 200,000 files or 1 GiB that git does not ignore. Add what need not be kept to its .gitignore.',
    zh: '不会保存还原点：文件夹太大，未被 git 忽略的文件超过 200,000 个或 1 GiB。请把不必保留的内容加入 .gitignore。',
  },
  full: {
    en: 'No restore points are saved, because they have used all their space. Raise the limit in Settings, or end some chats.',
    zh: '无法保存还原点：空间已用完。请在设置里调高上限，或结束一些对话。',
  },
  off: { en: 'Restore points are turned off in Settings.', zh: '还原点已在设置里关闭。' },
  none: { en: 'This chat has no restore point yet.', zh: '这个对话还没有还原点。' },
} satisfies Record<string, Localized>;

export const CHANGE_ERRORS = {
  notSaved: (cause: Localized): Localized => ({
    en: `A restore point could not be saved: ${cause.en}`,
    zh: `还原点保存失败：${cause.zh}`,
  }),
  working: (title: string): Localized => ({
    en: `The agent of "${title}" is working in this folder. Interrupt it, or wait for its report, and then undo.`,
    zh: `“${title}”的 Agent 正在这个文件夹里工作。请先中断它，或等它汇报后再撤销。`,
  }),
  unknownPoint: (id: string): Localized => ({
    en: `This chat has no restore point "${id}". It may have been thinned to save space.`,
    zh: `这个对话没有还原点“${id}”，它可能已为节省空间而被清理。`,
  }),
  outside: (path: string): Localized => ({
    en: `must be inside the project folder, and "${path}" is not`,
    zh: `必须在项目文件夹之内，而“${path}”不在`,
  }),
  undoFailed: (cause: Localized): Localized => ({
    en: `The undo did not finish, and nothing is lost: ${cause.en}`,
    zh: `撤销没有完成，但没有丢失任何内容：${cause.zh}`,
  }),
};

export const LEFT_OUT: Record<LeftOut['why'], Localized> = {
  large: { en: 'over 20 MiB', zh: '超过 20 MiB' },
  secret: { en: 'may hold a secret', zh: '可能含有密钥' },
  unreadable: { en: 'cannot be read', zh: '无法读取' },
  ignored: { en: 'ignored by git', zh: '被 git 忽略' },
  blocked: { en: 'a file that was not saved is in the way', zh: '位置上有未保存的文件' },
};

/** What an undo does to a file, by its change from the present. */
export const UNDO_ACTIONS: Record<ChangedFile['status'], Localized> = {
  added: { en: 'brought back', zh: '找回' },
  changed: { en: 'changed back', zh: '改回' },
  renamed: { en: 'moved back', zh: '移回' },
  removed: { en: 'removed', zh: '删除' },
};

export const UNDO_NOTES = {
  en: {
    toPerson: (files: number) =>
      `You undid the changes to ${plural(files, 'file')}. The agent is told with its next message.`,
    toAgent: (folder: string) =>
      `The person has undone changes in ${folder}, so these files are as they were earlier. Read them again before you rely on them, and do not redo that work unless asked.`,
    more: (files: number) => `and ${plural(files, 'more file')}`,
    commits: (count: number) =>
      `Only files were changed: git still has the ${plural(count, 'commit')} made since.`,
  },
  zh: {
    toPerson: (files: number) => `你撤销了 ${files} 个文件的改动。Agent 会随下一条消息得知。`,
    toAgent: (folder: string) =>
      `用户撤销了 ${folder} 里的改动，下列文件已恢复到早先的状态。使用前请重新读取；除非用户要求，不要重做这些改动。`,
    more: (files: number) => `以及另外 ${files} 个文件`,
    commits: (count: number) => `只改动了文件：此后的 ${count} 个提交仍在 git 里。`,
  },
};
