import './goals.css';
import { Square, SquareCheck, Target } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { cancelGoal, type GoalView, readAudit, setChecklist } from '../../core/api/goals.ts';
import type { SessionView } from '../../core/api/views.ts';
import { type Item, wordMissing } from '../../core/goals/checklist.ts';
import { visibleCommand } from '../../core/text/visible.ts';
import { Button } from '../kit/Button.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Definitions, Fact, Section } from '../kit/display.tsx';
import { dotted, folderName, formatTime } from '../kit/format.ts';
import { Field } from '../kit/inputs.tsx';
import { QueryView } from '../kit/loading.tsx';
import { act, useAct } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { CodeBlock } from '../markdown/CodeBlock.tsx';
import { GoalDialog } from './GoalDialog.tsx';
import { ChecklistProgress, StatePill, useChecklist, useGoal } from './GoalSummary.tsx';
import { CardButton } from './notices.tsx';
import { useGoalText } from './strings.ts';

export default function GoalTab({ session }: { session: SessionView }) {
  return (
    <>
      <QueryView from={useGoal(session)}>
        {({ goal, card }) => <GoalSection session={session} goal={goal} hasCard={card !== null} />}
      </QueryView>
      <ChecklistSection session={session} />
      <AuditSection session={session} />
    </>
  );
}

function GoalSection({ session, goal, hasCard }: { session: SessionView; goal: GoalView; hasCard: boolean }) {
  const text = useGoalText();
  const [editing, setEditing] = useState(false);
  const [givingUp, setGivingUp] = useState(false);
  const giveUp = useAct(cancelGoal, () => setGivingUp(false));
  const isActive = !['idle', 'completed', 'failed'].includes(goal.state);
  return (
    <Section title={text.goal} action={goal.text && <StatePill state={goal.state} />}>
      {goal.text ? <Terms goal={goal} /> : <small>{text.none}</small>}
      <div className="cluster">
        {hasCard && <CardButton session={session} />}
        {session.status !== 'ended' && (
          <Button
            small
            icon={goal.text ? undefined : Target}
            variant={goal.text ? 'plain' : 'primary'}
            onClick={() => setEditing(true)}
          >
            {isActive ? text.change : goal.text ? text.another : text.set}
          </Button>
        )}
        {isActive && (
          <Button small onClick={() => setGivingUp(true)}>
            {text.cancel}
          </Button>
        )}
      </div>
      {givingUp && (
        <Dialog
          title={text.cancelTitle}
          onClose={() => setGivingUp(false)}
          submit={{
            label: text.cancel,
            danger: true,
            disabled: giveUp.isPending,
            run: () => giveUp.mutate({ token: session.token }),
          }}
        >
          <p className="muted">{text.cancelBody}</p>
        </Dialog>
      )}
      {editing && (
        <GoalDialog session={session} draft={isActive ? goal : undefined} onClose={() => setEditing(false)} />
      )}
    </Section>
  );
}

function Terms({ goal }: { goal: GoalView }) {
  const text = useGoalText();
  const { verify = [], protect = [], allow = [], floors = [], unmatched = [], defaults } = goal;
  const tests = defaults?.tests === undefined ? [] : [{ name: text.tests, min: defaults.tests }];
  const codes = (values: string[]) =>
    values.length > 0 &&
    [...new Set(values)].map((value) => <code key={value}>{visibleCommand(value)}</code>);
  const kept = defaults ? [text.byDefault, ...defaults.reached, ...protect] : protect;
  const rows: [string, ReactNode][] = [
    [text.verify, codes(verify.map(({ command }) => command))],
    [text.protect, codes(kept) || text.nothing],
    [text.allow, codes(allow) || text.everywhere],
    [text.floors, codes([...tests, ...floors].map(({ name, min }) => `${name} ≥ ${min}`))],
  ];
  return (
    <>
      <p className="goal-text">{goal.text}</p>
      {goal.reason && <small className="wrap">{goal.reason}</small>}
      <Definitions className="terms" rows={rows} />
      {unmatched.length > 0 && (
        <small className="tone-text wrap" data-tone="amber">
          {text.unmatched(unmatched.join(', '))}
        </small>
      )}
      <Fact label={text.failures}>{`${goal.failures} / ${goal.maxRetries}`}</Fact>
      {goal.output && (
        <details className="collapsible">
          <summary>{text.lastOutput}</summary>
          <CodeBlock code={goal.output} />
        </details>
      )}
    </>
  );
}

const SHOWN_ROUNDS = 50;

function AuditSection({ session: { token, totalRounds, summary } }: { session: SessionView }) {
  const text = useGoalText();
  const { data } = useRoute(readAudit, { token }, { version: [totalRounds, summary] });
  if (!data) return null;
  return (
    <Section title={text.audit}>
      {data.rounds.length === 0 && <small>{text.noRounds}</small>}
      {data.rounds.slice(0, SHOWN_ROUNDS).map(({ round, at, sent, cause, origin, attempt, result }) => (
        <details key={sent.id} className="collapsible">
          <summary>{dotted(`#${round}`, text.sources[sent.source], formatTime(at))}</summary>
          <Definitions
            className="terms"
            rows={[
              [text.origin, origin?.text],
              [text.cause, cause?.text],
              [text.commit, attempt?.commit?.slice(0, 12)],
              [text.sent, sent.text],
              [text.result, result?.text],
            ]}
          />
        </details>
      ))}
    </Section>
  );
}

function ChecklistSection({ session }: { session: SessionView }) {
  const text = useGoalText();
  const { data } = useChecklist(session);
  const [choosing, setChoosing] = useState(false);
  if (!data || !session.workspace) return null;
  const { checklist, items, candidates, unclear, sharedWith } = data;
  const isLive = session.status !== 'ended';
  const follow = async (path: string | null): Promise<void> => {
    if (await act(setChecklist, { token: session.token, path })) setChoosing(false);
  };
  const warnings = [
    checklist?.unreadable &&
      [text.unreadable, checklist.fault && `(${checklist.fault})`].filter(Boolean).join(' '),
    checklist?.dropped && text.itemsGone(wordMissing(checklist)),
    sharedWith.length > 0 && text.shared(sharedWith.map((title) => `“${title}”`).join(', ')),
    unclear && text.unclear,
  ].filter((warning) => typeof warning === 'string');
  const offered =
    isLive && (!checklist || unclear) ? candidates.filter(({ path }) => path !== checklist?.path) : [];

  return (
    <Section title={text.checklist}>
      {checklist && <ChecklistProgress checklist={checklist} />}
      {items.length > 0 && <Items items={items} />}
      {warnings.map((warning) => (
        <small key={warning} className="tone-text wrap" data-tone="amber">
          {warning}
        </small>
      ))}
      {offered.map(({ path, followedBy }) => (
        <div key={path} className="spread candidate">
          <span className="truncate" title={path}>
            {folderName(path)}
          </span>
          <Button small onClick={() => follow(path)}>
            <span className="truncate">{followedBy === null ? text.follow : text.takeFrom(followedBy)}</span>
          </Button>
        </div>
      ))}
      {!checklist && offered.length === 0 && <small>{text.noChecklist}</small>}
      {isLive && (
        <div className="cluster">
          {checklist?.dropped && !checklist.finishedAt && (
            <Button small onClick={() => follow(checklist.path)}>
              {text.acceptList}
            </Button>
          )}
          <Button small onClick={() => setChoosing(true)}>
            {text.chooseFile}
          </Button>
          {(checklist || unclear) && (
            <Button small onClick={() => follow(null)}>
              {text.followNone}
            </Button>
          )}
        </div>
      )}
      {choosing && (
        <Dialog
          title={text.checklist}
          onClose={() => setChoosing(false)}
          submit={{ label: text.follow, run: (form) => follow(String(form.get('path'))) }}
        >
          <Field name="path" label={text.file} required placeholder="docs/TODO.md" spellCheck={false} />
        </Dialog>
      )}
    </Section>
  );
}

function Items({ items }: { items: Item[] }) {
  const text = useGoalText();
  return (
    <details className="collapsible">
      <summary>{text.items}</summary>
      <ul className="task-items">
        {items.map(({ text: words, done, depth }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: an item is its place in the file
          <li key={place} data-done={done} style={{ marginLeft: Math.min(depth, 8) * 6 }}>
            {done ? <SquareCheck role="img" aria-label={text.finished} /> : <Square />}
            <span className="wrap">{words}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}
