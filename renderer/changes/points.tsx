import { FileDiff } from 'lucide-react';
import { createContext, use } from 'react';
import type { Counts, PointView } from '../../core/api/changes.ts';
import { openChanges } from '../app/navigation.ts';
import { formatCount } from '../kit/format.ts';
import { useChangesText } from './strings.ts';

/** The open chat's restore points, read once for all of its reports. */
export const Points = createContext<PointView[] | undefined>(undefined);

/** Beside a report: what its round changed. */
export function RoundChanges({ token, messageId }: { token: string; messageId: string }) {
  const text = useChangesText();
  const point = use(Points)?.findLast(({ message }) => message === messageId);
  if (!point?.files) return null;
  return (
    <button type="button" className="round-changes" onClick={() => openChanges(token, point.id)}>
      <FileDiff />
      {text.files(point.files)}
      <LineCounts {...point} />
    </button>
  );
}

export function LineCounts({ added, removed }: Omit<Counts, 'files'>) {
  return (
    <span className="line-counts">
      {added > 0 && <span className="tone-text" data-tone="green">{`+${formatCount(added)}`}</span>}
      {removed > 0 && <span className="tone-text" data-tone="red">{`−${formatCount(removed)}`}</span>}
    </span>
  );
}
