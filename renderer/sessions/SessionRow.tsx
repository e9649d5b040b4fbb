import { memo } from 'react';
import type { SessionView } from '../../core/api/views.ts';
import { needsOf } from '../../core/session/needs.ts';
import { useNavigation } from '../app/navigation.ts';
import { openToReply } from '../app/shortcuts.ts';
import { modeLabel } from '../controls/modes.ts';
import { dotted, folderName, formatAgo, useNow } from '../kit/format.ts';
import { useLanguage } from '../kit/text.ts';
import { useSession } from '../live/store.ts';
import { SessionBadge } from './SessionBadge.tsx';
import { useStatusText } from './status.ts';
import { useListText } from './strings.ts';

export const SessionRow = memo(({ token, tabStop }: { token: string; tabStop: boolean }) => {
  const text = useListText();
  const language = useLanguage();
  const session = useSession(token);
  const selected = useNavigation((navigation) => navigation.token === token);
  if (!session) return null;
  const { title, planLabel, workspace, clientLabel, continueMode, queued } = session;
  return (
    <button
      type="button"
      className="list-row"
      aria-current={selected}
      tabIndex={tabStop ? 0 : -1}
      onClick={() => openToReply(token)}
    >
      <span className="list-line">
        <strong className="truncate">{title}</strong>
        <SessionBadge session={session} />
      </span>
      <span className="list-line">
        <small className="truncate">
          {dotted(
            planLabel,
            workspace && folderName(workspace),
            clientLabel,
            session.customMode?.name ?? modeLabel(continueMode, language),
          )}
        </small>
        {queued > 0 && <small className="queued-count">{text.queued(queued)}</small>}
      </span>
      <small className="truncate list-summary">
        <RowSummary session={session} />
      </small>
    </button>
  );
});

/** The one thing most worth knowing about a session. Every row has the line, so none changes height. */
function RowSummary({ session }: { session: SessionView }) {
  const status = useStatusText();
  const text = useListText();
  const language = useLanguage();
  if (session.status === 'ended') return session.summary ?? status.meaning.ended;
  const [need] = needsOf(session);
  if (need && need.kind !== 'off') return need.reason[language].slice(0, 200);
  if (session.offReason === 'not-started') return status.off['not-started'];
  if (session.dialogueState === 'OFF') return <LastContact at={session.lastContactAt} />;
  return session.summary ?? text.noReport;
}

function LastContact({ at }: { at: number }) {
  return useListText().lastContact(formatAgo(useNow() - at));
}
