import './goals.css';
import { CircleCheck, CircleHelp, Copy, OctagonPause } from 'lucide-react';
import { useState } from 'react';
import { acceptChanges } from '../../core/api/goals.ts';
import type { SessionView } from '../../core/api/views.ts';
import { CARD_WORDS, type Card, cardFacts, describeChange } from '../../core/goals/card.ts';
import { visibleCommand } from '../../core/text/visible.ts';
import { Button } from '../kit/Button.tsx';
import { copyText } from '../kit/Copy.tsx';
import { Dialog, FormDialog } from '../kit/Dialog.tsx';
import { Callout, Definitions, Fact, Pill, Section } from '../kit/display.tsx';
import { QueryView } from '../kit/loading.tsx';
import { useLanguage } from '../kit/text.ts';
import { call, isDevice } from '../live/api.ts';
import { CodeBlock } from '../markdown/CodeBlock.tsx';
import { useGoal } from './GoalSummary.tsx';
import { useGoalText } from './strings.ts';

const STYLES = {
  completed: { tone: 'green', icon: CircleCheck },
  unverified: { tone: 'grey', icon: CircleHelp },
  blocked: { tone: 'amber', icon: OctagonPause },
} as const;

/** The hand-back card. */
export function CardDialog({ session, onClose }: { session: SessionView; onClose(): void }) {
  const text = useGoalText();
  const reading = useGoal(session);
  const [accepting, setAccepting] = useState(false);
  const { card, markdown } = reading.data ?? {};
  if (accepting && card) return <AcceptDialog token={session.token} card={card} onClose={onClose} />;
  return (
    <Dialog wide title={card?.subject ?? session.title} onClose={onClose}>
      <QueryView from={reading}>{() => card && <CardBody card={card} />}</QueryView>
      {markdown && (
        <div className="cluster">
          <Button small icon={Copy} onClick={() => copyText(markdown)}>
            {text.copyCard}
          </Button>
          {!isDevice && (card?.cause === 'tampered' || card?.cause === 'floor') && (
            <Button small onClick={() => setAccepting(true)}>
              {text.acceptChanges}
            </Button>
          )}
        </div>
      )}
    </Dialog>
  );
}

function AcceptDialog({ token, card, onClose }: { token: string; card: Card; onClose(): void }) {
  const text = useGoalText();
  const language = useLanguage();
  const breaches = card.changes.filter(({ breach }) => breach);
  const save = (): Promise<void> => call(acceptChanges, { token }).then(onClose);
  return (
    <FormDialog
      title={text.acceptTitle}
      label={text.accept}
      busyLabel={text.starting}
      save={save}
      onClose={onClose}
    >
      {breaches.length === 0 && <p className="wrap">{card.reason}</p>}
      {breaches.map((change) => (
        <Fact key={change.path} label={change.path}>
          {describeChange(change, language)}
        </Fact>
      ))}
      <small>{text.acceptHint}</small>
    </FormDialog>
  );
}

function CardBody({ card }: { card: Card }) {
  const language = useLanguage();
  const words = CARD_WORDS[language];
  return (
    <>
      <Callout {...STYLES[card.outcome]} title={words.outcome[card.outcome]}>
        <p className="wrap">{card.reason}</p>
      </Callout>
      <Definitions className="figures" rows={cardFacts(card, language)} />
      {card.files > 0 && (
        <Section title={words.changes(card.files)}>
          {card.changes.map((change) => (
            <Fact key={change.path} label={change.path}>
              <span className={change.breach && 'tone-text'} data-tone="red">
                {describeChange(change, language)}
              </span>
            </Fact>
          ))}
          {card.diff && <CodeBlock code={card.diff} language="diff" />}
        </Section>
      )}
      {card.runs.map(({ command, outcome, output }) => (
        <details key={command} className="collapsible" open={outcome !== 'passed'}>
          <summary>
            <code className="truncate">{visibleCommand(command)}</code>
            <Pill tone={outcome === 'passed' ? 'green' : 'red'}>{words.run[outcome]}</Pill>
          </summary>
          {output && <CodeBlock code={output} />}
        </details>
      ))}
    </>
  );
}
