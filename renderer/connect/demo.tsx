import { LogOut, Play, Sparkles } from 'lucide-react';
import { hubInfo, startDemo, stopHub } from '../../core/api/hub.ts';
import { leavePanel } from '../app/navigation.ts';
import { Button } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { useAct } from '../kit/toast.tsx';
import { call, isDevice } from '../live/api.ts';
import { useRoute } from '../live/queries.ts';
import { useHub } from '../live/store.ts';
import { useConnectText } from './strings.ts';

/** Whether this panel shows a demo's scratch hub. */
export function useIsDemo(): boolean {
  const isSignedIn = useHub((state) => state.epoch > 0);
  return useRoute(hubInfo, isSignedIn && !isDevice ? {} : null).data?.host === 'demo';
}

/** Goes back to the panel that started it. A tab that the tray app or `pchat demo` opened has nowhere to go. */
async function leaveDemo(): Promise<void> {
  await call(stopHub, {}).catch(() => {});
  localStorage.clear();
  sessionStorage.clear();
  leavePanel();
}

export function DemoBanner() {
  const text = useConnectText();
  if (!useIsDemo()) return null;
  const leave = (
    <Button small icon={LogOut} onClick={leaveDemo}>
      {text.leaveDemo}
    </Button>
  );
  return (
    <Callout tone="purple" icon={Sparkles} title={text.inDemo} actions={leave}>
      <span>{text.inDemoLead}</span>
    </Callout>
  );
}

export function DemoOver() {
  const text = useConnectText();
  return (
    <main className="splash">
      <div className="glass stack">
        <img src="/icon.svg" alt="" width={44} height={44} />
        <h1>{text.demoOver}</h1>
        <p className="muted">{text.demoOverLead}</p>
      </div>
    </main>
  );
}

export function DemoCard() {
  const text = useConnectText();
  // The tray app's window goes nowhere, and hands this to the browser.
  const start = useAct(startDemo, ({ url }) => location.assign(url));
  if (useIsDemo()) return null;
  const button = (
    <Button small icon={Play} disabled={start.isPending} onClick={() => start.mutate({})}>
      {text.tryDemo}
    </Button>
  );
  return (
    <Callout tone="purple" icon={Sparkles} title={text.demo} actions={button}>
      <span>{text.demoLead}</span>
    </Callout>
  );
}
