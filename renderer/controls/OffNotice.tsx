import { Copy, ExternalLink, Unplug, Wrench } from 'lucide-react';
import { repair } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { projectLink } from '../../core/session/controls.ts';
import { RESUME_PROMPT } from '../../core/wording/prompts.ts';
import { Button } from '../kit/Button.tsx';
import { copyText } from '../kit/Copy.tsx';
import { Callout } from '../kit/display.tsx';
import { formatAgo, useNow } from '../kit/format.ts';
import { useLanguage } from '../kit/text.ts';
import { act } from '../kit/toast.tsx';
import { JoinLine } from '../plans/JoinLine.tsx';
import { ResumeHeadless } from '../runs/RunSection.tsx';
import { useStatusText } from '../sessions/status.ts';
import { useControlsText } from './strings.ts';

export function OffNotice({ session }: { session: SessionView }) {
  const text = useControlsText();

  const { token, title, offReason, clientLabel, continueAsked } = session;
  const heading = useStatusText().off[offReason ?? 'silent'];
  const resumeLine = RESUME_PROMPT[useLanguage()](token);
  const ago = formatAgo(useNow() - session.lastContactAt);
  if (offReason === 'not-started') {
    return (
      <Callout tone="blue" icon={Unplug} title={heading}>
        <JoinLine token={token} />
      </Callout>
    );
  }

  const link = projectLink(session);
  const copy = (): void => copyText(resumeLine, text.pasteInto(title, clientLabel));
  const repairAndCopy = (): void => {
    copy();
    void act(repair, { token });
  };
  return (
    <Callout tone="red" icon={Unplug} title={heading}>
      <span>{text.lastContact(ago)}</span>
      <p>
        {text.sentences(
          continueAsked ? text.repairQueued : text.repairDoes,
          offReason === 'silent' ? text.mayReturn : text.cannotWake,
        )}
      </p>
      <div className="cluster answers">
        <Button small icon={Wrench} disabled={continueAsked} onClick={repairAndCopy}>
          {text.repair}
        </Button>
        <Button small icon={Copy} onClick={copy}>
          {text.copyResumeLine}
        </Button>
        {link && clientLabel && (
          <a className="button small" href={link} onClick={copy}>
            <ExternalLink />
            {text.openProject(clientLabel)}
          </a>
        )}
        <ResumeHeadless key={offReason} token={token} />
      </div>
    </Callout>
  );
}
