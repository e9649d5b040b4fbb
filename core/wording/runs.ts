// What a headless run's agent is told, and what the person is told about it.
import type { Localized } from '../language.ts';
import type { KeptFiles } from '../runs/run.ts';

const en = {
  preamble:
    'This is a headless run: nobody is watching, and there is no wait tool. Your last message is your report. End it with one line: "STATUS: done", "STATUS: question" (you need a decision), "STATUS: blocked", "STATUS: progress" (you want another turn) or "STATUS: wake N" (another turn in N minutes).',
  earlier: 'An earlier message, which you may not have seen:',
  lostConversation: 'The earlier conversation could not be resumed. Its task was:',
  now: 'The message now:',
  silent: 'The agent ended its turn without a word.',
  stopped: 'You stopped the run. A reply or Resume lets it go on.',
  outOfTime: 'The run was stopped because its lease or its time budget ran out.',
  queued: 'Waiting for a free place, or for a resource that another run holds.',
  follows: 'Waiting for the task before it to finish.',
  allPaused: 'All is paused, so the run waits for Resume all.',
  setupFailed: (output: string) => `The set-up command failed.\n${output}`,
  keptBranch: (branch: string, folder: string) => `The work is on the branch ${branch} of ${folder}.`,
  notCommitted: (path: string) => `The work could not be put on the run's branch. It is in ${path}`,
  keptFiles: ({ folder, files, count }: KeptFiles) =>
    `Git ignores ${files.join(', ')}${count > files.length ? ` and ${count - files.length} more` : ''}, which the run made. Kept in ${folder}`,
  keptWorktree: (path: string, cause: string) => `The worktree ${path} was kept: ${cause}`,
};

const zh: typeof en = {
  preamble:
    '这是无界面运行：没有人在旁边，也没有挂起工具。你的最后一条消息就是汇报，请以单独一行结尾："STATUS: done"、"STATUS: question"（需要用户决定）、"STATUS: blocked"、"STATUS: progress"（还想再做一轮）或 "STATUS: wake N"（N 分钟后再做一轮）。',
  earlier: '之前的一条消息，你可能没有见过：',
  lostConversation: '之前的对话无法恢复。它的任务是：',
  now: '当前消息：',
  silent: 'Agent 结束了回合，没有留下任何话。',
  stopped: '你停止了这次运行。回复或点「恢复」可以让它继续。',
  outOfTime: '租约或时间预算已到期，运行已停止。',
  queued: '正在等待空位，或等待其他运行占用的资源。',
  follows: '正在等待前一个任务完成。',
  allPaused: '已全部暂停，点「全部恢复」后才会开始运行。',
  setupFailed: (output) => `准备命令失败。\n${output}`,
  keptBranch: (branch, folder) => `改动保存在 ${folder} 的分支 ${branch} 上。`,
  notCommitted: (path) => `改动未能提交到这次运行的分支，仍在 ${path}`,
  keptFiles: ({ folder, files, count }) =>
    `运行生成的 ${files.join('、')}${count > files.length ? ` 等 ${count} 个文件` : ' '}被 git 忽略，已保留在 ${folder}`,
  keptWorktree: (path, cause) => `工作树 ${path} 已保留：${cause}`,
};

export const RUN_WORDS: Localized<typeof en> = { en, zh };
