import { readChecklist, readGoal } from '../../core/api/goals.ts';
import type { SessionView } from '../../core/api/views.ts';
import { useRoute } from '../live/queries.ts';
import './goals.css';
import type { Checklist } from '../../core/goals/checklist.ts';
import type { GoalState } from '../../core/goals/state.ts';
import { Fact, Pill, Section, type Tone } from '../kit/display.tsx';
import { folderName } from '../kit/format.ts';
import { useGoalText } from './strings.ts';

const TONES: Record<GoalState, Tone> = {
  idle: 'grey',
  triggered: 'blue',
  running: 'blue',
  verifying: 'purple',
  retrying: 'purple',
  completed: 'green',
  blocked: 'amber',
  failed: 'grey',
};

export function StatePill({ state }: { state: GoalState }) {
  return <Pill tone={TONES[state]}>{useGoalText().states[state]}</Pill>;
}

export function ChecklistProgress({ checklist: { path, done, total, next } }: { checklist: Checklist }) {
  const text = useGoalText();
  return (
    <div className="meter checklist-progress" title={path}>
      <Fact label={folderName(path)}>{`${done} / ${total}`}</Fact>
      <progress aria-label={text.checklist} value={done} max={total} />
      {next && <small className="wrap">{`${text.next} · ${next}`}</small>}
    </div>
  );
}

/** The goal and the checklist at a glance, while there is one under way. */
export function GoalSummary({ session }: { session: SessionView }) {
  return session.hasGoal ? <Summary session={session} /> : null;
}

function Summary({ session }: { session: SessionView }) {
  const text = useGoalText();
  const goal = useGoal(session).data?.goal;
  const checklist = useChecklist(session).data?.checklist;
  const active = goal && !['idle', 'completed', 'failed'].includes(goal.state) ? goal : undefined;
  if (!active && !checklist) return null;
  return (
    <Section
      title={active ? text.goal : text.checklist}
      action={active && <StatePill state={active.state} />}
    >
      {active && <p className="goal-text">{active.text}</p>}
      {active && <Fact label={text.failures}>{`${active.failures} / ${active.maxRetries}`}</Fact>}
      {checklist && <ChecklistProgress checklist={checklist} />}
    </Section>
  );
}

export function useGoal({ token, attention }: SessionView) {
  return useRoute(readGoal, { token }, { topic: 'goal', id: token, version: attention?.since });
}

export function useChecklist({ token }: SessionView) {
  return useRoute(readChecklist, { token }, { topic: 'goal', id: token });
}
