import { ChevronRight } from 'lucide-react';
import { useDeferredValue, useState } from 'react';
import { isAutomatic, type ListedMessage } from '../../core/session/message.ts';
import { collapseRounds, type Entry } from './collapse.ts';
import { MessageView } from './MessageView.tsx';
import { useConversationText } from './strings.ts';

const SCREENFUL_LINES = 30;

interface TimelineProps {
  token: string;
  messages: ListedMessage[];
  lastCollapsibleSeq: number;
  onExpand(): void;
}

export function Timeline({ token, messages, lastCollapsibleSeq, onExpand }: TimelineProps) {
  // By the id of any message inside, since a collapsed group grows at both ends.
  const [opened, setOpened] = useState<string[]>([]);
  const show = (message: ListedMessage) => <MessageView key={message.id} token={token} message={message} />;
  const entries = collapseRounds(messages, lastCollapsibleSeq);
  // Messages are slow to lay out, so what is out of view waits for the next frame.
  const showsAll = useDeferredValue(true, false);

  return (showsAll ? entries : lastScreenful(entries)).flatMap((entry) => {
    if ('message' in entry) return show(entry.message);
    const ids = entry.collapsed.map(({ id }) => id);
    const open = opened.some((id) => ids.includes(id));
    const toggle = (): void => {
      onExpand();
      setOpened(open ? opened.filter((id) => !ids.includes(id)) : [...opened, ...ids.slice(-1)]);
    };
    return [
      <button
        key={`group ${ids[0]}`}
        type="button"
        className="quiet-line centred"
        aria-expanded={open}
        onClick={toggle}
      >
        <ChevronRight />
        <CollapsedLabel collapsed={entry.collapsed} />
      </button>,
      ...(open ? entry.collapsed.map(show) : []),
    ];
  });
}

function lastScreenful(entries: Entry[]): Entry[] {
  let lines = 0;
  const first = entries.findLastIndex((entry) => {
    lines += 'message' in entry ? entry.message.text.split(/\n+/).length + 2 : 1;
    return lines >= SCREENFUL_LINES;
  });
  return entries.slice(Math.max(0, first));
}

function CollapsedLabel({ collapsed }: { collapsed: ListedMessage[] }) {
  const text = useConversationText();
  const rounds = collapsed.filter(({ source }) => source === 'auto');
  if (rounds.length === 0) return text.keepAlives(collapsed.filter(isAutomatic).length);
  const [first, last] = [rounds[0]?.round, rounds.at(-1)?.round];
  return text.rounds(rounds.length) + (first && last && last > first ? text.roundRange(first, last) : '');
}
