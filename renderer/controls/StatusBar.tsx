import {
  Archive,
  CircleCheck,
  GitFork,
  Hourglass,
  OctagonPause,
  Pause,
  Power,
  ShieldCheck,
  Timer,
  Zap,
} from 'lucide-react';
import { askContinue, BINDING_CHOICES, pause, settleConflict } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { LOOKALIKE } from '../../core/session/controls.ts';
import { wordSlowTool } from '../../core/wording/activity.ts';
import { ENDING } from '../../core/wording/ending.ts';
import { ToolButton } from '../activity/Activity.tsx';
import { InterruptButton } from '../activity/interrupt.tsx';
import { useActivityText } from '../activity/strings.ts';
import { useIsTyping } from '../composer/typing.ts';
import { MoveNotice } from '../context/move.tsx';
import { CardButton, ProposalNotice } from '../goals/notices.tsx';
import { useGoalText } from '../goals/strings.ts';
import { Button } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { formatSpan, useNow } from '../kit/format.ts';
import { useLanguage } from '../kit/text.ts';
import { act } from '../kit/toast.tsx';
import { isDevice } from '../live/api.ts';
import { useHub } from '../live/store.ts';
import { withoutMarks } from '../markdown/without-marks.ts';
import { archiveWithUndo } from '../plans/archive.tsx';
import { OpenRequests } from '../requests/open-requests.tsx';
import { useStatusText } from '../sessions/status.ts';
import { JoinOffer } from './JoinOffer.tsx';
import { stepLabel } from './modes.ts';
import { OffNotice } from './OffNotice.tsx';
import { Question } from './Question.tsx';
import { useControlsText } from './strings.ts';

type Props = { session: SessionView };

/** What the session is doing or waiting for, and what the person can do about it. */
export function StatusBar({ session }: Props) {
  if (session.status === 'ended') return <Ended session={session} />;
  const isHeld = !isDevice && session.attention?.cause === LOOKALIKE;
  return (
    <div className="status-bar">
      {session.attention?.kind === 'request' && <OpenRequests token={session.token} />}
      {session.conflict && <Conflict session={session} />}
      {session.joinOffered && !isDevice && <JoinOffer session={session} isHeld={isHeld} />}
      {session.dialogueState === 'OFF' && <OffNotice session={session} />}
      {!isDevice && <MoveNotice session={session} />}
      <ProposalNotice session={session} />
      {!isHeld && <SessionStatus session={session} />}
    </div>
  );
}

function SessionStatus({ session }: Props) {
  const text = useControlsText();
  const live = useHub((hub) => hub.connection === 'live');
  const { interrupting } = useActivityText();
  const { attention } = session;
  if (attention?.kind === 'request') return null;
  if (attention?.kind === 'question')
    return <Question key={attention.since} session={session} attention={attention} />;
  if (attention?.kind === 'blocked') {
    return (
      <Callout
        tone="amber"
        icon={OctagonPause}
        title={text.blocked}
        actions={
          <>
            {session.hasGoal && <CardButton session={session} />}
            <Resume session={session} />
          </>
        }
      >
        <p className="reason">{withoutMarks(attention.reason)}</p>
      </Callout>
    );
  }
  if (session.paused) {
    return (
      <Callout
        tone="grey"
        icon={Pause}
        title={text.paused}
        actions={
          <>
            <InterruptButton session={session} />
            <Resume session={session} />
          </>
        }
      >
        <span>
          {session.interrupted && session.dialogueState === 'WORKING' ? interrupting : text.pausedHint}
        </span>
        <ToolButton session={session} />
      </Callout>
    );
  }
  if (attention) {
    const hasCard = attention.cause === 'goal' || attention.cause === 'checklist';
    return (
      <Callout
        tone="green"
        icon={CircleCheck}
        title={text.done}
        actions={hasCard && <CardButton session={session} />}
      >
        <span>{hasCard ? attention.reason : text.doneHint}</span>
      </Callout>
    );
  }
  if (live && session.verifying) return <Verifying session={session} />;
  // With the hub away, a running clock would claim what nobody knows.
  if (!live || session.dialogueState === 'OFF') return null;
  return session.dialogueState === 'WORKING' ? <Working session={session} /> : <Waiting session={session} />;
}

function Verifying({ session }: Props) {
  const text = useGoalText();
  return (
    <Callout
      tone="purple"
      icon={ShieldCheck}
      title={text.verifying}
      actions={<PauseButton session={session} />}
    >
      <span>{text.verifyingHint}</span>
    </Callout>
  );
}

function Working({ session }: Props) {
  const text = useControlsText();
  const elapsed = formatSpan(useNow(1000) - session.stateSince);
  const language = useLanguage();
  const { slowTool } = session;
  return (
    <Callout
      tone={slowTool ? 'amber' : 'purple'}
      icon={Zap}
      title={slowTool ? wordSlowTool(slowTool.name)[language] : text.working}
      actions={
        <>
          <InterruptButton session={session} />
          <PauseButton session={session} />
        </>
      }
    >
      <span>{session.continueAsked ? `${elapsed} · ${text.continueAsked}` : elapsed}</span>
      <ToolButton session={session} />
    </Callout>
  );
}

function Waiting({ session }: Props) {
  const text = useControlsText();
  const language = useLanguage();
  const { token, autoDueAt, timedReplyIntervalMs, sessionAutoContinue } = session;
  const typing = useIsTyping(token) && sessionAutoContinue;
  const now = (
    <Button small onClick={() => act(askContinue, { token })}>
      {text.continueNow}
    </Button>
  );
  if (autoDueAt === null && !typing)
    return <Callout tone="grey" icon={Hourglass} title={text.waiting} actions={now} />;
  const keepAlive = timedReplyIntervalMs > 0;
  return (
    <Callout
      tone="blue"
      icon={Timer}
      title={typing || autoDueAt === null ? text.held : <Countdown dueAt={autoDueAt} keepAlive={keepAlive} />}
      actions={
        <>
          {now}
          <PauseButton session={session} />
        </>
      }
    >
      {!keepAlive && <span>{text.nextStep(stepLabel(session, language))}</span>}
    </Callout>
  );
}

function Countdown({ dueAt, keepAlive }: { dueAt: number; keepAlive: boolean }) {
  const text = useControlsText();
  const left = formatSpan(dueAt - useNow(500) + 999);
  return <span role="timer">{keepAlive ? text.keepAliveIn(left) : text.continueIn(left)}</span>;
}

function PauseButton({ session: { token } }: Props) {
  return (
    <Button small onClick={() => act(pause, { token, paused: true })}>
      {useControlsText().pause}
    </Button>
  );
}

function Resume({ session: { token } }: Props) {
  return (
    <Button small variant="primary" onClick={() => act(pause, { token, paused: false })}>
      {useControlsText().resume}
    </Button>
  );
}

function Conflict({ session: { token, conflict } }: Props) {
  const text = useControlsText();
  return (
    <Callout tone="amber" icon={GitFork} title={useStatusText().conflict}>
      <p>{text.conflictBody(conflict?.title ?? conflict?.composerId ?? '')}</p>
      {!isDevice && (
        <div className="cluster answers">
          {BINDING_CHOICES.map((choice) => (
            <Button key={choice} small onClick={() => act(settleConflict, { token, choice })}>
              {text.binding[choice]}
            </Button>
          ))}
        </div>
      )}
    </Callout>
  );
}

function Ended({ session: { token, queued } }: Props) {
  const ending = ENDING[useLanguage()];
  const archive = (
    <Button small icon={Archive} onClick={() => archiveWithUndo([token])}>
      {useControlsText().archive}
    </Button>
  );
  return (
    <Callout tone="grey" icon={Power} title={useStatusText().meaning.ended} actions={!isDevice && archive}>
      {queued > 0 && <span>{ending.undelivered(queued)}</span>}
    </Callout>
  );
}
