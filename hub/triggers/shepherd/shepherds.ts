import { ApiError, fieldError } from '../../../core/errors.ts';
import type { RunTurn, TurnResult } from '../../../core/runs/turn.ts';
import { endSession } from '../../../core/session/person.ts';
import { blockForReview, queueEvent } from '../../../core/triggers/event.ts';
import { requireTrigger } from '../../../core/triggers/trigger.ts';
import { TRIGGER_WORDS } from '../../../core/wording/triggers.ts';
import { checkRun } from '../../runs/check.ts';
import type { Target, TriggerContext } from '../context.ts';
import type { Dispatcher } from '../dispatcher.ts';
import { openDrafts } from './drafts.ts';
import { commitSuffix, runFix, shepherdState } from './fix.ts';
import { apiOf, openBranch, pullRequestOf } from './remote.ts';

const FIRST_FETCH_LIMIT_MS = 120_000;
const GITHUB_TOKEN = /^(GH|GITHUB)_(ENTERPRISE_)?(TOKEN|PAT)$/i;
/** Bots also post previews and coverage, which are no work. */
const COMPLAINT = /lint|format|style|\berror|\bwarning|violation|\bfail/i;

/** A shepherd is a trigger on one pull request, with one run that lasts as long as it does. */
export async function openShepherds(shared: TriggerContext, dispatcher: Dispatcher) {
  const { hub, runs, triggers } = shared;
  const { registry } = hub.sessions;
  const drafts = await openDrafts(shared);
  const states = await hub.store.table('shepherds', shepherdState);
  const words = () => TRIGGER_WORDS[hub.settings.language].shepherd;

  function fix(turn: RunTurn): Promise<TurnResult> {
    const trigger = requireTrigger(triggers, runs.records.get(turn.token).triggerId ?? '');
    return runFix({ ...shared, dispatcher, states, drafts }, trigger, turn);
  }

  const target: Target = {
    async check(trigger, secrets) {
      const { name } = pullRequestOf(trigger);
      const spec = trigger.target.shepherd;
      if (!spec?.verify.length) {
        throw fieldError('verify', {
          en: 'is required, since a shepherd pushes only what passes',
          zh: '必须提供，因为看护只推送通过验收的改动',
        });
      }
      if (spec.env.some((each) => GITHUB_TOKEN.test(each))) {
        throw fieldError('env', {
          en: "a shepherd's agent is given no GitHub token",
          zh: '不能包含 GitHub 令牌，看护的 Agent 不会得到它',
        });
      }
      const twin = [...triggers.values()].find(
        (each) =>
          each.id !== trigger.id &&
          each.target.shepherd &&
          pullRequestOf(each).name.toLowerCase() === name.toLowerCase(),
      );
      if (twin)
        throw new ApiError(409, 'has_shepherd', {
          en: `${name} has a shepherd already: ${twin.id}.`,
          zh: `${name} 已经有看护：${twin.id}。`,
        });
      await checkRun(spec, hub.env);
      const api = await apiOf(hub, trigger, secrets);
      const branch = await openBranch(trigger, api, hub.env, AbortSignal.timeout(FIRST_FETCH_LIMIT_MS));
      if (!branch) throw new ApiError(409, 'closed', { en: `${name} is closed.`, zh: `${name} 已关闭。` });
      await branch.fetch();
    },

    attach(trigger) {
      const { id, name, target } = trigger;
      const spec = target.shepherd;
      if (!spec) return;
      const known = states.get(id)?.token;
      if (known) return runs.changeSpec(known, spec);
      const token = runs.newToken();
      runs.create({ token, title: name, spec, kind: 'shepherd', triggerId: id });
      states.set(id, { token, pushesInARow: 0, failedVerifications: 0 });
      runs.records.note(token, words().watching(pullRequestOf(trigger).name));
    },

    detach({ id }) {
      const token = states.get(id)?.token;
      if (token) registry.change(token, endSession);
      states.delete(id);
      drafts.discardAll(id);
    },

    screen({ id }, { kind, isBot, author = '', text }) {
      if (kind === 'check') return undefined;
      if (isBot)
        return kind === 'line-comment' || COMPLAINT.test(text) ? undefined : { outcome: 'irrelevant' };
      const token = states.get(id)?.token ?? '';
      registry.change(token, (tx) => blockForReview(tx, words().humanReview(author)));
      return { outcome: 'blocked', token };
    },

    instruction: (trigger) =>
      words().task(pullRequestOf(trigger).name, trigger.target.shepherd?.verify ?? []),
    session: ({ id }) => states.get(id)?.token,
    enqueue: (_, { about }, token, body) =>
      registry.change(token, (tx) => queueEvent(tx, body, commitSuffix(about?.version))),
  };
  return { target, drafts, fix };
}
