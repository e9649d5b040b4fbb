import { SearchX } from 'lucide-react';
import { useEffect, useState } from 'react';
import { type SearchHit, searchMessages } from '../../core/api/panel.ts';
import { anyWordPattern, wordsOf } from '../../core/text/search.ts';
import { useNavigation } from '../app/navigation.ts';
import { Empty } from '../kit/display.tsx';
import { formatTime } from '../kit/format.ts';
import { QueryView } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { withoutMarks } from '../markdown/without-marks.ts';
import { restoreAndOpen } from '../plans/archive.tsx';
import { useListText } from './strings.ts';

const TYPING_PAUSE_MS = 150;

/** The messages that match. `alone` says that no title did. */
export function SearchHits({ query, alone }: { query: string; alone: boolean }) {
  const text = useListText();
  const [settled, setSettled] = useState('');
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_PAUSE_MS, query);
    return () => clearTimeout(timer);
  }, [query]);
  const search = useRoute(searchMessages, settled ? { query: settled } : null);

  return (
    <QueryView from={search}>
      {({ hits, hasMore }) =>
        hits.length === 0 ? (
          alone && <Empty icon={SearchX} title={text.noMatch} />
        ) : (
          <>
            <h2 className="list-heading">{hasMore ? text.newestMessages(hits.length) : text.messages}</h2>
            <ul aria-label={text.messages}>
              {hits.map((hit) => (
                <Hit key={`${hit.token} ${hit.id}`} hit={hit} query={settled} />
              ))}
            </ul>
          </>
        )
      }
    </QueryView>
  );
}

function Hit({ hit: { token, title, id, before, at, snippet }, query }: { hit: SearchHit; query: string }) {
  const selected = useNavigation((navigation) => navigation.token === token && navigation.found?.id === id);
  const parts = (/[*`#]/.test(query) ? snippet : withoutMarks(snippet)).split(anyWordPattern(wordsOf(query)));
  return (
    <li>
      <button
        type="button"
        className="list-row"
        aria-current={selected}
        onClick={() => restoreAndOpen(token, { id, before, query })}
      >
        <span className="list-line">
          <strong className="truncate">{title}</strong>
          <small>{formatTime(at)}</small>
        </span>
        <small className="snippet">
          {/* biome-ignore lint/suspicious/noArrayIndexKey: the parts of a fixed text never move */}
          {parts.map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))}
        </small>
      </button>
    </li>
  );
}
