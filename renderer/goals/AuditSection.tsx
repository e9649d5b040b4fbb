import { readAudit } from '../../core/api/goals.ts';
import type { SessionView } from '../../core/api/views.ts';
import { Section } from '../kit/display.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { useRoute } from '../live/queries.ts';
import { useGoalText } from './strings.ts';

const SHOWN_ROUNDS = 50;

export function AuditSection({ session: { token, totalRounds, summary } }: { session: SessionView }) {
  const text = useGoalText();
  const { data } = useRoute(readAudit, { token }, { version: [totalRounds, summary] });
  if (!data) return null;
  return (
    <Section title={text.audit}>
      {data.rounds.length === 0 && <small>{text.noRounds}</small>}
      {data.rounds.slice(0, SHOWN_ROUNDS).map(({ round, at, sent, cause, origin, attempt, result }) => (
        <details key={sent.id} className="collapsible">
          <summary>{dotted(`#${round}`, text.sources[sent.source], formatTime(at))}</summary>
          <dl className="terms">
            {[
              [text.origin, origin?.text],
              [text.cause, cause?.text],
              [text.commit, attempt?.commit?.slice(0, 12)],
              [text.sent, sent.text],
              [text.result, result?.text],
            ]
              .filter(([, value]) => value)
              .map(([label, value]) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>{value}</dd>
                </div>
              ))}
          </dl>
        </details>
      ))}
    </Section>
  );
}
