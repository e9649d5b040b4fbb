import type { ComponentType } from 'react';
import type { SessionView } from '../../core/api/views.ts';
import { GoalSummary } from '../goals/GoalSummary.tsx';
import { Boundary } from '../kit/loading.tsx';
import { RunSection } from '../runs/RunSection.tsx';
import { BudgetSection } from './BudgetSection.tsx';
import { LinkSection } from './LinkSection.tsx';
import { StepsSection } from './StepsSection.tsx';

/** The parts of the Overview tab, in order. Each renders a `Section`, or nothing. */
const OVERVIEW_SECTIONS: Record<string, ComponentType<{ session: SessionView }>> = {
  run: RunSection,
  goal: GoalSummary,
  steps: StepsSection,
  budget: BudgetSection,
  link: LinkSection,
};

export function Overview({ session }: { session: SessionView }) {
  return Object.entries(OVERVIEW_SECTIONS).map(([id, View]) => (
    <Boundary key={id} fallback={null}>
      <View session={session} />
    </Boundary>
  ));
}
