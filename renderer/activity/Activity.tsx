import './activity.css';
import { Check, Ellipsis, X } from 'lucide-react';
import { useState } from 'react';
import { listActivity, type ToolEntry } from '../../core/api/activity.ts';
import { showRun } from '../../core/api/runs.ts';
import type { SessionView } from '../../core/api/views.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { Section } from '../kit/display.tsx';
import { formatSpan, formatTime, useNow } from '../kit/format.ts';
import { useRoute } from '../live/queries.ts';
import { useActivityText } from './strings.ts';

type Tool = NonNullable<SessionView['tool']>;

const ICONS = { running: Ellipsis, ok: Check, failed: X };
const OVERVIEW_CALLS = 30;

/** "Bash: npm test, 2 min". A long input gives way to the time. */
export function CurrentTool({ tool: { name, summary, since } }: { tool: Tool }) {
  return (
    <span className="current-tool">
      <span className="truncate">{summary ? `${name}: ${summary}` : name}</span>
      <span>
        , <Elapsed since={since} />
      </span>
    </span>
  );
}

/** The current tool, with the timeline behind it. That stays open when the tool ends. */
export function ToolButton({ session: { token, tool } }: { session: SessionView }) {
  const text = useActivityText();
  const [isOpen, setOpen] = useState(false);
  const calls = useCalls(isOpen ? token : undefined);
  return (
    <>
      {tool && (
        <button type="button" className="tool-button" title={text.showActivity} onClick={() => setOpen(true)}>
          <CurrentTool tool={tool} />
        </button>
      )}
      {isOpen && (
        <Dialog wide title={text.activity} onClose={() => setOpen(false)}>
          <Timeline calls={calls} />
        </Dialog>
      )}
    </>
  );
}

export function ActivitySection({ session: { token } }: { session: SessionView }) {
  const text = useActivityText();
  // A run's own section has its tools, among what it says.
  const isChat = useRoute(showRun, { token }, { topic: 'runs' }).data?.run === null;
  const calls = useCalls(isChat ? token : undefined, OVERVIEW_CALLS);
  if (calls.length === 0) return null;
  return (
    <Section title={text.activity}>
      <Timeline calls={calls} />
    </Section>
  );
}

function useCalls(token: string | undefined, limit?: number): ToolEntry[] {
  return useRoute(listActivity, token ? { token, limit } : null, { topic: 'activity' }).data?.activity ?? [];
}

function Timeline({ calls }: { calls: ToolEntry[] }) {
  const text = useActivityText();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div className="tool-calls" tabIndex={0}>
      <ol>
        {calls.map(({ seq, at, tool, summary, state, endedAt }) => {
          const Icon = ICONS[state];
          return (
            <li key={seq} data-state={state}>
              <Icon size={13} role="img" aria-hidden={false} aria-label={text.states[state]} />
              <time>{formatTime(at)}</time>
              <span title={summary}>
                <b>{tool}</b> {summary}
              </span>
              <small>
                {state === 'running' ? <Elapsed since={at} /> : endedAt && formatSpan(endedAt - at)}
              </small>
            </li>
          );
        })}
      </ol>
    </div>
  );
}

function Elapsed({ since }: { since: number }) {
  return formatSpan(useNow(1000) - since);
}
