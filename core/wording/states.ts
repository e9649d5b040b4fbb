// What the panel and the commands call the state of a goal, and of a trigger's event.
import type { GoalState } from '../goals/state.ts';
import type { Language, Localized } from '../language.ts';
import type { Standing } from '../triggers/event.ts';

export const GOAL_STATES: Localized<Record<GoalState, string>> = {
  en: {
    idle: 'None',
    triggered: 'Set',
    running: 'Running',
    verifying: 'Verifying',
    retrying: 'Retrying',
    completed: 'Completed',
    blocked: 'Blocked',
    failed: 'Failed',
  },
  zh: {
    idle: '未设定',
    triggered: '已设定',
    running: '进行中',
    verifying: '验收中',
    retrying: '重试中',
    completed: '已完成',
    blocked: '受阻',
    failed: '未达成',
  },
};

export const EVENT_STANDINGS: Localized<Record<Standing, string>> = {
  en: {
    queued: 'Queued',
    delivered: 'Delivered',
    withdrawn: 'Withdrawn',
    undelivered: 'Not delivered',
    held: 'Held',
    duplicate: 'Repeat',
    filtered: 'Filtered out',
    paused: 'Paused',
    superseded: 'Superseded',
    refused: 'Refused',
    own: 'Our own',
    fork: 'From a fork',
    outsider: 'No write access',
    irrelevant: 'No work',
    blocked: 'Blocked',
    pushed: 'Pushed',
    unchanged: 'No change',
  },
  zh: {
    queued: '已入队',
    delivered: '已送达',
    withdrawn: '已撤回',
    undelivered: '未送达',
    held: '已暂存',
    duplicate: '重复',
    filtered: '被过滤',
    paused: '已暂停',
    superseded: '被取代',
    refused: '被拒绝',
    own: '自己发的',
    fork: '来自 fork',
    outsider: '无写权限',
    irrelevant: '无需处理',
    blocked: '受阻',
    pushed: '已推送',
    unchanged: '没有改动',
  },
};

const EVENT_TERMS = new Map<string, Localized>(
  Object.entries({
    timer: { en: 'timer', zh: '定时' },
    test: { en: 'test', zh: '试触发' },
    message: { en: 'message', zh: '消息' },
    check: { en: 'check', zh: '检查' },
    comment: { en: 'comment', zh: '评论' },
    'line-comment': { en: 'line comment', zh: '行内评论' },
    review: { en: 'review', zh: '评审' },
    fix: { en: 'fix', zh: '修复' },
    keywords: { en: 'none of the keywords', zh: '不含关键词' },
    pattern: { en: 'no match for the pattern', zh: '不符合正则表达式' },
    authors: { en: 'none of the authors', zh: '不是指定的作者' },
    ignoreAuthors: { en: 'an ignored author', zh: '被排除的作者' },
  }),
);

/** An event's kind, or the filter that it failed. A sender's own word stays as it is. */
export function wordEventTerm(term: string, language: Language): string {
  return EVENT_TERMS.get(term)?.[language] ?? term;
}
