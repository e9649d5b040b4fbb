import { useEffect, useState } from 'react';
import { closeTerminals, listTerminals } from '../../addons/terminals/core/api.ts';
import { endSession } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { ENDING } from '../../core/wording/ending.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { defineText, plural, useLanguage } from '../kit/text.ts';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { useControlsText } from './strings.ts';

export function EndDialog({ session, onClose }: { session: SessionView; onClose(): void }) {
  const text = useControlsText();
  const ending = ENDING[useLanguage()];
  const [ended, setEnded] = useState(false);
  const run = async (): Promise<void> => setEnded(!!(await act(endSession, { token: session.token })));
  if (ended) return <CloseTerminalsDialog token={session.token} onDone={onClose} />;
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

const useTerminalsText = defineText({
  en: {
    title: (count: number) => `Close the ${plural(count, 'terminal')} that it opened?`,
    body: 'Whatever is running there ends too. Cancel keeps them on the Terminals page.',
    close: 'Close terminals',
  },
  zh: {
    title: (count) => `关闭它打开的 ${count} 个终端？`,
    body: '其中正在运行的程序也会结束。取消则保留在「终端」页。',
    close: '关闭终端',
  },
});

/** Offers to close what a session that has just been ended left open. */
function CloseTerminalsDialog({ token, onDone }: { token: string; onDone(): void }) {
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
      title={text.title(names.length)}
      onClose={onDone}
      submit={{ label: text.close, run, danger: true }}
    >
      <p>{names.join(', ')}</p>
      <p className="muted">{text.body}</p>
    </Dialog>
  );
}
