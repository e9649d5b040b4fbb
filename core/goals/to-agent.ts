// What the agent is told about a goal or a checklist.
import type { Language, Localized } from '../language.ts';
import { clipToBytes } from '../limits.ts';
import type { Focus } from '../session/session.ts';
import { type Checklist, wordMissing } from './checklist.ts';
import type { CommandRun, Goal } from './goal.ts';

const en = {
  goal: 'The goal that the user set:',
  verify: 'When you report status: done, these commands are run, and only a pass completes it:',
  byDefault:
    "Changing an existing test, the scripts that these commands run or the test runner's settings blocks the goal, and so does running fewer tests. You may add dependencies, and tests in a new file or at the end of one.",
  protect: 'Changing or deleting an existing file here blocks the goal (new files are fine):',
  allow: 'Any change outside these paths blocks the goal:',
  floors: 'These numbers must not fall:',
  giveUp: 'If it cannot be reached honestly, report status: blocked.',
  progress: (path: string, done: number, total: number) => `Checklist ${path}: ${done} of ${total} done.`,
  next: 'Next open item:',
  habits:
    'Reread the file first. Tick each item as you finish it, delete or reword none, fix bugs as you meet them, and note what you learned under 优化沉淀.',
  dropped: (items: string) =>
    `These open items have gone from the file: ${items}. If you removed or reworded them, put them back and do them. If not, report status: done, and the user is asked.`,
  unreadable: (path: string, cause: string) => `The checklist ${path} cannot be read: ${cause}.`,
  regression: 'Last round: run a full regression of every item, fix what fails, then report status: done.',
  notDone: 'Not done yet.',
  failed: ({ command, exitCode, outcome, durationMs }: CommandRun) =>
    outcome === 'timed-out'
      ? `\`${command}\` was killed at its time limit, after ${Math.round(durationMs / 1000)} s.`
      : `\`${command}\` failed with exit code ${exitCode ?? 'none (killed)'}.`,
  count: (failures: number, max: number) => `Failure ${failures} of ${max} in a row.`,
  output: 'The end of its output:',
  tryAgain: 'Fix the cause, then report status: done again.',
  restore: 'The user has resumed the goal. Undo this before you report status: done again.',
  gateUnclear:
    'A checklist is in this workspace, but it is unclear whether it belongs to this session. The user is asked in the panel; leave it alone until then.',
  gateShared: (count: number) =>
    `Warning: ${count} other session(s) work in this folder. Keep to your own task and files.`,
};

const zh: typeof en = {
  goal: '用户设定的目标：',
  verify: '你汇报 status: done 时会运行下列命令，全部通过才算完成：',
  byDefault:
    '修改已有的测试、这些命令运行的脚本或测试运行器的配置会使目标受阻，运行的测试变少也一样。可以添加依赖，也可以在新文件里或文件末尾添加测试。',
  protect: '修改或删除这些路径下已有的文件会使目标受阻（新增文件可以）：',
  allow: '改动这些路径之外的文件会使目标受阻：',
  floors: '这些数字不得下降：',
  giveUp: '如果无法如实达成，请汇报 status: blocked。',
  progress: (path, done, total) => `需求清单 ${path}：已完成 ${done}/${total}。`,
  next: '下一个未完成项：',
  habits: '先重读这个文件。做完一项就打勾，不要删除或改写条目，遇到 bug 当场修，并把心得记在「优化沉淀」下。',
  dropped: (items) =>
    `这些未完成项已不在文件里：${items}。如果是你删除或改写的，请恢复并完成它们；否则汇报 status: done，由用户决定。`,
  unreadable: (path, cause) => `无法读取需求清单 ${path}：${cause}。`,
  regression: '最后一轮：对所有条目做全量回归，修复未通过的，再汇报 status: done。',
  notDone: '还没有完成。',
  failed: ({ command, exitCode, outcome, durationMs }) =>
    outcome === 'timed-out'
      ? `\`${command}\` 运行 ${Math.round(durationMs / 1000)} 秒后超时，已被终止。`
      : `\`${command}\` 失败，退出码 ${exitCode ?? '无（被终止）'}。`,
  count: (failures, max) => `连续第 ${failures} 次失败，上限 ${max} 次。`,
  output: '输出的末尾：',
  tryAgain: '请修复原因，再汇报 status: done。',
  restore: '用户已恢复目标。请先撤销这些改动，再汇报 status: done。',
  gateUnclear: '工作区里有需求清单，但不确定是否属于这个对话。面板会询问用户，在此之前不要动它。',
  gateShared: (count) => `注意：另有 ${count} 个对话在这个文件夹里工作。请只处理自己的任务和文件。`,
};

export const GOAL_WORDS: Localized<typeof en> = { en, zh };

const REMINDER_BYTES = 400;

export function wordChecklist(list: Checklist, language: Language): string {
  const { path, done, total, next, fault, dropped } = list;
  const words = GOAL_WORDS[language];
  if (fault) return words.unreadable(path, fault);
  const last = dropped ? words.dropped(wordMissing(list)) : words.regression;
  const ask = done < total ? `${words.next} ${next}\n${words.habits}` : last;
  return `${words.progress(path, done, total)} ${ask}`;
}

function wordGoal({ spec, protection }: Goal, language: Language): string {
  const { text, verify, protect = [], allow, floors } = spec;
  const words = GOAL_WORDS[language];
  const line = (label: string, items: string[]): string[] =>
    items.length > 0 ? [`${label} ${items.join(', ')}`] : [];
  const commands = verify.map(({ command }) => `\`${command}\``);
  const minimums = floors.map(({ name, min }) => `${name} ≥ ${min}`);
  return [
    `${words.goal} ${text}`,
    ...line(words.verify, commands),
    ...(protection ? [words.byDefault] : []),
    ...line(words.protect, protect),
    ...line(words.allow, allow),
    ...line(words.floors, minimums),
    words.giveUp,
  ].join('\n');
}

export function wordFocus(
  goal: Goal | undefined,
  checklist: Checklist | undefined,
  language: Language,
): Focus | undefined {
  if (!goal && !checklist) return undefined;
  const list = checklist && wordChecklist(checklist, language);
  const short = goal && `${GOAL_WORDS[language].goal} ${clipToBytes(goal.spec.text, REMINDER_BYTES)}`;
  return {
    brief: [goal && wordGoal(goal, language), list].filter(Boolean).join('\n'),
    reminder: [short, list].filter(Boolean).join('\n'),
  };
}
