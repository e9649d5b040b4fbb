import type { MorningReport } from '../../core/api/report.ts';
import type { Phase } from '../../core/session/state.ts';
import { PHASE_LABELS, timeByPhase } from '../../core/wording/report.ts';
import type { Tone } from '../kit/display.tsx';
import { dotted, formatCount, formatSpan, formatTime } from '../kit/format.ts';
import { useLanguage } from '../kit/text.ts';

export const PHASE_TONES: Record<Phase, Tone> = {
  working: 'purple',
  idle: 'grey',
  needed: 'amber',
  done: 'green',
  limited: 'blue',
  off: 'red',
  ended: 'grey',
};

const percent = (share: number): string => `${share * 100}%`;

/** A lane for each chat, on one axis that starts when the first of them did. */
export function Timeline({ report: { sessions, until } }: { report: MorningReport }) {
  const labels = PHASE_LABELS[useLanguage()];
  const start = Math.min(until - 1, ...sessions.flatMap(({ timeline }) => timeline[0]?.from ?? []));
  const length = until - start;
  const ticks = new Set([0, 1 / 3, 2 / 3, 1].map((share) => formatTime(start + share * length)));
  const shown = new Set(sessions.flatMap(({ timeline }) => timeline.map(({ phase }) => phase)));
  return (
    <div className="night">
      {sessions.map((chat) => {
        const totals = timeByPhase(chat).map(([phase, ms]) => `${labels[phase]} ${formatSpan(ms)}`);
        return (
          <div key={chat.token} className="night-row">
            <span className="truncate">{chat.title}</span>
            <div className="lane" role="img" aria-label={dotted(...totals)}>
              {chat.timeline.map(({ phase, from, to }) => (
                <i
                  key={`${from} ${phase}`}
                  data-phase={phase}
                  title={dotted(labels[phase], `${formatTime(from)} – ${formatTime(to)}`)}
                  style={{ left: percent((from - start) / length), width: percent((to - from) / length) }}
                />
              ))}
            </div>
          </div>
        );
      })}
      <div className="night-row">
        <small className="axis">
          {[...ticks].map((time) => (
            <span key={time}>{time}</span>
          ))}
        </small>
      </div>
      <small className="cluster legend">
        {(Object.keys(labels) as Phase[]).map(
          (phase) =>
            shown.has(phase) && (
              <span key={phase}>
                <i data-phase={phase} />
                {labels[phase]}
              </span>
            ),
        )}
      </small>
    </div>
  );
}

interface BarsProps {
  label: string;
  bars: { name: string; value: number }[];
  /** Writes each bar's name and value beside it. */
  labelled?: boolean;
}

export function Bars({ label, bars, labelled }: BarsProps) {
  const most = Math.max(1, ...bars.map(({ value }) => value));
  const words = bars.map(({ name, value }) => `${name} ${formatCount(value)}`);
  return (
    <div
      className={`bars ${labelled ? 'labelled' : ''}`}
      role="img"
      aria-label={`${label}: ${words.join(', ')}`}
    >
      {bars.map(({ name, value }, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a bar has only its place
        <div key={at} title={`${label}: ${words[at]}`}>
          {labelled && value > 0 && <small>{formatCount(value)}</small>}
          <i style={{ height: `calc(var(--bar) * ${value / most})` }} />
          {labelled && <small>{name}</small>}
        </div>
      ))}
    </div>
  );
}
