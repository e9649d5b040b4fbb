import { useState } from 'react';
import { CloseTerminalsDialog } from '../../addons/terminals/renderer/CloseTerminalsDialog.tsx';
import { endSession } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { ENDING } from '../../core/wording/ending.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { useLanguage } from '../kit/text.ts';
import { act } from '../kit/toast.tsx';
import { useControlsText } from './strings.ts';

export function EndDialog({ session, onClose }: { session: SessionView; onClose(): void }) {
  const text = useControlsText();
  const ending = ENDING[useLanguage()];
  const [ended, setEnded] = useState(false);
  const run = async (): Promise<void> => setEnded(!!(await act(endSession, { token: session.token })));
  if (ended) return <CloseTerminalsDialog session={session} onDone={onClose} />;
  return (
    <Dialog
      title={text.endTitle(session.title)}
      onClose={onClose}
      submit={{ label: text.end, run, danger: true }}
    >
      <p className="muted">{text.endBody}</p>
      {session.queued > 0 && <p>{ending.undelivered(session.queued)}</p>}
    </Dialog>
  );
}
