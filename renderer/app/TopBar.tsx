import { Pause, Play, Wrench } from 'lucide-react';
import type { ComponentProps } from 'react';
import { pause, repair } from '../../core/api/sessions.ts';
import { isRepairable, pauseAllControls, RESUME_ALL } from '../../core/session/controls.ts';
import { pauseAll } from '../activity/interrupt.tsx';
import { Button, type IconButton } from '../kit/Button.tsx';
import { Pill } from '../kit/display.tsx';
import { MOD_KEY } from '../kit/format.ts';
import { useLanguage } from '../kit/text.ts';
import { act, toast } from '../kit/toast.tsx';
import { isDevice } from '../live/api.ts';
import { allSessions, sessionsInNeed, useHub, useSessionCount } from '../live/store.ts';
import { RequestsPill } from '../requests/open-requests.tsx';
import { MoreMenu } from './MoreMenu.tsx';
import { openPage } from './navigation.ts';
import { PAGES } from './pages.ts';
import { jumpToNextInNeed } from './shortcuts.ts';
import { useAppText } from './strings.ts';

export function TopBar({ current }: { current: string }) {
  const text = useAppText();
  const language = useLanguage();
  const live = useHub((hub) => hub.connection === 'live');
  const waiting = useHub((state) => sessionsInNeed(state).length);
  return (
    <header className="top-bar glass">
      <div className="brand">
        <img src="/icon.svg" alt="" width={26} height={26} />
        <h1>{text.product}</h1>
        <Pill tone={live ? 'green' : 'red'}>
          <i className="dot" />
          <span className="roomy">{live ? text.connected : text.offline}</span>
        </Pill>
      </div>
      <nav className="segmented" aria-label={text.pages}>
        {PAGES.map(
          ({ id, label }) =>
            label && (
              <button
                key={id}
                type="button"
                className="segment"
                aria-current={id === current && 'page'}
                onClick={() => openPage(id)}
              >
                {label[language]}
              </button>
            ),
        )}
      </nav>
      <div className="top-actions">
        {waiting > 0 && (
          <button
            type="button"
            className="pill"
            data-tone="amber"
            title={`${text.keys.next} (${MOD_KEY}J)`}
            onClick={jumpToNextInNeed}
          >
            {text.needYou(waiting)}
          </button>
        )}
        <RequestsPill />
        {!isDevice && <RepairAll />}
        <PauseAll />
        {!isDevice && <MoreMenu />}
      </div>
    </header>
  );
}

function RepairAll() {
  const text = useAppText();
  const count = useSessionCount(isRepairable);
  const repairAll = async (): Promise<void> => {
    const answer = await act(repair, {});
    if (answer) toast(text.repaired(answer.repaired.length));
  };
  return count > 0 && <TopButton icon={Wrench} label={text.repairOff(count)} onClick={repairAll} />;
}

function PauseAll() {
  const text = useAppText();
  const canPause = useHub((state) => pauseAllControls(allSessions(state), state.settings).pause);
  const canResume = useHub((state) => pauseAllControls(allSessions(state), state.settings).resume);
  return (
    <>
      {canPause && <TopButton icon={Pause} label={text.pauseAll} onClick={pauseAll} />}
      {canResume && <TopButton icon={Play} label={text.resumeAll} onClick={() => act(pause, RESUME_ALL)} />}
    </>
  );
}

/** In a narrow window only its icon shows. */
function TopButton({ label, ...button }: ComponentProps<typeof IconButton>) {
  return (
    <Button title={label} {...button}>
      <span className="roomy">{label}</span>
    </Button>
  );
}
