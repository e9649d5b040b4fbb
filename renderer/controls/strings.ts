import { CONTROL_LABELS } from '../../core/wording/labels.ts';
import { defineText } from '../kit/text.ts';

export const useControlsText = defineText({
  en: {
    ...CONTROL_LABELS.en,
    back: 'Back to the list',
    details: 'Details',
    actions: 'Chat actions',
    mode: 'Mode',
    modeHints: {
      standard: 'The agent reviews each round, questions itself, researches, then acts',
      turbo: 'The agent goes straight on to its own next step',
      optimize: 'The agent summarises, researches, updates the dev doc and develops, in a cycle',
    },
    intervalAuto: 'Interval: auto',
    every: (span: string) => `Keep-alive: ${span}`,
    rename: 'Rename',
    title: 'Title',
    pause: 'Pause',
    resume: 'Resume',
    copyResumeLine: 'Copy the resume line',
    release: 'Release the waiting agent',
    exportAs: (format: string) => `Export as ${format}`,
    archive: 'Archive',
  },
  zh: {
    ...CONTROL_LABELS.zh,
    back: '返回列表',
    details: '详情',
    actions: '对话操作',
    mode: '模式',
    modeHints: {
      standard: '每轮先复盘，再追问、检索、执行',
      turbo: '不复盘，直接执行 Agent 自己的下一步',
      optimize: '总结、检索、更新开发文档、开发，如此循环',
    },
    intervalAuto: '间隔：自动',
    every: (span) => `保活：${span}`,
    rename: '重命名',
    title: '标题',
    pause: '暂停',
    resume: '恢复',
    copyResumeLine: '复制恢复语',
    release: '放行正在等待的 Agent',
    exportAs: (format) => `导出为 ${format}`,
    archive: '归档',
  },
});
