import { GitBranch, GitMerge, Hourglass } from 'lucide-react';
import { useState } from 'react';
import { discardTask, keepTask, mergeTask, type RunView, showRun, stopRun } from '../../core/api/runs.ts';
import type { SessionView } from '../../core/api/views.ts';
import { Button } from '../kit/Button.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Callout } from '../kit/display.tsx';
import { act } from '../kit/toast.tsx';
import { isDevice } from '../live/api.ts';
import { useRoute } from '../live/queries.ts';
import { BADGE_TONES, useStatusText } from '../sessions/status.ts';
import { useRunText } from './strings.ts';

/** What a task is waiting for or, once it has finished, what can become of its work. */
export function TaskStatus({ session: { token, badge } }: { session: SessionView }) {
  const text = useRunText();
  const { badge: labels, meaning } = useStatusText();
  const { data } = useRoute(showRun, isDevice ? null : { token }, { topic: 'runs' });
  if (badge === 'queued' || badge === 'merging') {
    const stop = !isDevice && (
      <Button small onClick={() => act(stopRun, { token })}>
        {text.stop}
      </Button>
    );
    const why = data?.activity.findLast(({ kind }) => kind === 'hub')?.text;
    const icon = badge === 'queued' ? Hourglass : GitMerge;
    return (
      <Callout tone={BADGE_TONES[badge]} icon={icon} title={labels[badge]} actions={stop}>
        <span>{(badge === 'queued' && why) || meaning[badge]}</span>
      </Callout>
    );
  }
  const run = data?.run;
  if (run?.merge) return <Callout tone="purple" icon={GitMerge} title={text.handedBack} />;
  const isFinished =
    run?.kind === 'task' && run.state === 'resting' && ['done', 'ended', 'kept'].includes(badge);
  return isFinished && run.checkout && !isDevice && <Endings run={run} branch={run.checkout.branch} />;
}

function Endings({ run: { token, target, outcome, notMerged }, branch }: { run: RunView; branch: string }) {
  const text = useRunText();
  const [isAsking, setAsking] = useState(false);
  function discard(): void {
    setAsking(false);
    void act(discardTask, { token });
  }
  return (
    <Callout
      tone={notMerged ? 'amber' : 'blue'}
      icon={GitBranch}
      title={notMerged ? text.notMerged : text.onBranch(branch)}
    >
      <p className="reason">{notMerged ?? text.mergeHint}</p>
      <div className="cluster answers">
        <Button small variant="primary" icon={GitMerge} onClick={() => act(mergeTask, { token })}>
          {text.mergeInto(target)}
        </Button>
        {outcome !== 'kept' && (
          <Button small onClick={() => act(keepTask, { token })}>
            {text.keep}
          </Button>
        )}
        <Button small onClick={() => setAsking(true)}>
          {text.discard}
        </Button>
      </div>
      {isAsking && (
        <Dialog
          title={text.discard}
          submit={{ label: text.discard, danger: true, run: discard }}
          onClose={() => setAsking(false)}
        >
          <p>{text.discardBody(branch)}</p>
        </Dialog>
      )}
    </Callout>
  );
}
