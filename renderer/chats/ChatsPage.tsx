import './chats.css';
import { MessagesSquare } from 'lucide-react';
import { useEffect, useState } from 'react';
import { START_PROMPT } from '../../core/wording/prompts.ts';
import { openPage, openSession, showList, useNavigation } from '../app/navigation.ts';
import { ChatTabs } from '../changes/ChatTabs.tsx';
import { Composer } from '../composer/Composer.tsx';
import { useImageDrop } from '../composer/images.ts';
import { ChatHeader } from '../controls/ChatHeader.tsx';
import { StatusBar } from '../controls/StatusBar.tsx';
import { Conversation } from '../conversation/Conversation.tsx';
import { Details } from '../details/Details.tsx';
import { Button } from '../kit/Button.tsx';
import { CopyLine } from '../kit/Copy.tsx';
import { Empty } from '../kit/display.tsx';
import { Boundary } from '../kit/loading.tsx';
import { useLanguage } from '../kit/text.ts';
import { isDevice } from '../live/api.ts';
import { useHub, useSession } from '../live/store.ts';
import { stored } from '../live/stored.ts';
import { NewTaskButton } from '../runs/NewTask.tsx';
import { TaskStatus } from '../runs/TaskStatus.tsx';
import { SessionList } from '../sessions/SessionList.tsx';
import { useChatsText } from './strings.ts';

/** Below this width the details cover the conversation. chats.css has the same figure. */
const roomForDetails = matchMedia('(width >= 1180px)');
const detailsHidden = stored<boolean>('details-hidden');
const detailsByDefault = (): boolean => !isDevice && roomForDetails.matches && !detailsHidden.read();

export function ChatsPage() {
  const { token, pane, changes } = useNavigation();
  const known = useHub((state) => !!token && state.sessions.has(token));
  const none = useHub((state) => state.sessions.size === 0);
  const [details, setDetails] = useState(detailsByDefault);
  useEffect(() => {
    const reset = (): void => setDetails(detailsByDefault());
    roomForDetails.addEventListener('change', reset);
    return () => roomForDetails.removeEventListener('change', reset);
  }, []);
  // A diff needs the width.
  const showsDetails = details && changes === undefined;
  const toggleDetails = (): void => {
    if (roomForDetails.matches) detailsHidden.write(showsDetails);
    setDetails(!showsDetails);
    if (token && changes !== undefined) openSession(token);
  };

  return (
    <div className="chats" data-pane={none ? 'chat' : pane}>
      <SessionList />
      {token && known ? (
        <>
          <Chat key={token} token={token} details={showsDetails} onToggleDetails={toggleDetails} />
          {showsDetails && <Details token={token} onClose={toggleDetails} />}
        </>
      ) : (
        <div className="chat glass">{none ? <NoChats /> : <NoneOpen />}</div>
      )}
    </div>
  );
}

function Chat({ token, ...header }: { token: string; details: boolean; onToggleDetails(): void }) {
  const text = useChatsText();
  const session = useSession(token);
  const { dragging, dropHandlers } = useImageDrop(token);
  if (!session) return null;
  return (
    <section className="chat glass" aria-label={session.title} {...dropHandlers}>
      <ChatHeader session={session} {...header} />
      <ChatTabs session={session}>
        <Boundary>
          <Conversation token={token} />
        </Boundary>
        <div className="chat-foot">
          {session.badge !== 'queued' && session.badge !== 'merging' && <StatusBar session={session} />}
          <TaskStatus session={session} />
          <Composer session={session} />
        </div>
      </ChatTabs>
      {dragging && <div className="drop-cover">{text.drop}</div>}
    </section>
  );
}

function NoChats() {
  const text = useChatsText();
  return (
    <Empty icon={MessagesSquare} title={text.noChats}>
      <p>{text.noChatsBody}</p>
      <CopyLine value={START_PROMPT[useLanguage()]} />
      {!isDevice && (
        <Button variant="primary" onClick={() => openPage('connect')}>
          {text.connect}
        </Button>
      )}
      {!isDevice && <NewTaskButton className="narrow-only" />}
    </Empty>
  );
}

function NoneOpen() {
  const text = useChatsText();
  return (
    <Empty icon={MessagesSquare} title={text.pick}>
      <Button className="narrow-only" onClick={showList}>
        {text.showList}
      </Button>
    </Empty>
  );
}
