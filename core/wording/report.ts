import type { ChatReport, MorningReport } from '../api/report.ts';
import { type Language, type Localized, plural } from '../language.ts';
import type { Phase } from '../session/state.ts';

export const PHASE_LABELS: Localized<Record<Phase, string>> = {
  en: {
    working: 'Working',
    idle: 'Idle',
    needed: 'Waiting for you',
    done: 'Finished',
    limited: 'Limited',
    off: 'OFF',
    ended: 'Ended',
  },
  zh: {
    working: '工作中',
    idle: '空闲',
    needed: '等你处理',
    done: '已完成',
    limited: '用量受限',
    off: 'OFF',
    ended: '已结束',
  },
};

export const REPORT_WORDS = {
  en: {
    nothing: 'No chat has done anything in this time.',
    needs: 'Needs you',
    finished: 'Finished',
    rounds: (count: number) => plural(count, 'automatic round'),
    files: (count: number) => plural(count, 'file'),
    tokens: (count: string) => `${count} tokens`,
    limit: (client: string, window: string) => `${client}, ${window} limit`,
    hours: (count: number) => (count > 48 ? `${Math.round(count / 24)}-day` : `${count}-hour`),
    used: (percent: number) => `${Math.round(percent)} % used`,
  },
  zh: {
    nothing: '这段时间里没有对话有动静。',
    needs: '需要你',
    finished: '已完成',
    rounds: (count: number) => `自动续跑 ${count} 轮`,
    files: (count: number) => `${count} 个文件`,
    tokens: (count: string) => `${count} token`,
    limit: (client: string, window: string) => `${client} 的 ${window}额度`,
    hours: (count: number) => (count > 48 ? `${Math.round(count / 24)} 天` : `${count} 小时`),
    used: (percent: number) => `已用 ${Math.round(percent)}%`,
  },
};

export function wordLimit({ client, minutes }: MorningReport['limits'][number], language: Language): string {
  const words = REPORT_WORDS[language];
  return words.limit(client, words.hours(Math.round(minutes / 60)));
}

/** The time that it spent in each phase, in the order of the legend. */
export function timeByPhase({ timeline }: ChatReport): [Phase, number][] {
  return (Object.keys(PHASE_LABELS.en) as Phase[]).flatMap((phase) => {
    const ms = timeline.reduce((sum, span) => sum + (span.phase === phase ? span.to - span.from : 0), 0);
    return ms > 0 ? [[phase, ms]] : [];
  });
}
