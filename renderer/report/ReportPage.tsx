import './report.css';
import { MoonStar } from 'lucide-react';
import { useState } from 'react';
import { type ChatReport, type MorningReport, readReport } from '../../core/api/report.ts';
import { PHASE_LABELS, REPORT_WORDS, wordLimit } from '../../core/wording/report.ts';
import { openChanges, openSession } from '../app/navigation.ts';
import { LineCounts } from '../changes/points.tsx';
import { Button } from '../kit/Button.tsx';
import { Card, Empty, Page, Pill, Row } from '../kit/display.tsx';
import { dotted, formatCount, formatTime, MINUTE_MS, useNow } from '../kit/format.ts';
import { Select } from '../kit/inputs.tsx';
import { QueryView } from '../kit/loading.tsx';
import { useLanguage } from '../kit/text.ts';
import { useRoute } from '../live/queries.ts';
import { useHub } from '../live/store.ts';
import { withoutMarks } from '../markdown/without-marks.ts';
import { leftAt } from './absence.ts';
import { Bars, PHASE_TONES, Timeline } from './charts.tsx';
import { useReportText } from './strings.ts';

export default function ReportPage() {
  const text = useReportText();
  const language = useLanguage();
  const now = useNow(MINUTE_MS);
  const [{ openedAt, left }] = useState({ openedAt: now, left: leftAt.read() });
  const periods = [
    ...(left ? [{ value: left, label: text.sinceYouLeft(formatTime(left)) }] : []),
    ...Object.entries(text.periods).map(([hours, label]) => ({
      value: openedAt - Number(hours) * 60 * MINUTE_MS,
      label,
    })),
  ];
  const [since, setSince] = useState(periods[0]?.value ?? 0);
  // Whatever changes a chat's line: what it needs, and how far it is. While one works, also the time.
  const state = useHub(({ sessions }) =>
    [...sessions.values()].map(({ badge, summary, title }) => `${badge} ${title} ${summary}`).join(),
  );
  const version = [state, language, state.includes('working') && Math.floor(now / MINUTE_MS)];
  const report = useRoute(readReport, { since }, { version });
  return (
    <Page
      title={text.title}
      lead={text.lead}
      action={<Select<number> label={text.period} value={since} options={periods} onChange={setSince} />}
    >
      <QueryView from={report}>
        {(data) => (
          <>
            {data.sessions.length === 0 ? (
              <Empty icon={MoonStar} title={text.quiet}>
                <p>{REPORT_WORDS[language].nothing}</p>
              </Empty>
            ) : (
              <>
                <Card title={text.timeline}>
                  <Timeline report={data} />
                </Card>
                <Card title={text.chats}>
                  {data.sessions.map((chat) => (
                    <Outcome key={chat.token} chat={chat} />
                  ))}
                </Card>
              </>
            )}
            <Usage report={data} />
          </>
        )}
      </QueryView>
    </Page>
  );
}

function Outcome({ chat }: { chat: ChatReport }) {
  const text = useReportText();
  const language = useLanguage();
  const words = REPORT_WORDS[language];
  const { token, title, phase, needs, finished, summary, rounds, changes, tokens, tokensByRound } = chat;
  const byRound = tokensByRound.map(({ at, tokens: value }) => ({ name: formatTime(at), value }));
  return (
    <article className="outcome" aria-label={title}>
      <div className="outcome-text">
        <div className="cluster">
          <strong>{title}</strong>
          <Pill tone={PHASE_TONES[phase]}>{PHASE_LABELS[language][phase]}</Pill>
        </div>
        {needs && (
          <p>
            <b className="tone-text" data-tone="amber">{`${words.needs} `}</b>
            {withoutMarks(needs.reason)}
          </p>
        )}
        {finished !== null && (
          <p>
            {phase !== 'done' && <b className="tone-text" data-tone="green">{`${words.finished} `}</b>}
            {withoutMarks(finished)}
          </p>
        )}
        {!needs && finished === null && summary && <p>{summary}</p>}
        <small className="cluster">
          {dotted(words.rounds(rounds), tokens !== null && words.tokens(formatCount(tokens)))}
          {!!changes?.files && (
            <button type="button" className="round-changes" onClick={() => openChanges(token)}>
              {words.files(changes.files)}
              <LineCounts {...changes} />
            </button>
          )}
        </small>
      </div>
      {byRound.length > 1 && <Bars label={text.byRound} bars={byRound} />}
      <Button small variant={needs ? 'primary' : 'plain'} onClick={() => openSession(token)}>
        {text.openChat}
      </Button>
    </article>
  );
}

function Usage({ report: { tokensByDay, limits } }: { report: MorningReport }) {
  const text = useReportText();
  const language = useLanguage();
  if (limits.length === 0 && tokensByDay.every(({ tokens }) => tokens === 0)) return null;
  const weekday = new Intl.DateTimeFormat(language, { weekday: 'short', timeZone: 'UTC' });
  const bars = tokensByDay.map(({ day, tokens }) => ({ name: weekday.format(new Date(day)), value: tokens }));
  return (
    <Card title={text.byDay} lead={text.byDayLead}>
      <Bars labelled label={text.byDay} bars={bars} />
      {limits.map((limit) => {
        const name = wordLimit(limit, language);
        const used = REPORT_WORDS[language].used(limit.percent);
        return (
          <Row key={name} label={name} hint={dotted(used, text.resets(formatTime(limit.resetsAt)))}>
            <progress className="limit-used" aria-label={name} max={100} value={limit.percent} />
          </Row>
        );
      })}
    </Card>
  );
}
