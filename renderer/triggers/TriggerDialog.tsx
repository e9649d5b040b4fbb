import { useState } from 'react';
import { addTrigger, editTrigger, type TriggerView } from '../../core/api/triggers.ts';
import type { RunSpecInput } from '../../core/runs/run.ts';
import { describeSource, type Match, type Source } from '../../core/triggers/trigger.ts';
import { CopyLine } from '../kit/Copy.tsx';
import { Dialog, FormDialog, type FormValues } from '../kit/Dialog.tsx';
import { dotted } from '../kit/format.ts';
import { Choice, Collapsible, Field, Lines, optionsOf, Segmented } from '../kit/inputs.tsx';
import { useKitText } from '../kit/strings.ts';
import { call } from '../live/api.ts';
import { allSessions } from '../live/store.ts';
import { RunFields, readRun } from '../runs/RunFields.tsx';
import { GitHubFields, readSource, SlackFields, TimerFields, WebhookFields } from './SourceFields.tsx';
import { useFormText, useTriggersText } from './strings.ts';

export interface TriggerDraft {
  /** The trigger to edit. */
  trigger?: TriggerView;
  /** Makes a new one a shepherd, with what is known of it. */
  shepherd?: { pr?: string; spec?: Partial<RunSpecInput> };
}

export default function TriggerDialog({ trigger, shepherd, onClose }: TriggerDraft & { onClose(): void }) {
  const [text, form] = [useTriggersText(), useFormText()];
  const isShepherd = !!shepherd || !!trigger?.target.shepherd;
  const source = trigger?.source;
  const spec = trigger?.target.run ?? trigger?.target.shepherd ?? shepherd?.spec;
  const [type, setType] = useState<Source['type']>(source?.type ?? (isShepherd ? 'github' : 'timer'));
  const [sessions] = useState(() => allSessions().filter(({ status }) => status !== 'ended'));
  const current = trigger?.target.token;
  const [session, setSession] = useState(spec || isShepherd ? '' : (current ?? sessions.at(-1)?.token ?? ''));
  const [ready, setReady] = useState<{ url: string; secret?: string }>();
  const targets = [
    // Without it the list would show another chat as the chosen one, and choosing that would change nothing.
    ...(current && !sessions.some(({ token }) => token === current)
      ? [{ value: current, label: form.goneChat }]
      : []),
    ...sessions.map(({ token, title, planLabel }) => ({ value: token, label: dotted(title, planLabel) })),
    ...(trigger ? [] : [{ value: '', label: form.aNewRun }]),
  ];

  async function save(values: FormValues): Promise<void> {
    const fields = {
      name: values.text('name') ?? ownName(trigger) ?? values.text('repo') ?? '',
      source: readSource(type, values, source),
      target: session
        ? { token: session }
        : { [isShepherd ? 'shepherd' : 'run']: await readRun(values, spec) },
      prompt: values.text('prompt') ?? '',
      match: readMatch(values),
    };
    if (trigger) return call(editTrigger, { id: trigger.id, ...fields }).then(onClose);
    const { trigger: added, secret } = await call(addTrigger, fields);
    if (added.url) setReady({ url: added.url, secret });
    else onClose();
  }

  if (ready) return <Ready {...ready} onClose={onClose} />;
  const title = trigger?.name ?? (isShepherd ? text.addShepherd : text.add);
  return (
    <FormDialog title={title} save={save} onClose={onClose}>
      {isShepherd ? (
        <p className="muted">{text.shepherdLead}</p>
      ) : (
        <Field name="name" label={form.name} required maxLength={200} defaultValue={trigger?.name} />
      )}
      {!trigger && !isShepherd && (
        <Segmented<typeof type>
          label={form.source}
          value={type}
          options={optionsOf(text.sources)}
          onChange={setType}
        />
      )}
      {type === 'timer' && <TimerFields source={source?.type === type ? source : undefined} />}
      {type === 'webhook' && <WebhookFields source={source?.type === type ? source : undefined} />}
      {type === 'github' && (
        <GitHubFields
          source={source?.type === type ? source : undefined}
          pr={shepherd?.pr}
          onePr={isShepherd}
        />
      )}
      {type === 'slack' && <SlackFields source={source?.type === type ? source : undefined} />}
      {!spec && !isShepherd && (
        <Choice name="target" label={form.target} options={targets} initial={session} onChange={setSession} />
      )}
      {!session && <RunFields spec={spec} mustVerify={isShepherd} />}
      <Lines name="prompt" label={form.prompt} defaultValue={trigger?.prompt} required={type === 'timer'} />
      {type !== 'timer' && <Filters match={trigger?.match} />}
    </FormDialog>
  );
}

/** A shepherd that is named after its pull request follows it to another. */
function ownName(trigger: TriggerView | undefined): string | undefined {
  return trigger && trigger.name !== describeSource(trigger.source) ? trigger.name : undefined;
}

function Filters({ match }: { match?: Match }) {
  const text = useFormText();
  const { commas } = useKitText();
  return (
    <Collapsible title={text.filters}>
      {(['keywords', 'authors', 'ignoreAuthors'] as const).map((name) => (
        <Field
          key={name}
          name={name}
          label={text[name]}
          hint={commas}
          defaultValue={match?.[name]?.join(', ')}
        />
      ))}
      <Field name="pattern" label={text.pattern} defaultValue={match?.pattern} spellCheck={false} />
    </Collapsible>
  );
}

function readMatch(values: FormValues): Match {
  const [keywords, authors, ignoreAuthors] = ['keywords', 'authors', 'ignoreAuthors'].map((name) =>
    values.list(name),
  );
  return { keywords, authors, ignoreAuthors, pattern: values.text('pattern') };
}

function Ready({ url, secret, onClose }: { url: string; secret?: string; onClose(): void }) {
  const text = useTriggersText();
  return (
    <Dialog title={text.ready} onClose={onClose}>
      <p>{text.readyUrl}</p>
      <CopyLine value={url} />
      {secret && <p>{text.readySecret}</p>}
      {secret && <CopyLine value={secret} />}
    </Dialog>
  );
}
