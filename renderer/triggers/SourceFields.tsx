import { useState } from 'react';
import type { InputOf } from '../../core/api/route.ts';
import type { addTrigger } from '../../core/api/triggers.ts';
import { formatDuration, parseDuration } from '../../core/triggers/duration.ts';
import {
  describeSource,
  readPullRequest,
  type Source,
  type SourceOf,
  takesWebhooks,
} from '../../core/triggers/trigger.ts';
import type { FormValues } from '../kit/Dialog.tsx';
import { Choice, Field, optionsOf } from '../kit/inputs.tsx';
import { useFormText } from './strings.ts';

export type SourceInput = InputOf<typeof addTrigger>['source'];
type Props<Type> = { source?: SourceOf<Type> };

const PRESETS = {
  gitlab: 'GitLab',
  bitbucket: 'Bitbucket',
  linear: 'Linear',
  sentry: 'Sentry',
  pagerduty: 'PagerDuty',
};

function localTime(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function TimerFields({ source }: Props<'timer'>) {
  const text = useFormText();
  const initial = source?.cron ? 'cron' : source?.everyMs ? 'everyMs' : 'at';
  const [kind, setKind] = useState<string>(initial);
  const zone = source?.cron ? source.timeZone : Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <>
      <Choice
        name="timer"
        label={text.when}
        options={optionsOf(text.timers)}
        initial={initial}
        onChange={setKind}
      />
      {kind === 'at' && (
        <Field
          name="at"
          label={text.at}
          type="datetime-local"
          required
          defaultValue={localTime(source?.at ?? Date.now() + 3_600_000)}
        />
      )}
      {kind === 'everyMs' && (
        <Field
          name="every"
          label={text.every}
          hint={text.durationHint}
          required
          defaultValue={formatDuration(source?.everyMs ?? 3_600_000)}
        />
      )}
      {kind === 'cron' && (
        <Field name="cron" label={text.cron} required defaultValue={source?.cron ?? '0 9 * * 1-5'} />
      )}
      {kind === 'cron' && <Field name="timeZone" label={text.timeZone} defaultValue={zone} />}
    </>
  );
}

/** The hub makes a secret up only for a new trigger, so one that starts to take webhooks must be given one. */
function SecretField({ source }: { source?: Source }) {
  const text = useFormText();
  const isKept = source && takesWebhooks(source);
  return (
    <Field
      name="secret"
      type="password"
      label={text.secret}
      required={source && !isKept}
      hint={source ? isKept && text.keptHint : text.secretHint}
    />
  );
}

export function WebhookFields({ source }: Props<'webhook'>) {
  const text = useFormText();
  return (
    <>
      <Choice
        name="preset"
        label={text.sender}
        options={optionsOf({ '': text.plain, ...PRESETS })}
        initial={source?.preset ?? ''}
      />
      <SecretField source={source} />
    </>
  );
}

export function GitHubFields({ source, pr, onePr }: Props<'github'> & { pr?: string; onePr?: boolean }) {
  const text = useFormText();
  const [via, setVia] = useState<string>(source?.via ?? 'poll');
  return (
    <>
      <Field
        name="repo"
        label={onePr ? text.pr : text.repo}
        placeholder="owner/repo#12"
        required
        spellCheck={false}
        defaultValue={source ? describeSource(source) : pr}
      />
      <Choice name="via" label={text.via} options={optionsOf(text.vias)} initial={via} onChange={setVia} />
      {via === 'webhook' && <SecretField source={source} />}
      <Field
        name="token"
        type="password"
        label={text.githubToken}
        hint={source ? text.keptHint : text.githubTokenHint}
      />
    </>
  );
}

export function SlackFields({ source }: Props<'slack'>) {
  const text = useFormText();
  return (
    <>
      <Field
        name="channel"
        label={text.channel}
        placeholder="C0123ABCD"
        required
        defaultValue={source?.channel}
      />
      <Field name="thread" label={text.thread} defaultValue={source?.thread} />
      <Field
        name="token"
        type="password"
        label={text.slackToken}
        placeholder="xapp-"
        required={!source}
        hint={source && text.keptHint}
      />
    </>
  );
}

/** What the form does not show is kept from `before`. The hub checks the values. */
export function readSource(type: Source['type'], values: FormValues, before?: Source): SourceInput {
  const [secret, token, at] = ['secret', 'token', 'at'].map((name) => values.text(name));
  const read = {
    timer: () => ({
      // The box has no seconds, and a time that merely lost them must not count as a new one.
      at:
        before?.type === 'timer' && before.at && localTime(before.at) === at
          ? before.at
          : at && Date.parse(at),
      everyMs: readDurationMs(values, 'every'),
      cron: values.text('cron'),
      timeZone: values.text('timeZone'),
    }),
    webhook: () => ({ preset: values.text('preset'), secret }),
    github() {
      const place = readPullRequest(values.text('repo') ?? '');
      if (!place) throw new Error(useFormText.now().badRepo);
      return { ...place, via: values.text('via'), secret, token };
    },
    slack: () => ({ channel: values.text('channel'), thread: values.text('thread'), token }),
  };
  return { ...before, ...read[type](), type } as SourceInput;
}

export function readDurationMs(values: FormValues, name: string): number | undefined {
  const given = values.text(name);
  const ms = given === undefined ? undefined : parseDuration(given);
  if (given && ms === undefined) throw new Error(useFormText.now().badDuration(given));
  return ms;
}
