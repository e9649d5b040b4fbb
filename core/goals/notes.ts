// What the person is told about a goal.
import type { Localized } from '../language.ts';
import type { FallenFloor } from './goal.ts';

const en = {
  proposed: 'The agent proposes a goal. Nothing runs until you approve it.',
  set: (text: string) => `Goal set: ${text}`,
  passed: (attempt: number) => `Goal completed: the verifier passed on attempt ${attempt}.`,
  unverified: 'Every item of the checklist is ticked. Unverified: there is no verifier to check it.',
  cancelled: 'You cancelled the goal.',
  sessionEnded: 'The chat ended before the goal was reached.',
  retries: (count: number) => `The verifier failed ${count} ${count === 1 ? 'time' : 'times'} in a row.`,
  protectedChanged: (paths: string) => `Protected files were changed, added or deleted: ${paths}.`,
  outsideAllowed: (paths: string) => `Files outside the allowed paths were changed: ${paths}.`,
  fallen: ({ name, min, value }: FallenFloor) =>
    value === null
      ? `The output no longer shows ${name}, whose floor is ${min}.`
      : `${name} fell to ${value}, below its floor of ${min}.`,
  testCount: (command: string) => `"${command}" test count`,
  notRun: (paths: string) => `These files passed without running their tests: ${paths}.`,
  accepted: (what: string) => `You accepted the changes: ${what}`,
  setup: (cause: string) => `Setup error, not a failing test: ${cause} Fix it, then resume.`,
  moved: (from: string, to: string) =>
    `The goal is verified in ${from}, and the agent now works in ${to}. Resume to verify it there, against the same baseline, or tell the agent to go back.`,
  missingCommand: (command: string, said: string) => `"${command}" could not be run (${said}).`,
  missingWorkspace: (path: string) => `the workspace ${path} is not a folder.`,
  notCompared: (cause: string) => `the workspace could not be compared with its snapshot (${cause}).`,
  stillOpen: (count: number) =>
    `The agent said done ${count} times in a row without finishing another item of the checklist.`,
  checklistGone: (path: string) => `The checklist ${path} had open items, and can no longer be read.`,
  checklistUnreadable: (path: string, cause: string) => `The checklist ${path} cannot be read: ${cause}.`,
  itemsDropped: (items: string) =>
    `Open items were deleted from the checklist, or reworded: ${items}. Have them put back, or accept the list as it is in the Goal tab or with "pchat goal TOKEN --checklist FILE".`,
  checklistFound: (path: string) => `This chat follows the checklist ${path}`,
  checklistUnclear: (paths: string) =>
    `It is unclear whether a checklist here is this chat's: ${paths}. Choose in the Goal tab, or with "pchat goal TOKEN --checklist FILE".`,
};

const zh: typeof en = {
  proposed: 'Agent 提议了一个目标。你批准之前，不会运行任何命令。',
  set: (text) => `已设定目标：${text}`,
  passed: (attempt) => `目标已完成：第 ${attempt} 次验收通过。`,
  unverified: '需求清单已全部打勾。未经验证：没有验收命令可供检查。',
  cancelled: '你取消了目标。',
  sessionEnded: '目标达成之前，对话就结束了。',
  retries: (count) => `验收连续失败 ${count} 次。`,
  protectedChanged: (paths) => `受保护的文件被修改、新增或删除：${paths}。`,
  outsideAllowed: (paths) => `允许范围之外的文件被改动：${paths}。`,
  fallen: ({ name, min, value }) =>
    value === null
      ? `输出里已找不到 ${name}，它的下限是 ${min}。`
      : `${name} 降到了 ${value}，低于下限 ${min}。`,
  testCount: (command) => `"${command}" 的测试数`,
  notRun: (paths) => `这些文件没有运行其中的测试就通过了：${paths}。`,
  accepted: (what) => `你接受了这些改动：${what}`,
  setup: (cause) => `配置问题，不是测试失败：${cause}处理后请恢复。`,
  moved: (from, to) =>
    `目标在 ${from} 验收，而 Agent 现在在 ${to} 工作。恢复后将在那里按同一基线验收；也可以让 Agent 回去。`,
  missingCommand: (command, said) => `无法运行 "${command}"（${said}）。`,
  missingWorkspace: (path) => `工作区 ${path} 不是文件夹。`,
  notCompared: (cause) => `无法把工作区与快照比较（${cause}）。`,
  stillOpen: (count) => `Agent 连续 ${count} 次声称完成，清单却没有新的进展。`,
  checklistGone: (path) => `需求清单 ${path} 还有未完成项，却已无法读取。`,
  checklistUnreadable: (path, cause) => `无法读取需求清单 ${path}：${cause}。`,
  itemsDropped: (items) =>
    `需求清单里有未完成项被删除或改写：${items}。请让 Agent 恢复，或在「目标」页接受现在的清单，也可以运行 "pchat goal TOKEN --checklist FILE"。`,
  checklistFound: (path) => `这个对话跟随需求清单 ${path}`,
  checklistUnclear: (paths) =>
    `不确定这里的需求清单是否属于这个对话：${paths}。请在「目标」页选择，或运行 "pchat goal TOKEN --checklist FILE"。`,
};

export const GOAL_NOTES: Localized<typeof en> = { en, zh };
