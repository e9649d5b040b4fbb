import { LogOut, Sparkles } from 'lucide-react';
import { Button } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { leaveDemo, useIsDemo } from './demo.ts';
import { useConnectText } from './strings.ts';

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
    <main className="entrance">
      <div className="glass stack">
        <img src="/icon.svg" alt="" width={44} height={44} />
        <h1>{text.demoOver}</h1>
        <p className="muted">{text.demoOverLead}</p>
      </div>
    </main>
  );
}
