// What the person and the agent are told when a task is merged, kept or discarded.
import type { Localized } from '../language.ts';

const en = {
  conflict: (target: string, files: string) =>
    `The person wants this work merged into ${target}. That branch has been merged into your folder, and these files conflict:\n${files}\nEdit them so that both sides' changes hold and no conflict marker is left. You need not run git: the hub commits the result, verifies it and merges it.`,
  failedCheck: (target: string, command: string, output: string) =>
    `The person wants this work merged into ${target}. Your folder holds the merged result, on which this command fails: ${command}\n${output}\nFix the cause. The hub then verifies the result and merges it.`,
  conflictsIn: (files: string) => `These files conflict: ${files}.`,
  fails: (command: string) => `The merged result fails: ${command}`,
  keepsMoving: (target: string) => `${target} moved each time that the result was verified.`,
  uncommitted: (folder: string, files: string) =>
    `${folder} has uncommitted changes to ${files}. Commit them or set them aside, and merge again.`,
  detached: (folder: string) =>
    `${folder} is on no branch, as during a rebase. Check one out, and merge again.`,
  noTarget: (target: string) => `The branch ${target}, from which the task started, is gone.`,
  buildsOn: (title: string) => `It builds on "${title}", so merge that first.`,
  stopped: 'You stopped it.',
  notMerged: (cause: string) => `Not merged. ${cause}`,
  merged: (target: string, commit: string) => `Merged into ${target} as ${commit}.`,
  discarded: (branch: string, commit: string) =>
    `Discarded. Until git prunes it, this brings the work back: git branch ${branch} ${commit}`,
};

const zh: typeof en = {
  conflict: (target, files) =>
    `用户要把这项工作合并到 ${target}。该分支已合并进你的文件夹，以下文件有冲突：\n${files}\n请修改它们，保留双方的改动，不要留下冲突标记。不需要运行 git：Hub 会提交结果、验收并合并。`,
  failedCheck: (target, command, output) =>
    `用户要把这项工作合并到 ${target}。你的文件夹里是合并后的结果，这条命令在其上失败：${command}\n${output}\n请修复原因。之后 Hub 会验收并合并。`,
  conflictsIn: (files) => `以下文件有冲突：${files}。`,
  fails: (command) => `合并后的结果未通过：${command}`,
  keepsMoving: (target) => `每次验收期间 ${target} 都有新的变动。`,
  uncommitted: (folder, files) => `${folder} 中的 ${files} 有未提交的改动。请先提交或移开，再合并。`,
  detached: (folder) => `${folder} 不在任何分支上（例如正在变基）。请先检出一个分支，再合并。`,
  noTarget: (target) => `任务起始的分支 ${target} 已不存在。`,
  buildsOn: (title) => `它基于“${title}”，请先合并那个任务。`,
  stopped: '你停止了合并。',
  notMerged: (cause) => `未合并。${cause}`,
  merged: (target, commit) => `已合并到 ${target}，提交为 ${commit}。`,
  discarded: (branch, commit) => `已丢弃。在 git 清理之前，可以这样找回：git branch ${branch} ${commit}`,
};

export const MERGE_WORDS: Localized<typeof en> = { en, zh };

export const TASK_ERRORS = {
  notATask: { en: 'This chat is not a task.', zh: '这个对话不是任务。' },
  notFinished: {
    en: 'The task has not finished. Wait until it is done, or end it.',
    zh: '任务还没有完成。请等它完成，或先结束它。',
  },
  noWork: { en: 'The task has no work on a branch.', zh: '这个任务没有保存在分支上的改动。' },
  builtOn: (title: string) => ({
    en: `"${title}" builds on this task and holds its work, so discard that first.`,
    zh: `“${title}”基于这个任务并包含它的改动，请先丢弃那个任务。`,
  }),
};
