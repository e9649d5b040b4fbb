import type { ComponentType } from 'react';
import { BrainCard } from '../../addons/brain/renderer/BrainCard.tsx';
import { adoptChat, listOpenChats } from '../../core/api/hooks.ts';
import { openSession } from '../app/navigation.ts';
import { Button } from '../kit/Button.tsx';
import { Card, Page, Row } from '../kit/display.tsx';
import { dotted, folderName, formatAgo, useNow } from '../kit/format.ts';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { CursorCheckCard } from './CursorCheckCard.tsx';
import { DoctorCard } from './DoctorCard.tsx';
import { DemoCard } from './demo.tsx';
import { GateCard } from './GateCard.tsx';
import { SetupCards } from './SetupCards.tsx';
import { useConnectText } from './strings.ts';
import './connect.css';
import { Boundary } from '../kit/loading.tsx';
import { LanguageChoice } from '../settings/LanguageChoice.tsx';

/** The Connect page, from the top. Each renders a `Card`, or nothing. */
const CONNECT_CARDS: Record<string, ComponentType> = {
  demo: DemoCard,
  setup: SetupCards,
  openChats: OpenChatsCard,
  gate: GateCard,
  cursorCheck: CursorCheckCard,
  doctor: DoctorCard,
  brain: BrainCard,
};

export default function ConnectPage() {
  const text = useConnectText();
  return (
    <Page title={text.title} lead={text.lead} action={<LanguageChoice />}>
      {Object.entries(CONNECT_CARDS).map(([id, View]) => (
        <Boundary key={id}>
          <View />
        </Boundary>
      ))}
    </Page>
  );
}

function OpenChatsCard() {
  const text = useConnectText();
  const now = useNow();
  const chats = useRoute(listOpenChats, {}, { topic: 'open-chats' }).data?.chats;
  const adopt = async (conversationId: string): Promise<void> => {
    const answer = await act(adoptChat, { conversationId });
    if (answer) openSession(answer.session.token);
  };
  if (!chats?.length) return null;
  return (
    <Card title={text.openChats} lead={text.openChatsLead}>
      {chats.map(({ conversationId, title, clientLabel, workspace, lastSeenAt }) => (
        <Row
          key={conversationId}
          label={title ?? text.untitled}
          hint={dotted(clientLabel, workspace && folderName(workspace), formatAgo(now - lastSeenAt))}
        >
          <Button small onClick={() => adopt(conversationId)}>
            {text.adopt}
          </Button>
        </Row>
      ))}
    </Card>
  );
}
