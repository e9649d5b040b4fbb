import type { ChecklistView, GoalView } from '../../core/api/goals.ts';
import type { AuditEntry } from '../../core/goals/audit.ts';
import type { Language, Localized } from '../../core/language.ts';
import type { Proposal } from '../../core/session/session.ts';
import { visibleCommand } from '../../core/text/visible.ts';
import { MESSAGE_LABELS } from '../../core/wording/labels.ts';
import { GOAL_STATES } from '../../core/wording/states.ts';
import { column, oneLine } from '../output.ts';

/** A row's name is its label in English. */
const CHINESE_ROWS = {
  reason: '原因',
  workspace: '工作区',
  verify: '验收命令',
  protect: '保护',
  tests: '测试',
  allow: '允许改动',
  floor: '下限',
  failures: '失败',
  file: '文件',
  next: '下一项',
  found: '找到',
  'began with': '起因',
  after: '此前汇报',
  commit: '提交',
  sent: '发出',
  reported: '随后汇报',
};

type Row = keyof typeof CHINESE_ROWS;

const en = {
  none: 'No goal.',
  runsAsYou: "The verifier runs the agent's code as you, outside the agent's sandbox.",
  byDefault: "the tests and their runner's settings",
  unmatched: (glob: string) => `${glob} (matches no file)`,
  mustRun: (tests: number) => `at least ${tests} must run`,
  inARow: (failures: number, limit?: number) => `${failures} of ${limit} in a row`,
  checklist: (done: number, total: number) => `Checklist: ${done} of ${total} done`,
  choose: 'Choose a checklist with --checklist FILE, or --no-checklist:',
  shared: (titles: string) => `Warning: this workspace is shared with ${titles}.`,
  proposes: (goal: string) => `The agent proposes: ${goal}`,
  approve: (command: string) => ` To approve: ${command}`,
  noRounds: 'No automatic round yet.',
};

const WORDS: Localized<typeof en> = {
  en,
  zh: {
    none: '没有目标。',
    runsAsYou: '验收命令会以你的身份，在 Agent 的沙箱之外运行它写的代码。',
    byDefault: '测试及其运行器的配置',
    unmatched: (glob) => `${glob}（没有匹配到文件）`,
    mustRun: (tests) => `至少要运行 ${tests} 个`,
    inARow: (failures, limit) => `连续 ${failures} 次，上限 ${limit} 次`,
    checklist: (done, total) => `需求清单：共 ${total} 项，已完成 ${done} 项`,
    choose: '请用 --checklist FILE 选择一份需求清单，或用 --no-checklist：',
    shared: (titles) => `注意：这个工作区与 ${titles} 共用。`,
    proposes: (goal) => `Agent 提议：${goal}`,
    approve: (command) => `要批准：${command}`,
    noRounds: '还没有自动轮次。',
  },
};

function rows(language: Language, table: Partial<Record<Row, (string | undefined)[]>>): string[] {
  return Object.entries(table).flatMap(([name, values = []]) => {
    const label = column(language === 'zh' ? CHINESE_ROWS[name as Row] : name, 10);
    return values.flatMap((value) => (value ? [`  ${label} ${oneLine(value)}`] : []));
  });
}

export function describeGoal(goal: GoalView, language: Language): string {
  const words = WORDS[language];
  if (!goal.text) return words.none;
  const details = rows(language, {
    reason: [goal.reason ?? undefined],
    workspace: [goal.workspace],
    verify: goal.verify?.map(({ command }) => visibleCommand(command)),
    protect: [
      ...(goal.defaults ? [words.byDefault, ...goal.defaults.reached] : []),
      ...(goal.protect ?? []).map((glob) => (goal.unmatched?.includes(glob) ? words.unmatched(glob) : glob)),
    ],
    tests: [goal.defaults?.tests === undefined ? undefined : words.mustRun(goal.defaults.tests)],
    allow: goal.allow,
    floor: goal.floors?.map(({ name, min }) => `${name} ≥ ${min}`),
    failures: [words.inARow(goal.failures, goal.maxRetries)],
  });
  return [
    `${GOAL_STATES[language][goal.state].toLowerCase()}: ${oneLine(goal.text)}`,
    ...details,
    ...(goal.state === 'failed' ? [] : [words.runsAsYou]),
  ].join('\n');
}

export function describeChecklist(view: ChecklistView, language: Language): string {
  const { checklist, candidates, unclear, sharedWith } = view;
  const words = WORDS[language];
  const lines = checklist
    ? [
        words.checklist(checklist.done, checklist.total),
        ...rows(language, { file: [checklist.path], next: [checklist.next] }),
      ]
    : unclear
      ? [words.choose, ...rows(language, { found: candidates.map(({ path }) => path) })]
      : [];
  if (sharedWith.length > 0) lines.push(words.shared(oneLine(sharedWith.join(', '))));
  return lines.join('\n');
}

export function describeProposal(
  token: string,
  { id, proposal, workspace }: { id: string; proposal: Proposal; workspace?: string },
  language: Language,
): string {
  const words = WORDS[language];
  // Quoted, so that a line break in a command is seen.
  const verify = proposal.verify.map((command) => visibleCommand(JSON.stringify(command)));
  return [
    words.proposes(oneLine(proposal.text)),
    ...rows(language, {
      workspace: [workspace && visibleCommand(workspace)],
      verify,
      protect: proposal.protect.map(visibleCommand),
    }),
    words.runsAsYou + words.approve(`pchat goal ${token} --approve ${id}`),
  ].join('\n');
}

export function describeAudit(rounds: AuditEntry[], language: Language): string {
  const labels = MESSAGE_LABELS[language];
  const entries = rounds.toReversed().flatMap(({ round, at, sent, cause, origin, attempt, result }) => [
    `${labels.round(round)}  ${new Date(at).toLocaleString(language)}  ${labels.sources[sent.source]} ${sent.id}`,
    ...rows(language, {
      'began with': [origin?.text],
      after: [cause?.text],
      commit: [attempt?.commit ?? undefined],
      sent: [sent.text],
      reported: [result?.text],
    }),
  ]);
  return entries.join('\n') || WORDS[language].noRounds;
}
