import { Pause, Play } from 'lucide-react';
import { pause } from '../../core/api/sessions.ts';
import { pauseAllControls, RESUME_ALL } from '../../core/session/controls.ts';
import { Button } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { act } from '../kit/toast.tsx';
import { allSessions, useHub } from '../live/store.ts';
import { useAppText } from './strings.ts';

export function PauseAll() {
  const text = useAppText();
  const canPause = useHub((state) => pauseAllControls(allSessions(state), state.settings).pause);
  const canResume = useHub((state) => pauseAllControls(allSessions(state), state.settings).resume);
  return (
    <>
      {canPause && (
        <Button icon={Pause} title={text.pauseAll} onClick={() => act(pause, { paused: true })}>
          <span className="roomy">{text.pauseAll}</span>
        </Button>
      )}
      {canResume && (
        <Button icon={Play} title={text.resumeAll} onClick={() => act(pause, RESUME_ALL)}>
          <span className="roomy">{text.resumeAll}</span>
        </Button>
      )}
    </>
  );
}

export function AllPausedBanner() {
  const text = useAppText();
  if (!useHub(({ settings }) => settings.allPaused)) return null;
  return <Callout tone="amber" icon={Pause} title={text.allPaused} />;
}
