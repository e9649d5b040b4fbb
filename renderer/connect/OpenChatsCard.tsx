import { adoptChat, listOpenChats } from '../../core/api/hooks.ts';
import { openSession } from '../app/navigation.ts';
import { Button } from '../kit/Button.tsx';
import { Card, Row } from '../kit/display.tsx';
import { dotted, folderName, formatAgo, useNow } from '../kit/format.ts';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { useConnectText } from './strings.ts';

export function OpenChatsCard() {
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
