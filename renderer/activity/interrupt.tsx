import { Square } from 'lucide-react';
import { interrupt } from '../../core/api/activity.ts';
import { pause } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { canInterrupt } from '../../core/session/controls.ts';
import { STOPS_AT, wordInterrupted } from '../../core/wording/activity.ts';
import { Button } from '../kit/Button.tsx';
import { useLanguage } from '../kit/text.ts';
import { act, toast, useAct } from '../kit/toast.tsx';
import { allSessions, useHub } from '../live/store.ts';
import { useActivityText } from './strings.ts';

export function InterruptButton({ session }: { session: SessionView }) {
  const text = useActivityText();
  const language = useLanguage();
  const { mutate, isPending } = useAct(interrupt, ({ stops }) => toast(STOPS_AT[stops][language]));
  if (!canInterrupt(session)) return null;
  return (
    <Button
      small
      icon={Square}
      title={text.interruptHint}
      disabled={isPending}
      onClick={() => mutate({ token: session.token })}
    >
      {text.interrupt}
    </Button>
  );
}

/** A pause lets agents finish what they are doing, so this goes on to offer to stop them. */
export async function pauseAll(): Promise<void> {
  const text = useActivityText.now();
  const working = () => allSessions(useHub.getState()).filter(canInterrupt);
  const run = async (): Promise<void> => {
    const answers = await Promise.all(working().map(({ token }) => act(interrupt, { token })));
    // A failure has its own message.
    if (answers.length > 0 && answers.every((each) => !!each))
      toast(wordInterrupted(answers, useHub.getState().language));
  };
  if ((await act(pause, { paused: true })) && working().length > 0)
    toast(text.stillWorking(working().length), { action: { label: text.interruptAll, run } });
}
