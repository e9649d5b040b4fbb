import { LogOut, Play, Sparkles } from 'lucide-react';
import { useState } from 'react';
import { create } from 'zustand';
import { hubInfo, startDemo, stopHub } from '../../core/api/hub.ts';
import { Button } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { act } from '../kit/toast.tsx';
import { call } from '../live/api.ts';
import { useHub } from '../live/store.ts';
import { useConnectText } from './strings.ts';

/** Whether this panel shows a demo's scratch hub. */
export const useIsDemo = create(() => false);

useHub.subscribe(async ({ epoch }, before) => {
  if (epoch === before.epoch) return;
  const info = await call(hubInfo, {}).catch(() => undefined);
  if (info) useIsDemo.setState(info.host === 'demo');
});

/** Goes back to the panel that started it. A tab that the tray app or `pchat demo` opened has nowhere to go. */
async function leaveDemo(): Promise<void> {
  await call(stopHub, {}).catch(() => {});
  localStorage.clear();
  sessionStorage.clear();
  history.back();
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
  const [busy, setBusy] = useState(false);
  const start = async (): Promise<void> => {
    setBusy(true);
    const demo = await act(startDemo, {});
    setBusy(false);
    // The tray app's window goes nowhere, and hands this to the browser.
    if (demo) location.assign(demo.url);
  };
  if (useIsDemo()) return null;
  const button = (
    <Button small icon={Play} disabled={busy} onClick={start}>
      {text.tryDemo}
    </Button>
  );
  return (
    <Callout tone="purple" icon={Sparkles} title={text.demo} actions={button}>
      <span>{text.demoLead}</span>
    </Callout>
  );
}
