import { useState } from 'react';
import { type DeletedSession, deleteSessions } from '../../core/api/retention.ts';
import { discardComments } from '../changes/comments.ts';
import { discardUnsent } from '../composer/outbox.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { Segmented } from '../kit/inputs.tsx';
import { QueryView } from '../kit/loading.tsx';
import { toast, useAct } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { usePlansText } from './strings.ts';

const AGES_DAYS = ['30', '90', '365'];
const NAMED = 8;

/** The main button of a dialog that deletes `sessions`, or those of them that are then still that old. */
function useDeleteButton(sessions: DeletedSession[], onDone: () => void, olderThanDays?: number) {
  const text = usePlansText();
  const tokens = sessions.map(({ token }) => token);
  const { mutate, isPending } = useAct(deleteSessions, (answer) => {
    for (const { token } of answer.sessions) {
      discardUnsent(token);
      discardComments(token);
    }
    toast(text.deleted(answer.sessions.length));
    onDone();
  });
  const run = (): void => mutate({ tokens, olderThanDays });
  return { label: text.deleteForGood, run, danger: true, disabled: isPending || tokens.length === 0 };
}

export function DeleteDialog({ session, onClose }: { session: DeletedSession; onClose(): void }) {
  const text = usePlansText();
  const submit = useDeleteButton([session], onClose);
  return (
    <Dialog title={text.deleteTitle(session.title)} onClose={onClose} submit={submit}>
      <p className="muted">{text.deleteBody}</p>
    </Dialog>
  );
}

export function DeleteOldDialog({ onClose }: { onClose(): void }) {
  const text = usePlansText();
  const [days, setDays] = useState('90');
  const preview = useRoute(deleteSessions, { olderThanDays: Number(days), dryRun: true });
  const submit = useDeleteButton(preview.data?.sessions ?? [], onClose, Number(days));
  return (
    <Dialog title={text.deleteOldTitle} onClose={onClose} submit={submit}>
      <Segmented
        label={text.idleFor}
        value={days}
        options={AGES_DAYS.map((value) => ({ value, label: text.days(value) }))}
        onChange={setDays}
      />
      <QueryView from={preview}>
        {({ sessions }) => (
          <>
            <p>{text.oldCount(sessions.length, days)}</p>
            {sessions.length > 0 && (
              <ul>
                {sessions.slice(0, NAMED).map(({ token, title }) => (
                  <li key={token}>{title}</li>
                ))}
                {sessions.length > NAMED && <li>…</li>}
              </ul>
            )}
          </>
        )}
      </QueryView>
      <p className="muted">{text.deleteBody}</p>
    </Dialog>
  );
}
