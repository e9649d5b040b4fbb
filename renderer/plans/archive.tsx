import { Archive, Download, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { exportSession } from '../../core/api/panel.ts';
import { ARCHIVE_TOPIC } from '../../core/api/retention.ts';
import { archive, listArchived } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { openSession } from '../app/navigation.ts';
import { Button, IconButton } from '../kit/Button.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Empty, Row } from '../kit/display.tsx';
import { download } from '../kit/download.ts';
import { dotted, formatTime } from '../kit/format.ts';
import { Field } from '../kit/inputs.tsx';
import { QueryView } from '../kit/loading.tsx';
import { act, toast } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { useHub } from '../live/store.ts';
import { DeleteDialog, DeleteOldDialog } from './DeleteDialog.tsx';
import { usePlansText } from './strings.ts';

const SHOWN = 100;

/** With no tokens, it takes the ended sessions and those that have long been OFF. */
export async function archiveWithUndo(chosen?: string[]): Promise<void> {
  const text = usePlansText.now();
  const tokens = (await act(archive, { tokens: chosen }))?.tokens;
  if (!tokens) return;
  if (tokens.length === 0) return toast(text.nothingToClean);
  toast(text.archived(tokens.length), {
    action: { label: text.undo, run: () => act(archive, { tokens, archived: false }) },
  });
}

/** Opens a session, bringing it back from the archive if it is there. */
export async function restoreAndOpen(...[token, found]: Parameters<typeof openSession>): Promise<boolean> {
  const isListed = useHub.getState().sessions.has(token);
  if (!isListed && !(await act(archive, { tokens: [token], archived: false }))) return false;
  openSession(token, found);
  return true;
}

export function ArchiveDialog({ onClose }: { onClose(): void }) {
  const text = usePlansText();
  const [query, setQuery] = useState('');
  const [deleting, setDeleting] = useState<SessionView | 'old'>();
  const listing = useRoute(listArchived, { query, limit: SHOWN }, { topic: ARCHIVE_TOPIC });
  const back = (): void => setDeleting(undefined);
  if (deleting === 'old') return <DeleteOldDialog onClose={back} />;
  if (deleting) return <DeleteDialog session={deleting} onClose={back} />;
  return (
    <Dialog title={text.archive} onClose={onClose}>
      <Field
        type="search"
        label={text.findArchived}
        maxLength={200}
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      <Row label={text.deleteOldTitle} hint={text.archiveLead}>
        <Button small onClick={() => setDeleting('old')}>
          {text.deleteOld}
        </Button>
      </Row>
      <QueryView from={listing}>
        {({ sessions, total }) => (
          <>
            {total === 0 && <Empty icon={Archive} title={query ? text.noneFound : text.emptyArchive} />}
            {sessions
              .toSorted((a, b) => b.lastContactAt - a.lastContactAt)
              .map((session) => (
                <ArchivedRow
                  key={session.token}
                  session={session}
                  onOpened={onClose}
                  onDelete={() => setDeleting(session)}
                />
              ))}
            {total > SHOWN && <p className="muted">{text.newestOf(SHOWN, total)}</p>}
          </>
        )}
      </QueryView>
    </Dialog>
  );
}

interface ArchivedRowProps {
  session: SessionView;
  onOpened(): void;
  onDelete(): void;
}

function ArchivedRow({ session, onOpened, onDelete }: ArchivedRowProps) {
  const text = usePlansText();
  const { token, title, clientLabel, lastContactAt } = session;
  return (
    <Row label={title} hint={dotted(token, clientLabel, formatTime(lastContactAt))}>
      <Button small onClick={async () => (await restoreAndOpen(token)) && onOpened()}>
        {text.restore}
      </Button>
      <IconButton
        icon={Download}
        label={text.export}
        onClick={() => download(exportSession, { token, format: 'md' }, `${title}.md`)}
      />
      <IconButton icon={Trash2} label={text.deleteChat} onClick={onDelete} />
    </Row>
  );
}
