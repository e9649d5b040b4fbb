import './runs.css';
import { Play, Square } from 'lucide-react';
import { type RunView, resumeHeadless, showRun, stopRun } from '../../core/api/runs.ts';
import type { SessionView } from '../../core/api/views.ts';
import { Button } from '../kit/Button.tsx';
import { Fact, Section } from '../kit/display.tsx';
import { formatTime } from '../kit/format.ts';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { useSession } from '../live/store.ts';
import { SessionBadge } from '../sessions/SessionBadge.tsx';
import { useRunText } from './strings.ts';

const ACTIVITY_SHOWN = 50;

export function RunState({ run: { state, token } }: { run: RunView }) {
  const text = useRunText();
  const session = useSession(token);
  return (
    <span className="cluster">
      {session && <SessionBadge session={session} />}
      {state !== 'waiting' && state !== 'resting' && (
        <Button small icon={Square} onClick={() => act(stopRun, { token })}>
          {text.stop}
        </Button>
      )}
    </span>
  );
}

export function RunSection({ session: { token } }: { session: SessionView }) {
  const text = useRunText();
  const { data } = useRoute(showRun, { token }, { topic: 'runs' });
  if (!data?.run) return null;
  const { run, activity, saying } = data;
  const { checkout, kept, lease, spec, costUsd } = run;
  return (
    <Section title={text.run} action={<RunState run={run} />}>
      {checkout && <Fact label={text.branch}>{checkout.branch}</Fact>}
      {spec.network && <Fact label={text.network}>{spec.network.join(', ') || text.noNetwork}</Fact>}
      {kept && <Fact label={text.kept}>{kept.folder}</Fact>}
      {lease && <Fact label={text.port}>{lease.port}</Fact>}
      {lease && <Fact label={text.leaseEnds}>{formatTime(lease.expiresAt)}</Fact>}
      {lease && spec.resources.length > 0 && <Fact label={text.resources}>{spec.resources.join(', ')}</Fact>}
      {costUsd !== undefined && <Fact label={text.cost}>${costUsd.toFixed(2)}</Fact>}
      <section
        className="run-activity"
        aria-label={text.activity}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        hidden={!activity.length && !saying}
      >
        <ol>
          {activity.slice(-ACTIVITY_SHOWN).map(({ seq, kind, text: line }) => (
            <li key={seq} data-kind={kind}>
              {line}
            </li>
          ))}
          {saying && <li data-kind="text">{saying}</li>}
        </ol>
      </section>
    </Section>
  );
}

/** The repair that needs no open tab. */
export function ResumeHeadless({ token }: { token: string }) {
  const text = useRunText();
  const { data } = useRoute(showRun, { token });
  if (!data?.canResume) return null;
  return (
    <Button small icon={Play} title={text.resumeHint} onClick={() => act(resumeHeadless, { token })}>
      {text.resume}
    </Button>
  );
}
