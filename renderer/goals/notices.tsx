// What a goal adds to the status bar. The dialogs load when they are first opened.

import { Target } from 'lucide-react';
import { lazy, useState } from 'react';
import { declineGoal } from '../../core/api/goals.ts';
import type { SessionView } from '../../core/api/views.ts';
import { visibleText } from '../../core/text/visible.ts';
import { Button } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { Boundary } from '../kit/loading.tsx';
import { act } from '../kit/toast.tsx';
import { isDevice } from '../live/api.ts';
import { useGoalText } from './strings.ts';

const CardDialog = lazy(async () => ({ default: (await import('./CardDialog.tsx')).CardDialog }));
const GoalDialog = lazy(async () => ({ default: (await import('./GoalDialog.tsx')).GoalDialog }));

type Props = { session: SessionView };

export function CardButton({ session }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button small onClick={() => setOpen(true)}>
        {useGoalText().showCard}
      </Button>
      <Boundary fallback={null}>
        {open && <CardDialog session={session} onClose={() => setOpen(false)} />}
      </Boundary>
    </>
  );
}

export function ProposalNotice({ session }: Props) {
  const text = useGoalText();
  const [open, setOpen] = useState(false);
  const { token, proposal } = session;
  // Or the dialog would open by itself for the next proposal.
  if (open && !proposal) setOpen(false);
  if (!proposal) return null;
  const draft = {
    text: proposal.text,
    verify: proposal.verify.map((command) => ({ command })),
    protect: proposal.protect.length > 0 ? proposal.protect : undefined,
  };
  const actions = (
    <>
      <Button small onClick={() => act(declineGoal, { token })}>
        {text.decline}
      </Button>
      <Button small variant="primary" onClick={() => setOpen(true)}>
        {text.review}
      </Button>
    </>
  );
  return (
    <>
      <Callout tone="blue" icon={Target} title={text.proposed} actions={!isDevice && actions}>
        <p className="reason">{visibleText(proposal.text)}</p>
      </Callout>
      <Boundary fallback={null}>
        {open && <GoalDialog session={session} draft={draft} onClose={() => setOpen(false)} />}
      </Boundary>
    </>
  );
}
