import * as routes from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { ApiError, fieldError } from '../../core/errors.ts';
import { belongsElsewhere, syncTitle, trustedConversation } from '../../core/session/binding.ts';
import { isRepairable, LOOKALIKE } from '../../core/session/controls.ts';
import * as person from '../../core/session/person.ts';
import type { Session } from '../../core/session/session.ts';
import { isLive, isOccupied } from '../../core/session/state.ts';
import type { Rule } from '../../core/session/transaction.ts';
import { normalizeWorkspace } from '../../core/workspace.ts';
import { typedPath } from '../../host/home.ts';
import type { Capability, Hub, Started } from '../hub.ts';

const LONG_OFF_MS = 24 * 60 * 60_000;

export interface Controls {
  setAllPaused(paused: boolean): void;
}

/** What the person does to a session, other than write to it. */
export const controlsCapability: Capability<Controls> = { start };

function start(hub: Hub): Started<Controls> {
  const { api, clock } = hub;
  const { registry, waits, binding, view } = hub.sessions;
  const changed = (token: string, rule: Rule<void>): { session: SessionView } => {
    registry.change(token, rule);
    return { session: view(registry.require(token)) };
  };
  const chosen = (token: string | undefined, byDefault: (session: Session) => boolean): string[] =>
    (token
      ? [registry.require(token)]
      : registry.all().filter((each) => !each.archived && byDefault(each))
    ).map((session) => session.token);

  api.serve(routes.askContinue, ({ token, shortcut }, { hasKey }) => {
    const ask = hasKey ? person.askContinue : person.askRound;
    const { session } = changed(token, (tx) => ask(tx, shortcut));
    return { queued: session.continueAsked };
  });

  api.serve(routes.configure, ({ token, ...change }, { request, hasKey }) => {
    refuseTypos(change, request.body);
    return changed(token, (tx) => person.configure(tx, change, { byScript: !hasKey }));
  });

  api.serve(routes.setBudget, ({ token, ...change }, { request }) => {
    refuseTypos(change, request.body);
    return { budget: changed(token, (tx) => person.setBudget(tx, change)).session.budget };
  });

  api.serve(routes.linkStatus, ({ token }) => {
    const { pendingWait, connectionHeld, linked, cursorOccupied, dialogueState } = view(
      registry.require(token),
    );
    return { pendingWait, connectionHeld, linked, cursorOccupied, dialogueState };
  });

  api.serve(routes.syncTitle, ({ token, composerId, cursorTitle }, { hasKey }) => {
    const session = registry.require(token);
    const id = trustedConversation(composerId)?.id;
    const conversation = id ? { id, trusted: false } : undefined;
    if (belongsElsewhere(session, { conversation })) {
      throw new ApiError(409, 'binding_conflict', {
        en: 'This token belongs to another chat.',
        zh: '这个 token 属于另一个对话。',
      });
    }
    // Bound to another's chat, this session would take what the person types there as said to it.
    const plans = id && !hasKey && !session.conversation ? registry.findBy('conversation', id) : [];
    if (plans.some(isLive))
      throw new ApiError(409, 'binding_conflict', {
        en: 'That chat has another token. Send the key.',
        zh: '那个对话已绑定别的 token，请带上密钥。',
      });
    return changed(token, (tx) => syncTitle(tx, cursorTitle, conversation));
  });

  api.serve(routes.repair, ({ token }, { request }) => {
    if (!token) refuseTypos({}, request.body);
    const tokens = chosen(token, (each) => isRepairable(view(each)));
    const repaired = tokens.filter((each) => registry.require(each).dialogueState === 'OFF');
    for (const each of repaired) registry.change(each, person.repair);
    return { repaired };
  });

  const setAllPaused = followPauseAll(hub);
  api.serve(routes.pause, ({ token, paused, keepBlocked }, { request }) => {
    if (token) {
      registry.change(token, (tx) => person.setPaused(tx, paused));
      return {};
    }
    refuseTypos({}, request.body, ['paused', 'keepBlocked']);
    setAllPaused(paused);
    if (paused) return {};
    // A lookalike waits for a choice that this does not make.
    const isBlocked = ({ paused, attention }: Session): boolean =>
      !paused && attention?.kind === 'blocked' && attention.cause !== LOOKALIKE;
    for (const each of keepBlocked ? [] : chosen(undefined, isBlocked))
      registry.change(each, (tx) => person.setPaused(tx, false));
    return { stillPaused: chosen(undefined, (each) => each.paused) };
  });

  api.serve(routes.endSession, ({ token }) => {
    const { session } = changed(token, person.endSession);
    return { session, undelivered: session.queued };
  });
  api.serve(routes.releaseWait, ({ token }) => ({
    released: waits.release(registry.require(token).token, 'person'),
  }));

  api.serve(routes.rename, ({ token, title }) => changed(token, (tx) => person.rename(tx, title)));

  api.serve(routes.typing, ({ token, typing }) => {
    registry.setTyping(token, typing ? clock.now() + routes.TYPING_HOLD_MS : undefined);
    return {};
  });

  api.serve(routes.settleConflict, ({ token, choice }) => {
    if (!registry.require(token).conflict)
      throw new ApiError(409, 'no_conflict', {
        en: 'This chat has no binding conflict.',
        zh: '这个对话的绑定冲突已经解决。',
      });
    binding.settle(token, choice, { language: hub.settings.language });
    return { session: view(registry.require(token)) };
  });

  api.serve(routes.createPlan, ({ token, title, planLabel = null, workspace: given }) => {
    const workspace = normalizeWorkspace(given && typedPath(given));
    if (given?.trim() && !workspace)
      throw fieldError('workspace', { en: 'must be an absolute path', zh: '必须是绝对路径' });
    return { session: view(registry.create({ token, title, planLabel, workspace })) };
  });

  api.serve(routes.archive, ({ tokens: named, archived }) => {
    const isStale = ({ dialogueState, stateSince }: Session): boolean =>
      dialogueState === 'ENDED' || (dialogueState === 'OFF' && clock.now() - stateSince > LONG_OFF_MS);
    const tokens = named ?? (archived ? chosen(undefined, isStale) : []);
    if (tokens.map((token) => registry.require(token)).some((session) => archived && isOccupied(session))) {
      throw new ApiError(409, 'session_in_use', {
        en: 'A chat whose agent is waiting or working cannot be archived.',
        zh: 'Agent 还在等待或工作，这个对话不能归档。',
      });
    }
    for (const token of tokens) registry.change(token, (tx) => person.setArchived(tx, archived));
    return { tokens };
  });
  return { service: { setAllPaused } };
}

/** Unknown fields beside known ones are ignored, as older scripts send some. Alone, they are a mistake. */
function refuseTypos(understood: object, body: object, besides = ['token']): void {
  const unknown = Object.keys(body).filter((name) => !besides.includes(name));
  if (Object.keys(understood).length > 0 || unknown.length === 0) return;
  throw fieldError(unknown.join(', ').slice(0, 200), {
    en: 'is not a field of this route',
    zh: '不是这个接口的字段',
  });
}

/** Keeps the sessions in step with the setting `allPaused`, and gives the way to pause or resume all. */
function followPauseAll({ sessions: { registry }, settings, store, events }: Hub) {
  let followed = settings.current.allPaused;
  const apply = (): void => {
    followed = settings.current.allPaused;
    for (const { token, archived, pausedWithAll } of registry.all()) {
      if (followed ? !archived : pausedWithAll)
        registry.change(token, followed ? person.pauseWithAll : person.resumeWithAll);
    }
  };
  settings.changed.subscribe(() => settings.current.allPaused !== followed && apply());
  store.rolledBack.subscribe(() => {
    followed = settings.current.allPaused;
  });

  return (allPaused: boolean): void => {
    // Also when the setting stands: a session may have been resumed singly, or paused by a restore.
    if (allPaused === followed) apply();
    else settings.change({ allPaused });
    store.whenSettled(() =>
      events.publish('settings', { settings: settings.current, language: settings.language }),
    );
  };
}
