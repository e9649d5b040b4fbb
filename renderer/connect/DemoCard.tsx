import { Play, Sparkles } from 'lucide-react';
import { useState } from 'react';
import { startDemo } from '../../core/api/hub.ts';
import { Button } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { act } from '../kit/toast.tsx';
import { useIsDemo } from './demo.ts';
import { useConnectText } from './strings.ts';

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
