import { randomBytes } from 'node:crypto';
import type { TriggerView } from '../../core/api/triggers.ts';
import { ApiError, fieldError, messageOf, wordError } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import { LIMITS } from '../../core/limits.ts';
import type { EventRecord, Outcome } from '../../core/triggers/event.ts';
import {
  requireTrigger,
  type Trigger,
  type TriggerFields,
  takesWebhooks,
} from '../../core/triggers/trigger.ts';
import { TRIGGER_WORDS } from '../../core/wording/triggers.ts';
import type { Hub } from '../hub.ts';
import { changePublisher } from '../lib/change-publisher.ts';
import type { Runs } from '../runs/runs.ts';
import { SecretFiles } from '../secrets.ts';
import type { Table } from '../store/table.ts';
import type { Target, TriggerContext } from './context.ts';
import { missingSecret, requireSecrets, splitSecrets, withTokenNoted } from './credentials.ts';
import { type Dispatcher, openDispatcher } from './dispatcher.ts';
import { openHistory } from './history.ts';
import { type Address, webhookListener } from './listener.ts';
import { openSeenEvents } from './seen-events.ts';
import { type Delivery, kindOf, type Secrets } from './sources/source.ts';
import { runTarget, sessionTarget } from './targets.ts';
import { sourceWatchers } from './watchers.ts';

const SESSION_ENDED: Localized = {
  en: 'Its chat has ended, so its events are refused.',
  zh: '它的对话已结束，事件都会被拒绝。',
};

type Tables = { triggers: Table<Trigger>; listener: Table<Address> };
type TriggerChange = Partial<TriggerFields> & { paused?: boolean };

const isSameSource = (a: Trigger, b: Trigger): boolean =>
  JSON.stringify(a.source) === JSON.stringify(b.source);

/** Wires sources to their targets, goes on with what the last hub left, and gives what can be done to a trigger. */
export async function openTriggers<Shepherds extends { target: Target }>(
  hub: Hub,
  tables: Tables,
  runs: Runs,
  openShepherds: (shared: TriggerContext, dispatcher: Dispatcher) => Promise<Shepherds>,
) {
  const { triggers } = tables;
  const secrets = new SecretFiles<Secrets>(hub.home, 'triggers');
  const announce = changePublisher(hub, 'triggers');
  const history = openHistory({ hub, triggers, announce });
  const shared = {
    hub,
    runs,
    triggers,
    secrets,
    history,
    seen: await openSeenEvents(hub),
    targetOf,
    announce,
  };
  const dispatcher = await openDispatcher(shared);
  const shepherds = await openShepherds(shared, dispatcher);
  const targets = { session: sessionTarget(shared), run: runTarget(shared), shepherd: shepherds.target };
  const listener = webhookListener(hub, tables.listener, receive);
  const watchers = sourceWatchers(shared, dispatcher);

  function targetOf({ target }: Trigger): Target {
    return targets[target.shepherd ? 'shepherd' : target.run ? 'run' : 'session'];
  }

  function list(): Promise<TriggerView[]> {
    return Promise.all([...triggers.values()].map(({ id }) => view(id)));
  }

  async function view(id: string): Promise<TriggerView> {
    const trigger = requireTrigger(triggers, id);
    const token = targetOf(trigger).session?.(trigger);
    const origin = listener.view().url ?? hub.url;
    const url = takesWebhooks(trigger.source) ? `${origin}/api/triggers/${id}/events` : undefined;
    const { language } = hub.settings;
    const missing = await secrets
      .read(id)
      .then((kept) => missingSecret(trigger, kept)?.[language], messageOf);
    const isOrphan = token && (hub.sessions.registry.get(token)?.dialogueState ?? 'ENDED') === 'ENDED';
    const status = watchers.statusOf(id);
    const problem = missing ?? (isOrphan ? SESSION_ENDED[language] : status?.problem);
    return { ...trigger, ...status, problem, url, token };
  }

  async function add(fields: TriggerFields): Promise<{ id: string; secret?: string }> {
    const id = `tr_${randomBytes(6).toString('hex')}`;
    const now = hub.clock.now();
    const { source, given } = splitSecrets(fields.source);
    const made = takesWebhooks(source) && !given.secret ? randomBytes(24).toString('hex') : undefined;
    const all = { ...given, secret: given.secret ?? made };
    const trigger = withTokenNoted({ ...fields, source, id, createdAt: now, since: now, paused: false }, all);
    await check(trigger, all);
    if (all.secret || all.token) await secrets.write(id, all);
    // Counted only now, since others may have been added meanwhile.
    if (triggers.size >= LIMITS.triggers) {
      await secrets.remove(id);
      throw new ApiError(429, 'too_many_triggers', {
        en: `The hub is at its limit of ${LIMITS.triggers} triggers.`,
        zh: `触发器已达 ${LIMITS.triggers} 个的上限。`,
      });
    }
    targetOf(trigger).attach?.(trigger);
    triggers.set(id, trigger);
    await restartWhenSaved(id);
    return { id, secret: made };
  }

  async function edit(id: string, change: TriggerChange): Promise<void> {
    const wanted = changed(id, change);
    const { given } = splitSecrets(change.source ?? wanted.source);
    const kept = await secrets.read(id);
    const all = { secret: given.secret ?? kept.secret, token: given.token ?? kept.token };
    if (change.paused === false) requireSecrets(wanted, all);
    const isRewired = change.source || change.target;
    if (isRewired) await check(wanted, all, requireTrigger(triggers, id));
    if (given.secret || given.token) await secrets.write(requireTrigger(triggers, id).id, all);
    // Afresh, since a check can take minutes, in which the trigger may fire, be paused or be removed.
    const trigger = withTokenNoted(changed(id, change), all);
    if (isRewired) targetOf(trigger).attach?.(trigger);
    triggers.set(id, trigger);
    await restartWhenSaved(id);
  }

  async function remove(id: string): Promise<void> {
    const trigger = requireTrigger(triggers, id);
    triggers.delete(id);
    dispatcher.withdrawAll(id);
    targetOf(trigger).detach?.(trigger);
    await restartWhenSaved(id);
    await secrets.remove(id);
  }

  async function test(id: string, given?: string): Promise<EventRecord> {
    const text = given || TRIGGER_WORDS[hub.settings.language].testEvent;
    const event = { isUnique: true, kind: 'test', summary: text, text };
    return (await dispatcher.dispatch(id, event, { isTest: true })).record;
  }

  async function receive(id: string, delivery: Delivery): Promise<{ outcome: Outcome }> {
    const trigger = requireTrigger(triggers, id);
    const { receive: readEvent } = await kindOf(trigger.source);
    if (!readEvent || !takesWebhooks(trigger.source)) {
      throw new ApiError(404, 'trigger_unknown', {
        en: 'This trigger takes no webhooks.',
        zh: '这个触发器不接收 Webhook。',
      });
    }
    const context = await watchers.contextOf(trigger, new AbortController().signal);
    const event = await (async () => readEvent(delivery, context))().catch((error: unknown) => {
      // Shown but not stored, since anyone who can reach the port could otherwise fill the disk.
      context.setStatus({ problem: wordError(error, hub.settings.language) });
      throw error;
    });
    context.setStatus({});
    const { record, rejection } = await dispatcher.dispatch(id, event);
    if (rejection) throw rejection;
    return { outcome: record.outcome };
  }

  /** The trigger as it stands now, with `change` made and no secret in it. */
  function changed(id: string, change: TriggerChange): Trigger {
    const before = requireTrigger(triggers, id);
    const after = { ...before, ...change, source: splitSecrets(change.source ?? before.source).source };
    if (after.source.type !== before.source.type || targetOf(after) !== targetOf(before)) {
      throw new ApiError(409, 'other_kind', {
        en: 'A trigger keeps its kind of source and target. Add a new one.',
        zh: '触发器的来源和目标类型不能更改，请新建一个。',
      });
    }
    const isNewSource = !isSameSource(after, before);
    if (isNewSource || (before.paused && !after.paused)) after.since = hub.clock.now();
    if (isNewSource) after.firedAt = undefined;
    return after;
  }

  /** Refuses a trigger that could not work. */
  async function check(trigger: Trigger, given: Secrets, before?: Trigger): Promise<void> {
    const { source } = trigger;
    if (takesWebhooks(source) && !given.secret)
      throw fieldError('source.secret', { en: 'is required', zh: '必须提供' });
    // A timer whose one time has passed can still be edited.
    const isSameTimer = source.type === 'timer' && before && isSameSource(trigger, before);
    if (!isSameTimer) (await kindOf(source)).check?.(source, given);
    await targetOf(trigger).check(trigger, given);
  }

  async function restartWhenSaved(id: string): Promise<void> {
    await hub.store.saved();
    await dispatcher.releaseHeld();
    await watchers.restart(id);
    announce();
  }

  hub.settings.changed.subscribe(() => void dispatcher.releaseHeld());
  await dispatcher.releaseHeld();
  for (const { id } of triggers.values()) void watchers.restart(id);
  await listener.start();
  return { list, view, add, edit, remove, test, receive, history, listener, shepherds, announce };
}
