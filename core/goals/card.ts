// The one card that the person gets when work is handed back to them, and its words for the panel,
// the terminal and an export.
import type { Language, Localized } from '../language.ts';
import type { Session } from '../session/session.ts';
import { spentOf } from '../session/transaction.ts';
import { fenced } from '../text/markdown.ts';
import type { Checklist } from './checklist.ts';
import {
  attemptCount,
  type ChangeSummary,
  type CommandRun,
  type FileChange,
  type Goal,
  NO_CHANGES,
} from './goal.ts';
import { GOAL_NOTES } from './notes.ts';

export interface Card extends ChangeSummary {
  /** `unverified`: the checklist is ticked, and no verifier has checked it. */
  outcome: 'completed' | 'unverified' | 'blocked';
  /** The goal, else the session's title. */
  subject: string;
  reason: string;
  /** For a block: `retries`, `tampered`, `floor`, `setup`, `checklist`, `agent`, or a breaker. */
  cause: string | null;
  at: number;
  attempts: number;
  runs: CommandRun[];
  checklist: Pick<Checklist, 'done' | 'total' | 'dropped'> | null;
  elapsedMs: number;
  rounds: number;
  /** Null where the client reports none. */
  tokens: number | null;
  costUsd: number | null;
}

export function cardOf(
  session: Session,
  goal: Goal | undefined,
  list: Checklist | undefined,
  language: Language,
): Card | null {
  const { attention } = session;
  const card = (ending: Pick<Card, 'outcome' | 'reason' | 'cause' | 'at'>, about: Goal | undefined): Card => {
    const spent = about?.spent ?? spentOf(session);
    return {
      ...ending,
      ...(about?.survey ?? NO_CHANGES),
      subject: about?.spec.text ?? session.title,
      attempts: about ? attemptCount(about) : 0,
      runs: about?.lastRuns ?? [],
      checklist: list ? { done: list.done, total: list.total, dropped: list.dropped } : null,
      elapsedMs: Math.max(0, ending.at - (about?.setAt ?? spentOf(session).startedAt)),
      rounds: spent.rounds,
      tokens: spent.tokens ?? null,
      costUsd: spent.costUsd ?? null,
    };
  };
  if (attention?.kind === 'blocked') {
    const { reason, cause, since } = attention;
    return card({ outcome: 'blocked', reason, cause, at: since }, goal?.end ? undefined : goal);
  }
  if (attention?.kind === 'done' && attention.cause === 'checklist') {
    const reason = GOAL_NOTES[language].unverified;
    return card({ outcome: 'unverified', reason, cause: null, at: attention.since }, undefined);
  }
  // A checklist that has gained an item is new work, but the status still points to this card.
  if (goal?.end?.state !== 'completed' || (session.focus && attention?.cause !== 'goal')) return null;
  return card({ outcome: 'completed', reason: goal.end.reason, cause: null, at: goal.end.at }, goal);
}

const en = {
  outcome: { completed: 'Completed', unverified: 'Done, unverified', blocked: 'Blocked' },
  attempts: 'Attempts',
  checklist: 'Checklist',
  dropped: 'Open items deleted',
  commit: 'Commit',
  time: 'Time',
  rounds: 'Rounds',
  tokens: 'Tokens',
  cost: 'Cost',
  notReported: 'not reported by this client',
  changes: (count: number) => `Files changed since the goal was set: ${count}`,
  kind: { added: 'new', changed: 'changed', deleted: 'deleted' },
  breach: { protected: 'protected', outside: 'outside the allowed paths' },
  underProtected: 'under a protected path',
  diff: 'Diff',
  run: { passed: 'passed', failed: 'failed', 'timed-out': 'timed out', missing: 'could not be run' },
};

const zh: typeof en = {
  outcome: { completed: '已完成', unverified: '已做完，未经验证', blocked: '受阻' },
  attempts: '验收次数',
  checklist: '需求清单',
  dropped: '被删除的未完成项',
  commit: '提交',
  time: '用时',
  rounds: '轮数',
  tokens: 'Token',
  cost: '费用',
  notReported: '此客户端不提供',
  changes: (count) => `设定目标以来改动的文件：${count} 个`,
  kind: { added: '新增', changed: '修改', deleted: '删除' },
  breach: { protected: '受保护', outside: '在允许范围之外' },
  underProtected: '位于受保护路径下',
  diff: '差异',
  run: { passed: '通过', failed: '失败', 'timed-out': '超时', missing: '无法运行' },
};

export const CARD_WORDS: Localized<typeof en> = { en, zh };

function wordElapsed(elapsedMs: number): string {
  const seconds = Math.round(elapsedMs / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return minutes ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

/** The card's figures, as label and value. */
export function cardFacts(card: Card, language: Language): [string, string][] {
  const words = CARD_WORDS[language];
  const facts: [string, string | null][] = [
    [words.attempts, card.attempts ? `${card.attempts}` : null],
    [words.checklist, card.checklist && `${card.checklist.done}/${card.checklist.total}`],
    [words.dropped, card.checklist?.dropped?.toString() ?? null],
    [words.commit, card.commit?.slice(0, 12) ?? null],
    [words.time, wordElapsed(card.elapsedMs)],
    [words.rounds, `${card.rounds}`],
    [words.tokens, card.tokens?.toLocaleString('en') ?? words.notReported],
    [words.cost, card.costUsd === null ? null : `$${card.costUsd.toFixed(2)}`],
  ];
  return facts.filter((fact): fact is [string, string] => fact[1] !== null);
}

export function describeChange(
  { kind, breach, underProtected, added, removed }: FileChange,
  language: Language,
): string {
  const words = CARD_WORDS[language];
  const lines = added === undefined ? '' : ` +${added} −${removed ?? 0}`;
  const remark = breach ? words.breach[breach] : underProtected ? words.underProtected : undefined;
  return `${words.kind[kind]}${lines}${remark ? ` · ${remark}` : ''}`;
}

export function cardMarkdown(card: Card, language: Language): string {
  const words = CARD_WORDS[language];
  const changes = card.changes.map(
    (change) => `- ${plain(change.path)}: ${describeChange(change, language)}`,
  );
  const sections = [
    `## ${words.outcome[card.outcome]}: ${plain(card.subject)}`,
    plain(card.reason),
    cardFacts(card, language)
      .map(([label, value]) => `- ${label}: ${value}`)
      .join('\n'),
    ...card.runs.flatMap((run) => [
      `### ${plain(run.command)}: ${words.run[run.outcome]}`,
      run.output && fenced(run.output),
    ]),
    ...(card.files > 0 ? [`### ${words.changes(card.files)}`, changes.join('\n')] : []),
    ...(card.diff ? [`### ${words.diff}`, fenced(card.diff, 'diff')] : []),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function plain(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<]/g, '\\$&');
}
