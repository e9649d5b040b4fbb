import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { memo, useEffect } from 'react';
import type { SessionView } from '../../core/api/views.ts';
import { needsOf } from '../../core/session/needs.ts';
import { wordWaking } from '../../core/wording/waking.ts';
import { CurrentTool } from '../activity/Activity.tsx';
import { useNavigation } from '../app/navigation.ts';
import { openToReply } from '../app/shortcuts.ts';
import { modeLabel } from '../controls/modes.ts';
import { dotted, folderName, formatAgo, formatTime, useNow } from '../kit/format.ts';
import { useLanguage } from '../kit/text.ts';
import { useSession } from '../live/store.ts';
import { withoutMarks } from '../markdown/without-marks.ts';
import { SessionBadge } from './SessionBadge.tsx';
import { useStatusText } from './status.ts';
import { useListText } from './strings.ts';

const ROW_PX = 80;

/** Renders only the rows near the view, so that 5,000 sessions cost what twenty do. */
export function SessionRows({ tokens, scroller }: { tokens: string[]; scroller: HTMLElement | null }) {
  const text = useListText();
  const open = useNavigation((navigation) => navigation.token);
  const openIndex = tokens.indexOf(open ?? '');
  // Tab stops once in the list, at the open row, and the arrow keys move from there.
  const tabStop = Math.max(0, openIndex);
  const rows = useVirtualizer({
    count: tokens.length,
    getScrollElement: () => scroller,
    estimateSize: () => ROW_PX,
    overscan: 8,
    rangeExtractor: (range) => [...new Set([tabStop, ...defaultRangeExtractor(range)])].sort((a, b) => a - b),
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the person's choice scrolls the list, an update never
  useEffect(() => {
    if (openIndex >= 0) rows.scrollToIndex(openIndex);
  }, [open, scroller]);

  return (
    <ul className="session-rows" aria-label={text.chats} style={{ height: rows.getTotalSize() }}>
      {rows.getVirtualItems().map(({ index, start, size }) => (
        <li
          key={tokens[index]}
          style={{ top: start, height: size }}
          aria-posinset={index + 1}
          aria-setsize={tokens.length}
        >
          <SessionRow token={tokens[index] ?? ''} tabStop={index === tabStop} />
        </li>
      ))}
    </ul>
  );
}

const SessionRow = memo(({ token, tabStop }: { token: string; tabStop: boolean }) => {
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
        {queued > 0 && session.status !== 'ended' && (
          <small className="queued-count">{text.queued(queued)}</small>
        )}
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
  if (need && need.kind !== 'off') return withoutMarks(need.reason[language]).slice(0, 200);
  if (session.offReason === 'not-started') return status.off['not-started'];
  if (session.resumesAt) return wordWaking(session, language, formatTime)[0];
  if (session.badge === 'off') return <LastContact at={session.lastContactAt} />;
  if (session.tool) return <CurrentTool tool={session.tool} />;
  return session.summary ?? text.noReport;
}

function LastContact({ at }: { at: number }) {
  return useListText().lastContact(formatAgo(useNow() - at));
}
