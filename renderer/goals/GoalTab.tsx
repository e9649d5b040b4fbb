import './goals.css';
import { Target } from 'lucide-react';
import { useState } from 'react';
import { cancelGoal, type GoalView } from '../../core/api/goals.ts';
import type { SessionView } from '../../core/api/views.ts';
import { visibleCommand } from '../../core/text/visible.ts';
import { Button } from '../kit/Button.tsx';
import { Fact, Section } from '../kit/display.tsx';
import { QueryView } from '../kit/loading.tsx';
import { act } from '../kit/toast.tsx';
import { CodeBlock } from '../markdown/CodeBlock.tsx';
import { AuditSection } from './AuditSection.tsx';
import { ChecklistSection } from './ChecklistSection.tsx';
import { GoalDialog } from './GoalDialog.tsx';
import { StatePill, useGoal } from './GoalSummary.tsx';
import { CardButton } from './notices.tsx';
import { useGoalText } from './strings.ts';

export function GoalTab({ session }: { session: SessionView }) {
  return (
    <>
      <QueryView from={useGoal(session)}>
        {({ goal, card }) => <GoalSection session={session} goal={goal} hasCard={card !== null} />}
      </QueryView>
      <ChecklistSection session={session} />
      <AuditSection session={session} />
    </>
  );
}

function GoalSection({ session, goal, hasCard }: { session: SessionView; goal: GoalView; hasCard: boolean }) {
  const text = useGoalText();
  const [editing, setEditing] = useState(false);
  const isActive = !['idle', 'completed', 'failed'].includes(goal.state);
  return (
    <Section title={text.goal} action={goal.text && <StatePill state={goal.state} />}>
      {goal.text ? <Terms goal={goal} /> : <small>{text.none}</small>}
      <div className="cluster">
        {hasCard && <CardButton session={session} />}
        {session.status !== 'ended' && (
          <Button
            small
            icon={goal.text ? undefined : Target}
            variant={goal.text ? 'plain' : 'primary'}
            onClick={() => setEditing(true)}
          >
            {isActive ? text.change : goal.text ? text.another : text.set}
          </Button>
        )}
        {isActive && (
          <Button small onClick={() => act(cancelGoal, { token: session.token })}>
            {text.cancel}
          </Button>
        )}
      </div>
      {editing && (
        <GoalDialog session={session} draft={isActive ? goal : undefined} onClose={() => setEditing(false)} />
      )}
    </Section>
  );
}

function Terms({ goal }: { goal: GoalView }) {
  const text = useGoalText();
  const { verify = [], protect = [], allow = [], floors = [], unmatched = [], defaults } = goal;
  const tests = defaults?.tests === undefined ? [] : [{ name: text.tests, min: defaults.tests }];
  const rows: [string, string[], string?][] = [
    [text.verify, verify.map(({ command }) => command)],
    [text.protect, defaults ? [text.byDefault, ...defaults.reached, ...protect] : protect, text.nothing],
    [text.allow, allow, text.everywhere],
    [text.floors, [...tests, ...floors].map(({ name, min }) => `${name} ≥ ${min}`)],
  ];
  return (
    <>
      <p className="goal-text">{goal.text}</p>
      {goal.reason && <small className="wrap">{goal.reason}</small>}
      <dl className="terms">
        {rows
          .filter(([, values, none]) => values.length > 0 || none)
          .map(([label, values, none]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>
                {values.length > 0
                  ? [...new Set(values)].map((value) => <code key={value}>{visibleCommand(value)}</code>)
                  : none}
              </dd>
            </div>
          ))}
      </dl>
      {unmatched.length > 0 && (
        <small className="tone-text wrap" data-tone="amber">
          {text.unmatched(unmatched.join(', '))}
        </small>
      )}
      <Fact label={text.failures}>{`${goal.failures} / ${goal.maxRetries}`}</Fact>
      {goal.output && (
        <details className="collapsible">
          <summary>{text.lastOutput}</summary>
          <CodeBlock code={goal.output} />
        </details>
      )}
    </>
  );
}
