import { Check, MessageCircleQuestion } from 'lucide-react';
import { useState } from 'react';
import type { SessionView } from '../../core/api/views.ts';
import type { Attention } from '../../core/session/session.ts';
import { send, useUnsent } from '../composer/outbox.ts';
import { useUnseen } from '../conversation/unseen.ts';
import { Button } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { withoutMarks } from '../markdown/without-marks.ts';
import { useControlsText } from './strings.ts';

export function Question({ session, attention }: { session: SessionView; attention: Attention }) {
  const { token, queued, answerQueued } = session;
  const text = useControlsText();
  const options = [...new Set(attention.options)];
  const [chosen, setChosen] = useState<string[]>([]);
  const { show } = useUnseen();
  // While one answer is on its way, a second would only be withdrawn.
  const answered = useUnsent(token).length > 0 || answerQueued;
  const answer = (picked: string[]): void => {
    setChosen(picked);
    send({ token, question: attention.id, text: picked.join('\n'), images: [] });
  };
  const pick = (option: string): void =>
    attention.multiple
      ? setChosen(options.filter((each) => chosen.includes(each) !== (each === option)))
      : answer([option]);

  // Under other words, Yes would seem to answer those.
  if (show) {
    const action = (
      <Button small variant="primary" onClick={show}>
        {text.showQuestion}
      </Button>
    );
    return <Callout tone="amber" icon={MessageCircleQuestion} title={text.question} actions={action} />;
  }
  return (
    <Callout tone="amber" icon={MessageCircleQuestion} title={text.question}>
      <span>{options.length ? text.pickOrType : text.typeAnswer}</span>
      {/* Queued messages stand between the question and its options, and may push it out of view. */}
      {queued > 0 && <p className="reason">{withoutMarks(attention.reason)}</p>}
      {options.length > 0 && (
        <div className="cluster answers">
          {options.map((option) => (
            <Button
              key={option}
              icon={chosen.includes(option) ? Check : undefined}
              aria-pressed={attention.multiple ? chosen.includes(option) : undefined}
              disabled={answered}
              onClick={() => pick(option)}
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
