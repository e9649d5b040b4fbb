import { CircleCheck } from 'lucide-react';
import { openPage } from '../app/navigation.ts';
import { Button } from '../kit/Button.tsx';
import { Empty, Page } from '../kit/display.tsx';
import { useRequests } from './open-requests.tsx';
import RequestList from './RequestList.tsx';
import { useRequestText } from './strings.ts';

const KEYS = { move: 'J K', allow: 'A', always: '⇧A', deny: 'D', reason: 'R', pick: '1–9' };

export default function RequestsPage() {
  const text = useRequestText();
  const requests = useRequests();
  return (
    <Page title={text.requests} lead={text.lead}>
      <div className="cluster request-keys">
        {Object.entries(KEYS).map(([name, key]) => (
          <small key={name}>
            <kbd>{key}</kbd> {text.keys[name as keyof typeof KEYS]}
          </small>
        ))}
      </div>
      <RequestList requests={requests} namesChat takesFocus />
      {requests.length === 0 && (
        <Empty icon={CircleCheck} title={text.none}>
          <Button onClick={() => openPage('chats')}>{text.back}</Button>
        </Empty>
      )}
    </Page>
  );
}
