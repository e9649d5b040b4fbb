import type { ChatReport, MorningReport } from '../core/api/report.ts';
import type { Language } from '../core/language.ts';
import { dotted } from '../core/wording/labels.ts';
import { PHASE_LABELS, REPORT_WORDS, timeByPhase, wordLimit } from '../core/wording/report.ts';
import { oneLine } from './output.ts';

/** The morning report, for a terminal. */
export function wordReport({ since, sessions, limits }: MorningReport, language: Language): string {
  const words = REPORT_WORDS[language];
  const time = new Date(since).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
  return [
    { en: `Since ${time}`, zh: `${time} 以来` }[language],
    ...(sessions.length > 0 ? sessions.map((chat) => wordChat(chat, language)) : [words.nothing]),
    ...limits.map((limit) => dotted(wordLimit(limit, language), words.used(limit.percent))),
  ].join('\n\n');
}

function wordChat(chat: ChatReport, language: Language): string {
  const { token, title, phase, needs, finished, summary, rounds, changes, tokens } = chat;
  const [words, phases] = [REPORT_WORDS[language], PHASE_LABELS[language]];
  const minutes = new Intl.NumberFormat(language, {
    style: 'unit',
    unit: 'minute',
    maximumFractionDigits: 0,
  });
  const lines = [
    needs && `${words.needs}: ${needs.reason}`,
    finished !== null && `${words.finished}: ${finished}`,
    !needs && finished === null && summary,
    dotted(
      words.rounds(rounds),
      changes && `${words.files(changes.files)} +${changes.added} −${changes.removed}`,
      tokens !== null && words.tokens(tokens.toLocaleString('en')),
    ),
    dotted(
      ...timeByPhase(chat).map(
        ([each, ms]) => ms >= 30_000 && `${phases[each]} ${minutes.format(ms / 60_000)}`,
      ),
    ),
  ];
  const heading = `${token}  ${oneLine(title)} (${phases[phase]})`;
  return [heading, ...lines.flatMap((line) => (line ? oneLine(line) : []))].join('\n  ');
}
