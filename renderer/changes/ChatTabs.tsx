import './points.css';
import { Tabs } from 'radix-ui';
import { lazy, type ReactNode } from 'react';
import { listPoints } from '../../core/api/changes.ts';
import type { SessionView } from '../../core/api/views.ts';
import { openChanges, openSession, useNavigation } from '../app/navigation.ts';
import { Boundary, QueryView } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { Points } from './points.tsx';
import { useChangesText } from './strings.ts';

const ChangesTab = lazy(() => import('./ChangesTab.tsx'));

/** `children` is the conversation. */
export function ChatTabs({ session, children }: { session: SessionView; children: ReactNode }) {
  const text = useChangesText();
  const { token, workspace } = session;
  const isOpen = useNavigation(({ changes }) => changes !== undefined);
  const about = { topic: 'changes', version: workspace };
  const view = useRoute(listPoints, workspace || isOpen ? { token } : null, about);
  const { points, seen } = view.data ?? {};
  const hasUnseen = !isOpen && !!points && points.length > 1 && points.at(-1)?.id !== seen;
  return (
    <Tabs.Root
      className="chat-tabs"
      value={isOpen ? 'changes' : 'chat'}
      onValueChange={(tab) => (tab === 'chat' ? openSession(token) : openChanges(token))}
    >
      <Tabs.List aria-label={session.title}>
        <Tabs.Trigger value="chat">{text.chat}</Tabs.Trigger>
        <Tabs.Trigger value="changes" data-unseen={hasUnseen} title={hasUnseen ? text.unseen : undefined}>
          {text.changes}
        </Tabs.Trigger>
      </Tabs.List>
      <Tabs.Content value="chat" tabIndex={-1}>
        <Points value={points}>{children}</Points>
      </Tabs.Content>
      <Tabs.Content value="changes" tabIndex={-1}>
        <Boundary>
          <QueryView from={view}>{(data) => <ChangesTab session={session} view={data} />}</QueryView>
        </Boundary>
      </Tabs.Content>
    </Tabs.Root>
  );
}
