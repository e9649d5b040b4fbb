import './sessions.css';
import { CircleCheck, DoorOpen, Search } from 'lucide-react';
import { type KeyboardEvent, useDeferredValue, useState } from 'react';
import { MAX_QUERY_LENGTH } from '../../core/api/panel.ts';
import { countWaiting } from '../../core/requests/count.ts';
import { READINESS } from '../../core/wording/readiness.ts';
import { openPage } from '../app/navigation.ts';
import { SEARCH_ID } from '../app/shortcuts.ts';
import { Button } from '../kit/Button.tsx';
import { Empty } from '../kit/display.tsx';
import { formatCount, MOD_KEY } from '../kit/format.ts';
import { Segmented } from '../kit/inputs.tsx';
import { useLanguage } from '../kit/text.ts';
import { isDevice } from '../live/api.ts';
import { allSessions, useHub } from '../live/store.ts';
import { OpenRequests, useRequests } from '../requests/open-requests.tsx';
import { NewTaskButton } from '../runs/NewTask.tsx';
import { useFilter, useListedTokens } from './filter.ts';
import { SearchHits } from './SearchHits.tsx';
import { SessionRows } from './SessionRows.tsx';
import { useListText } from './strings.ts';

export function SessionList() {
  const text = useListText();
  const language = useLanguage();
  const { query, show } = useFilter();
  const tokens = useListedTokens();
  const requests = useRequests();
  const searching = query.trim() !== '';
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  // The rows follow the conversation by a frame.
  const deferredScroller = useDeferredValue(scroller);
  return (
    <nav className="session-list glass" aria-label={text.chats} onKeyDown={moveFocus}>
      <label className="search">
        <Search />
        <input
          id={SEARCH_ID}
          type="search"
          className="input"
          autoComplete="off"
          maxLength={MAX_QUERY_LENGTH}
          placeholder={text.search}
          aria-label={text.search}
          value={query}
          onChange={({ target }) => useFilter.setState({ query: target.value })}
        />
        {!query && <kbd>{MOD_KEY}K</kbd>}
      </label>
      {!searching && !isDevice && <NewTaskButton className="new-task" />}
      {!searching && <ShowFilter />}
      <div ref={setScroller} className="session-scroll">
        {deferredScroller && <SessionRows tokens={tokens} scroller={deferredScroller} />}
        {searching && <SearchHits query={query.trim()} alone={tokens.length === 0} />}
        {!searching && show === 'needs-me' && <OpenRequests />}
        {!searching && show === 'needs-me' && tokens.length + requests.length === 0 && (
          <Empty icon={CircleCheck} title={text.nobodyNeedsYou} />
        )}
      </div>
      {!isDevice && (
        <Button small icon={DoorOpen} onClick={() => openPage('readiness')}>
          {READINESS[language].title}
        </Button>
      )}
      <RoundsToday />
    </nav>
  );
}

function ShowFilter() {
  const text = useListText();
  const show = useFilter((filter) => filter.show);
  const all = useHub((state) => state.sessions.size);
  const requests = useRequests();
  const waiting = useHub((state) => countWaiting(allSessions(state), requests, state.seenAt));
  return (
    <Segmented
      label={text.show}
      value={show}
      options={[
        { value: 'all', label: `${text.all} ${all}` },
        { value: 'needs-me', label: `${text.needsMe} ${waiting}` },
      ]}
      onChange={(chosen) => useFilter.setState({ show: chosen })}
    />
  );
}

function RoundsToday() {
  const text = useListText();
  const used = useHub((state) => state.totals.roundsToday);
  const limit = useHub((state) => state.settings.maxDailyRounds);
  return (
    <small className="rounds-today">{text.roundsToday(`${formatCount(used)} / ${formatCount(limit)}`)}</small>
  );
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  if (event.altKey || event.nativeEvent.isComposing) return;
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('[type=search], .list-row')];
  const index = stops.indexOf(event.target as HTMLElement);
  if (index === 0 && event.key === 'Enter') {
    event.preventDefault();
    stops[1]?.click();
  }
  if (index < 0 || (event.key !== 'ArrowDown' && event.key !== 'ArrowUp')) return;
  event.preventDefault();
  stops[index + (event.key === 'ArrowDown' ? 1 : -1)]?.focus();
}
