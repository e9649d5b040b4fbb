import { LogOut, Sparkles } from 'lucide-react';
import { Button } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { useHub } from '../live/store.ts';
import { leaveDemo, useIsDemo } from './demo.ts';
import { useConnectText } from './strings.ts';

export function DemoBanner() {
  const text = useConnectText();
  const isOver = useHub((live) => live.connection) === 'offline';
  if (!useIsDemo()) return null;
  const leave = (
    <Button small icon={LogOut} onClick={leaveDemo}>
      {text.leaveDemo}
    </Button>
  );
  return (
    <Callout
      tone="purple"
      icon={Sparkles}
      title={isOver ? text.demoOver : text.inDemo}
      actions={!isOver && leave}
    >
      <span>{isOver ? text.demoOverLead : text.inDemoLead}</span>
    </Callout>
  );
}
