import { Circle, CircleCheck } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { ClientSetup } from '../../core/api/setup.ts';
import { START_PROMPT } from '../../core/wording/prompts.ts';
import { openSession, useNavigation } from '../app/navigation.ts';
import { Button } from '../kit/Button.tsx';
import { CopyLine } from '../kit/Copy.tsx';
import { Card } from '../kit/display.tsx';
import { useLanguage } from '../kit/text.ts';
import { allSessions, useHub } from '../live/store.ts';
import { NotificationsRow } from '../settings/NotificationsRow.tsx';
import { useConnectText } from './strings.ts';

interface ChecklistProps {
  installed: ClientSetup[];
  hasProject: boolean;
}

/** Ticks only what the hub has seen happen, in a client that is connected. */
export function ChecklistCard({ installed, hasProject }: ChecklistProps) {
  const { checklist: text } = useConnectText();
  const language = useLanguage();
  // A client's CLI shares its setup, under an id such as `cursor-cli`.
  const joined = allSessions(useHub()).filter(({ client }) =>
    installed.some(({ id }) => client?.startsWith(id)),
  );
  const waited = joined.findLast(
    ({ dialogueState, summary }) => dialogueState === 'WAITING' || summary !== null,
  );
  const list = useRef<HTMLOListElement>(null);
  const linkedTo = useNavigation(({ card }) => card === 'checklist');
  useEffect(() => {
    if (!linkedTo) return;
    list.current?.closest('.card')?.scrollIntoView({ block: 'center' });
    useNavigation.setState({ card: undefined });
  }, [linkedTo]);
  return (
    <Card title={text.title} lead={text.lead}>
      <ol ref={list} className="checklist">
        <Item done={installed.length > 0} title={text.install} />
        <Item done={joined.length > 0} title={text.restart} />
        <Item done={joined.length > 0} title={hasProject ? text.startInProject : text.start}>
          <CopyLine value={START_PROMPT[language]} />
        </Item>
        <Item done={!!waited} title={text.allow} />
        <Item done={!!waited} title={waited ? text.waited(waited.title) : text.wait} />
      </ol>
      <NotificationsRow />
      <div className="row">
        <small className="row-text">{text.autoRun}</small>
        {waited && (
          <Button variant="primary" onClick={() => openSession(waited.token)}>
            {text.open}
          </Button>
        )}
      </div>
    </Card>
  );
}

export function Item({ done, title, children }: { done: boolean; title: string; children?: ReactNode }) {
  const { checklist: text } = useConnectText();
  const Icon = done ? CircleCheck : Circle;
  return (
    <li data-tone={done ? 'green' : 'grey'}>
      <Icon className="tone-text" role="img" aria-hidden={false} aria-label={done ? text.done : text.toDo} />
      <div>
        {title}
        {!done && children}
      </div>
    </li>
  );
}
