import type { Command } from 'commander';
import { dismissNotices, hubInfo, state } from '../../core/api/hub.ts';
import { type Readiness, type Risk, readiness } from '../../core/api/readiness.ts';
import { readReport } from '../../core/api/report.ts';
import type { SessionView } from '../../core/api/views.ts';
import type { Language, Localized } from '../../core/language.ts';
import { MODES } from '../../core/modes/modes.ts';
import { needsOf } from '../../core/session/needs.ts';
import { wordFailure } from '../../core/wording/failures.ts';
import { BADGE_LABELS, CONTROL_LABELS } from '../../core/wording/labels.ts';
import { READINESS } from '../../core/wording/readiness.ts';
import { wordWaking } from '../../core/wording/waking.ts';
import { callHub } from '../hub.ts';
import { pastTime } from '../options.ts';
import { column, JSON_FLAG, type JsonOption, oneLine, tell } from '../output.ts';
import { wordReport } from '../report-text.ts';

interface StatusOptions extends JsonOption {
  dismiss?: boolean;
  since?: number;
}

const BADGE_COLUMNS = 8;
const NO_SESSIONS: Localized = {
  en: 'No chats yet. Ask an agent to start a persistent chat.',
  zh: '还没有对话。请让 Agent 开启持久对话。',
};
const NOT_CHECKED: Localized = {
  en: '! The hub could not say what would stop a chat. After an upgrade, run "pchat restart".',
  zh: '! Hub 无法检查对话可能因何停下。如果刚升级过，请运行“pchat restart”。',
};
const HOW_TO_DISMISS: Localized = {
  en: '  Notices stay until you close them in the panel, or run "pchat status --dismiss".',
  zh: '  这些提示会一直显示，直到你在面板里关闭，或运行“pchat status --dismiss”。',
};

export function define(command: Command): void {
  command
    .description(
      'Shows the hub, each chat, and what would stop one while you are away. Exits with 1 when no hub is running.',
    )
    .option('--dismiss', 'show the notices, and then dismiss them')
    .option(
      '--since <time>',
      'the morning report instead, for a span such as 8h, or from a time such as 22:30',
      pastTime,
    )
    .option(...JSON_FLAG)
    .action((options: StatusOptions) =>
      options.since === undefined ? status(options) : morning(options, options.since),
    );
}

async function morning(options: JsonOption, since: number): Promise<void> {
  const report = await callHub(readReport, { since });
  await tell(options, report, { en: wordReport(report, 'en'), zh: wordReport(report, 'zh') });
}

async function status(options: StatusOptions): Promise<void> {
  const { url, pid, version } = await callHub(hubInfo, {});
  const { sessions, notices, totals, settings } = await callHub(state, {});
  // The sessions are worth showing without it.
  const risks = await callHub(readiness, {}).catch(() => undefined);
  if (options.dismiss) await callHub(dismissNotices, { ids: notices.map(({ id }) => id) });
  const [rounds, limit] = [totals.roundsToday, settings.maxDailyRounds];
  const heading = {
    en: `Hub ${version} at ${url} (pid ${pid}); ${rounds} of ${limit} automatic rounds today`,
    zh: `Hub ${version} 运行在 ${url}（pid ${pid}）；今日自动续跑 ${rounds} 轮，上限 ${limit} 轮`,
  };
  const textIn = (language: Language): string =>
    [
      heading[language],
      ...(settings.allPaused ? [`! ${CONTROL_LABELS[language].allPaused} (pchat pause --resume)`] : []),
      ...notices.map(({ text }) => `! ${text}`),
      ...(notices.length > 0 && !options.dismiss ? [HOW_TO_DISMISS[language]] : []),
      ...(sessions.length ? sessions.map((session) => describe(session, language)) : [NO_SESSIONS[language]]),
      ...(risks ? beforeYouLeave(risks, sessions, language) : [NOT_CHECKED[language]]),
    ].join('\n');
  const { allPaused } = settings;
  const result = { running: true, url, pid, version, sessions, notices, totals, allPaused, readiness: risks };
  await tell(options, result, { en: textIn('en'), zh: textIn('zh') });
}

function describe(session: SessionView, language: Language): string {
  const { token, badge, title, clientLabel, continueMode, customMode, queued, paused } = session;
  const words = {
    en: { queued: `${queued} queued`, paused: 'paused' },
    zh: { queued: `排队 ${queued}`, paused: '已暂停' },
  }[language];
  const facts = [
    clientLabel,
    customMode?.name ?? MODES[continueMode].label[language],
    queued > 0 && words.queued,
    paused && words.paused,
    session.joinOffered && `pchat join ${token}`,
  ];
  const about = oneLine(`${title} (${facts.filter(Boolean).join(', ')})`);
  const line = `${token}  ${column(BADGE_LABELS[language][badge], BADGE_COLUMNS)}  ${about}`;
  const indent = ' '.repeat(token.length + BADGE_COLUMNS + 4);
  const needs = needsOf(session).map(({ reason }) => reason[language]);
  const causes = new Set(session.failure ? [...needs, wordFailure(session.failure)[language]] : needs);
  const reasons = [...causes].flatMap((reason) => oneLine(reason).slice(0, 160) || []);
  const timeOf = (at: number): string =>
    new Date(at).toLocaleString(language, {
      weekday: 'short',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
    });
  return [line, ...reasons, ...wordWaking(session, language, timeOf)].join(`\n${indent}`);
}

function beforeYouLeave(
  { general, chats }: Readiness,
  sessions: SessionView[],
  language: Language,
): string[] {
  if (chats.length === 0) return [];
  const words = READINESS[language];
  const titles = new Map(sessions.map(({ token, title }) => [token, oneLine(title)]));
  const linesOf = ({ text, fix, command }: Risk) => [
    `  - ${oneLine(text)}`,
    `    → ${fix}${command ? ` (${command})` : ''}`,
  ];
  return [
    `\n${words.title}`,
    ...(general.length > 0 ? [words.everyChat, ...general.flatMap(linesOf)] : []),
    ...chats.flatMap(({ token, risks }) => [
      `${token}  ${titles.get(token) ?? ''}`,
      ...(risks.length > 0 ? risks.flatMap(linesOf) : [`  ${words.ready}`]),
    ]),
  ];
}
