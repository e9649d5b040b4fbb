import { Square, SquareCheck } from 'lucide-react';
import { useState } from 'react';
import { setChecklist } from '../../core/api/goals.ts';
import type { SessionView } from '../../core/api/views.ts';
import { type Item, wordMissing } from '../../core/goals/checklist.ts';
import { Button } from '../kit/Button.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Section } from '../kit/display.tsx';
import { folderName } from '../kit/format.ts';
import { Field } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { ChecklistProgress, useChecklist } from './GoalSummary.tsx';
import { useGoalText } from './strings.ts';

export function ChecklistSection({ session }: { session: SessionView }) {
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
