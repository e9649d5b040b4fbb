import { useEffect } from 'react';
import type { SessionView } from '../../../core/api/views.ts';
import { Dialog } from '../../../renderer/kit/Dialog.tsx';
import { act } from '../../../renderer/kit/toast.tsx';
import { useRoute } from '../../../renderer/live/use-route.ts';
import { closeTerminals, listTerminals } from '../core/api.ts';
import { useTerminalsText } from './strings.ts';

/** Offers to close what a session that has just been ended left open. */
export function CloseTerminalsDialog({
  session: { token },
  onDone,
}: {
  session: SessionView;
  onDone(): void;
}) {
  const text = useTerminalsText();
  const { data, error } = useRoute(listTerminals, {});
  const names = data?.terminals.filter((terminal) => terminal.token === token).map(({ name }) => name);
  const nothingToAsk = Boolean(error) || names?.length === 0;
  useEffect(() => {
    if (nothingToAsk) onDone();
  }, [nothingToAsk, onDone]);
  if (!names || nothingToAsk) return null;

  const run = async (): Promise<void> => {
    if (await act(closeTerminals, { token })) onDone();
  };
  return (
    <Dialog
      title={text.leftTitle(names.length)}
      onClose={onDone}
      submit={{ label: text.closeLeft, run, danger: true }}
    >
      <p>{names.join(', ')}</p>
      <p className="muted">{text.leftBody}</p>
    </Dialog>
  );
}
