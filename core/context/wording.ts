import type { Localized } from '../language.ts';

/** The headings of the layers. Each says what its content is; none is an order. */
const en = {
  background: 'Background, not a task: your own last checkpoint, in case you have lost it.',
  checkpoint: { goal: 'Goal', decisions: 'Decided', openItems: 'Open', files: 'Files' },
  goal: 'Background: the standing goal of this session. The message below comes first.',
  catalog:
    'Playbooks, for reference (relative paths start at the project). Read one only when the message calls for it:',
  more: (count: number) => `(and ${count} more)`,
  moreIn: (count: number, folders: string) => `(and ${count} more, in ${folders})`,
  inUse: (name: string, path: string) => `Playbook "${name}" was in use for the task in hand: ${path}`,
  stillInUse: 'Playbooks still in use: ',
};

const zh: typeof en = {
  background: '背景，不是任务：你自己最近一次的 checkpoint，以防已经丢失。',
  checkpoint: { goal: '目标', decisions: '已决定', openItems: '未完成', files: '文件' },
  goal: '背景：这个对话的长期目标。请以下面的消息为先。',
  catalog: '手册目录，仅供参考（相对路径从项目目录算起）。只有本条消息需要时才去读：',
  more: (count) => `（另有 ${count} 项）`,
  moreIn: (count, folders) => `（另有 ${count} 项，位于 ${folders}）`,
  inUse: (name, path) => `手头的任务此前在用手册「${name}」：${path}`,
  stillInUse: '仍在使用的手册：',
};

export const LAYER_WORDS: Localized<typeof en> = { en, zh };

/** What the person is told of a file of theirs that cannot be used. */
export const FILE_NOTES: Localized<Record<'mode' | 'playbook', (path: string, cause: string) => string>> = {
  en: {
    mode: (path, cause) => `The mode ${path} cannot be read: ${cause}. Its last good steps go on.`,
    playbook: (path, cause) => `The playbook ${path} is left out: ${cause}.`,
  },
  zh: {
    mode: (path, cause) => `无法读取模式 ${path}：${cause}。继续使用上一次读到的步骤。`,
    playbook: (path, cause) => `没有使用手册 ${path}：${cause}。`,
  },
};
