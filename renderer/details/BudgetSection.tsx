import { Pencil } from 'lucide-react';
import { useState } from 'react';
import { setBudget } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { IconButton } from '../kit/Button.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Fact, Section } from '../kit/display.tsx';
import { formatCount, formatSpan, MINUTE_MS } from '../kit/format.ts';
import { Field } from '../kit/inputs.tsx';
import { useKitText } from '../kit/strings.ts';
import { act } from '../kit/toast.tsx';
import { useDetailsText } from './strings.ts';

export const BUDGET_FIELDS = ['maxRounds', 'maxMinutes', 'maxTokens'] as const;

export function BudgetSection({ session }: { session: SessionView }) {
  const text = useDetailsText();
  const [editing, setEditing] = useState(false);
  const { budget, spent, status } = session;
  const allowedMs = budget.maxMinutes * MINUTE_MS;
  const elapsed = spent.timeMs < MINUTE_MS ? '0' : formatSpan(spent.timeMs);
  const edit = status !== 'ended' && (
    <IconButton small icon={Pencil} label={text.editBudget} onClick={() => setEditing(true)} />
  );
  return (
    <Section title={text.budget} action={edit}>
      <Meter label={text.rounds} used={spent.rounds} limit={budget.maxRounds} />
      <Meter
        label={text.time}
        used={spent.timeMs}
        limit={allowedMs}
        reading={`${elapsed} / ${formatSpan(allowedMs)}`}
      />
      {spent.tokens === null ? (
        <Fact label={text.tokens}>{text.notReported}</Fact>
      ) : (
        <Meter label={text.tokens} used={spent.tokens} limit={budget.maxTokens} />
      )}
      {spent.costUsd !== undefined && <Fact label={text.cost}>{`$${spent.costUsd.toFixed(2)}`}</Fact>}
      {editing && <BudgetDialog session={session} onClose={() => setEditing(false)} />}
    </Section>
  );
}

type MeterProps = { label: string; used: number; limit: number; reading?: string };

function Meter({ label, used, limit, reading }: MeterProps) {
  return (
    <div className="meter" data-full={used >= limit * 0.9}>
      <Fact label={label}>{reading ?? `${formatCount(used)} / ${formatCount(limit)}`}</Fact>
      <progress aria-label={label} value={used} max={limit} />
    </div>
  );
}

function BudgetDialog({ session: { token, budget }, onClose }: { session: SessionView; onClose(): void }) {
  const text = useDetailsText();
  const run = async (form: FormData): Promise<void> => {
    const limits = Object.fromEntries(BUDGET_FIELDS.map((name) => [name, Number(form.get(name))]));
    if (await act(setBudget, { token, ...limits })) onClose();
  };
  return (
    <Dialog title={text.editBudget} onClose={onClose} submit={{ label: useKitText().save, run }}>
      <p className="muted">{text.budgetHint}</p>
      {BUDGET_FIELDS.map((name) => (
        <Field
          key={name}
          name={name}
          type="number"
          min={1}
          required
          label={text.limits[name]}
          defaultValue={budget[name]}
        />
      ))}
    </Dialog>
  );
}
