import { Check, MessageCircleQuestion } from 'lucide-react';
import { useState } from 'react';
import { listMessages } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { isFromPerson, isReply, type Message } from '../../core/session/message.ts';
import type { Attention } from '../../core/session/session.ts';
import { send, useUnsent } from '../composer/outbox.ts';
import { Button } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { useRoute } from '../live/queries.ts';
import { useControlsText } from './strings.ts';

export function Question({ session, attention }: { session: SessionView; attention: Attention }) {
  const { token, queued } = session;
  const text = useControlsText();
  const options = [...new Set(attention.options)];
  const [chosen, setChosen] = useState<string[]>([]);
  const isAnswerQueued = useIsAnswerQueued(token, queued, attention);
  // While one answer is on its way, a second would only be withdrawn.
  const answered = useUnsent(token).length > 0 || isAnswerQueued;
  const answer = (picked: string[]): void => {
    setChosen(picked);
    send({ token, question: attention.id, text: picked.join('\n'), images: [] });
  };
  const pick = (option: string): void =>
    attention.multiple
      ? setChosen(options.filter((each) => chosen.includes(each) !== (each === option)))
      : answer([option]);

  return (
    <Callout tone="amber" icon={MessageCircleQuestion} title={text.question}>
      <span>{options.length ? text.pickOrType : text.typeAnswer}</span>
      {options.length > 0 && (
        <div className="cluster answers">
          {options.map((option) => (
            <Button
              key={option}
              icon={chosen.includes(option) ? Check : undefined}
              aria-pressed={attention.multiple ? chosen.includes(option) : undefined}
              disabled={answered}
              // The second half of a double click could land on the next question.
              onClick={({ detail }) => (attention.multiple || detail < 2) && pick(option)}
            >
              {option}
            </Button>
          ))}
          {attention.multiple && (
            <Button variant="primary" disabled={answered || !chosen.length} onClick={() => answer(chosen)}>
              {text.sendChoices}
            </Button>
          )}
        </div>
      )}
    </Callout>
  );
}

/** A script's message, or one that was queued before the question, is no answer to it. Until the hub has said which, it may be. */
function useIsAnswerQueued(token: string, queued: number, { id, since }: Attention): boolean {
  const { data } = useRoute(listMessages, queued ? { token, limit: 1 } : null, { version: queued });
  const isAnswer = (message: Message): boolean =>
    isFromPerson(message) && message.at >= since && message.answerTo?.id === id;
  const others = data?.messages.filter((each) => each.state === 'queued' && isReply(each) && !isAnswer(each));
  return queued > (others?.length ?? 0);
}
