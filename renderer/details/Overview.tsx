import type { ComponentType } from 'react';
import type { SessionView } from '../../core/api/views.ts';
import { ActivitySection } from '../activity/Activity.tsx';
import { modeLabel, stepsOf } from '../controls/modes.ts';
import { useControlsText } from '../controls/strings.ts';
import { GoalSummary } from '../goals/GoalSummary.tsx';
import { Fact, Section } from '../kit/display.tsx';
import { dotted, formatAgo, formatCount, useNow } from '../kit/format.ts';
import { Boundary } from '../kit/loading.tsx';
import { useLanguage } from '../kit/text.ts';
import { useHub } from '../live/store.ts';
import { RunSection } from '../runs/RunSection.tsx';
import { SessionBadge } from '../sessions/SessionBadge.tsx';
import { BudgetSection } from './BudgetSection.tsx';
import { useDetailsText } from './strings.ts';

/** The parts of the Overview tab, in order. Each renders a `Section`, or nothing. */
const OVERVIEW_SECTIONS: Record<string, ComponentType<{ session: SessionView }>> = {
  run: RunSection,
  activity: ActivitySection,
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

function StepsSection({ session }: { session: SessionView }) {
  const text = useDetailsText();
  const { mode, modeHints } = useControlsText();
  const language = useLanguage();
  const { continueMode, customMode, step } = session;
  const steps = stepsOf(session, language);
  const badge = (
    <span className="cluster">
      <SessionBadge session={session} />
    </span>
  );
  return (
    <Section title={dotted(mode, customMode?.name ?? modeLabel(continueMode, language))} action={badge}>
      <ol className="steps">
        {steps.map(({ id, label }) => (
          <li key={id} aria-current={id === step && 'step'}>
            {label}
            {id === step && steps.length > 1 && <small>{text.next}</small>}
          </li>
        ))}
      </ol>
      <small>
        {session.timedReplyIntervalMs ? text.keepAliveOnly : !customMode && modeHints[continueMode]}
      </small>
    </Section>
  );
}

function LinkSection({ session }: { session: SessionView }) {
  const text = useDetailsText();
  const ago = formatAgo(useNow() - session.lastContactAt);
  const { clientLabel, pendingWait, linked, hooksActive, offReason } = session;
  const live = useHub((hub) => hub.connection === 'live');
  const mcp = pendingWait ? text.inWait : linked ? text.attached : text.detached;
  return (
    <Section title={text.link}>
      {clientLabel && <Fact label={text.client}>{clientLabel}</Fact>}
      <Fact label="MCP">{live ? mcp : text.unknown}</Fact>
      {!pendingWait && offReason !== 'not-started' && <Fact label={text.lastContact}>{ago}</Fact>}
      <Fact label={text.hooks}>{hooksActive ? text.hooksActive : text.hooksUnseen}</Fact>
      <Fact label={text.renewals}>{formatCount(session.renewalsToday)}</Fact>
      <Fact label={text.totalRounds}>{formatCount(session.totalRounds)}</Fact>
    </Section>
  );
}
