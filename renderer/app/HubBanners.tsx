import { Info, Pause, Sparkles, Unplug, X } from 'lucide-react';
import { useState } from 'react';
import { dismissNotices } from '../../core/api/hub.ts';
import { Button, IconButton } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { useKitText } from '../kit/strings.ts';
import { toastError } from '../kit/toast.tsx';
import { call } from '../live/api.ts';
import { reconnectNow } from '../live/shared-stream.ts';
import { useHub } from '../live/store.ts';
import { useAppText } from './strings.ts';

export function OfflineBanner() {
  const text = useAppText();
  if (useHub((state) => state.connection) !== 'offline') return null;
  const retry = (
    <Button small onClick={reconnectNow}>
      {text.retryNow}
    </Button>
  );
  return (
    <Callout tone="red" icon={Unplug} title={text.offlineTitle} actions={retry}>
      <span>{text.offlineBody}</span>
    </Callout>
  );
}

/** The hub came back as another version than the one that served this page. */
export function UpgradeBanner() {
  const text = useAppText();
  const version = useHub((state) => state.version);
  const [loadedWith] = useState(version);
  if (version === loadedWith) return null;
  const reload = (
    <Button small onClick={() => location.reload()}>
      {text.reload}
    </Button>
  );
  return <Callout tone="blue" icon={Sparkles} title={text.upgraded(version)} actions={reload} />;
}

export function NoticeBanners() {
  const { close } = useKitText();
  const notices = useHub((state) => state.notices);
  const dismiss = (id: string): void => void call(dismissNotices, { ids: [id] }).catch(toastError);
  return notices.map(({ id, text }) => (
    <Callout
      key={id}
      tone="amber"
      icon={Info}
      title={text}
      actions={<IconButton small icon={X} label={close} onClick={() => dismiss(id)} />}
    />
  ));
}

export function AllPausedBanner() {
  const text = useAppText();
  if (!useHub(({ settings }) => settings.allPaused)) return null;
  return <Callout tone="amber" icon={Pause} title={text.allPaused} />;
}
