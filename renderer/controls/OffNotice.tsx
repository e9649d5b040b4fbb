import { AlarmClock, Copy, CornerDownRight, ExternalLink, Moon, Unplug, Wrench } from 'lucide-react';
import { repair } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { carryOver } from '../../core/api/waking.ts';
import { needsPaste, projectLink } from '../../core/session/controls.ts';
import { needsOf } from '../../core/session/needs.ts';
import { RESUME_PROMPT } from '../../core/wording/prompts.ts';
import { wordWaking } from '../../core/wording/waking.ts';
import { Button } from '../kit/Button.tsx';
import { copyText } from '../kit/Copy.tsx';
import { Callout } from '../kit/display.tsx';
import { formatAgo, formatTime, useNow } from '../kit/format.ts';
import { useLanguage } from '../kit/text.ts';
import { act } from '../kit/toast.tsx';
import { isDevice } from '../live/api.ts';
import { JoinLine } from '../plans/JoinLine.tsx';
import { ResumeHeadless } from '../runs/RunSection.tsx';
import { useStatusText } from '../sessions/status.ts';
import { useControlsText } from './strings.ts';

type Props = { session: SessionView };

/** Why the agent is not listening, and what brings it back. */
export function OffNotice({ session }: Props) {
  const text = useControlsText();
  const language = useLanguage();
  const { token, offReason, waking, resumesAt, failure, attention } = session;
  const reason = useStatusText().off[offReason ?? 'silent'];
  const heading = failure?.kind === 'limit' ? text.limitReached : reason;
  const ago = formatAgo(useNow() - session.lastContactAt);
  if (offReason === 'not-started') {
    return (
      <Callout tone="blue" icon={Unplug} title={heading}>
        <JoinLine token={token} />
      </Callout>
    );
  }

  const willWake = waking === 'wakes' || resumesAt !== undefined;
  const icon = resumesAt ? AlarmClock : willWake ? Moon : Unplug;
  const isInOrder = willWake && !needsOf(session).some(({ kind }) => kind === 'off');
  // A block quotes the failure already.
  const cause = attention?.kind === 'blocked' ? undefined : failure?.text;
  return (
    <Callout tone={isInOrder ? 'blue' : waking === 'cleared' ? 'amber' : 'red'} icon={icon} title={heading}>
      <span>{text.lastContact(ago)}</span>
      {cause && <p>{cause}</p>}
      <p>{text.sentences(wordWaking(session, language, formatTime))}</p>
      {isDevice ? null : waking === 'cleared' ? (
        <div className="cluster answers">
          <Button small icon={CornerDownRight} onClick={() => act(carryOver, { token })}>
            {text.carryOver}
          </Button>
        </div>
      ) : (
        !isInOrder && <Repair session={session} />
      )}
    </Callout>
  );
}

function Repair({ session }: Props) {
  const text = useControlsText();
  const { token, title, offReason, clientLabel, continueAsked, waking } = session;
  const resumeLine = RESUME_PROMPT[useLanguage()](token);
  const link = projectLink(session);
  const copy = (): void => copyText(resumeLine, text.pasteInto(title, clientLabel));
  const repairAndCopy = (): void => {
    if (needsPaste(session)) copy();
    void act(repair, { token });
  };
  const hints = [continueAsked ? text.repairQueued : text.repairDoes];
  return (
    <>
      <p>{text.sentences(offReason === 'silent' ? [...hints, text.mayReturn] : hints)}</p>
      <div className="cluster answers">
        <Button small icon={Wrench} disabled={continueAsked} onClick={repairAndCopy}>
          {text.repair}
        </Button>
        {needsPaste(session) && (
          <Button small icon={Copy} onClick={copy}>
            {text.copyResumeLine}
          </Button>
        )}
        {link && clientLabel && (
          <a className="button small" href={link} onClick={copy}>
            <ExternalLink />
            {text.openProject(clientLabel)}
          </a>
        )}
        <ResumeHeadless key={`${offReason} ${waking}`} token={token} />
      </div>
    </>
  );
}
