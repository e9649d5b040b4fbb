import { Merge } from 'lucide-react';
import { joinSessions, keepSessionApart, listLookalikes } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { openSession } from '../app/navigation.ts';
import { Button } from '../kit/Button.tsx';
import { Callout, Row } from '../kit/display.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { defineText } from '../kit/text.ts';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { useHub } from '../live/store.ts';

const useText = defineText({
  en: {
    title: 'Is this an earlier chat?',
    body: 'Its agent may have lost its token. Joining gives it back the earlier chat’s queue, pause, budget, goal and history.',
    held: 'Nothing automatic goes out until you choose.',
    started: (time: string) => `Started ${time}`,
    queued: (count: number) => `${count} queued`,
    paused: 'Paused',
    join: 'Join the two',
    keepApart: 'Keep it apart',
  },
  zh: {
    title: '这是早先的那个对话吗？',
    body: '它的 Agent 可能丢了 token。合并后，它会接回早先对话的队列、暂停、预算、目标和历史。',
    held: '在你选择之前，不会发出自动消息。',
    started: (time) => `开始于 ${time}`,
    queued: (count) => `排队 ${count}`,
    paused: '已暂停',
    join: '合并两者',
    keepApart: '保持分开',
  },
});

/** For a session that looks like an earlier one. `isHeld` while it waits for this choice. */
export function JoinOffer({ session: { token }, isHeld }: { session: SessionView; isHeld: boolean }) {
  const text = useText();
  const sessions = useHub((hub) => hub.sessions);
  const earlier = (useRoute(listLookalikes, { token }).data?.sessions ?? [])
    .flatMap((each) => sessions.get(each.token) ?? [])
    .filter(({ status }) => status !== 'ended');
  const join = async (into: string): Promise<void> => {
    if (await act(joinSessions, { token, into })) openSession(into);
  };
  if (earlier.length === 0 && !isHeld) return null;
  return (
    <Callout tone="amber" icon={Merge} title={text.title}>
      <p>
        {text.body} {isHeld && text.held}
      </p>
      {earlier.map(({ token: into, title, createdAt, queued, paused, summary }) => (
        <Row
          key={into}
          label={title}
          hint={dotted(
            text.started(formatTime(createdAt)),
            queued > 0 && text.queued(queued),
            paused && text.paused,
            summary,
          )}
        >
          <Button small variant="primary" onClick={() => join(into)}>
            {text.join}
          </Button>
        </Row>
      ))}
      <div className="cluster answers">
        <Button small onClick={() => act(keepSessionApart, { token })}>
          {text.keepApart}
        </Button>
      </div>
    </Callout>
  );
}
