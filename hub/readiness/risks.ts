// What would stop a chat while the person is away. The panel and `pchat status` only present this.
import type { Client } from '../../clients/client.ts';
import type { ChannelView } from '../../core/api/channels.ts';
import type { Readiness, Risk, RiskAction } from '../../core/api/readiness.ts';
import type { ClientSetup } from '../../core/api/setup.ts';
import type { HubState, SessionView } from '../../core/api/views.ts';
import { includesKind } from '../../core/channels/quiet-hours.ts';
import { needsOf } from '../../core/session/needs.ts';
import type { Budget } from '../../core/session/session.ts';
import { RISKS, type Worded } from '../../core/wording/readiness.ts';

const NIGHT_MINUTES = 8 * 60;
/** Of rounds and tokens, whose pace nobody knows. */
const NEARLY_SPENT = 0.75;

export interface ClientFacts extends Pick<Client, 'label' | 'prompts'> {
  /** Whether the Cursor gate asks the person about commands in this folder. */
  isGated?(workspace: string): boolean;
  /** None for a client that we cannot install for. */
  setup?: Pick<ClientSetup, 'id' | 'state'> & { isUntrusted: boolean };
}

export interface Facts extends Pick<HubState, 'sessions' | 'settings' | 'language' | 'totals'> {
  channels: ChannelView[];
  /** By id, those that have an MCP server attached to a session. */
  clients: Map<string, ClientFacts>;
  /** Why the machine cannot be kept awake. */
  sleepProblem?: string;
}

type Words = typeof RISKS.en;
type Found = Omit<Risk, 'text' | 'fix'> & { worded: Worded };

export function readinessOf(facts: Facts): Readiness {
  const words = RISKS[facts.language];
  const risksIn = (found: (Found | undefined)[]): Risk[] =>
    found.flatMap((each) => {
      if (!each) return [];
      const { worded, ...risk } = each;
      return { ...risk, text: worded[0], fix: worded[1] };
    });
  const chats = facts.sessions
    .filter(({ status, attention }) => status !== 'ended' && attention?.kind !== 'done')
    .map((session) => {
      const client = session.linked ? facts.clients.get(session.client ?? '') : undefined;
      const stopped = stoppedNow(session, facts, words);
      // What else might stop a dead chat is only noise.
      if (stopped?.id === 'off') return { token: session.token, risks: risksIn([stopped]) };
      const ofClient = client ? clientRisks(session, client, words) : [];
      const found = [
        stopped,
        noAutocontinue(session, words),
        ...lowBudgets(session, facts, words),
        ...ofClient,
      ];
      return { token: session.token, risks: risksIn(found) };
    });
  const general = [allPaused, maySleep, outOfReach, dailyRounds].map((find) => find(facts, words));
  return { general: chats.length > 0 ? risksIn(general) : [], chats };
}

function allPaused({ settings }: Facts, words: Words): Found | undefined {
  if (!settings.allPaused) return;
  return {
    id: 'all-paused',
    worded: words.allPaused(),
    action: { kind: 'resumeAll' },
    command: 'pchat pause --resume',
  };
}

function maySleep({ settings, sleepProblem }: Facts, words: Words): Found | undefined {
  if (sleepProblem) return { id: 'sleep', worded: words.cannotKeepAwake(sleepProblem) };
  if (settings.keepAwake) return;
  return {
    id: 'sleep',
    worded: words.maySleep(),
    action: { kind: 'keepAwake' },
    command: 'pchat config keepAwake=on',
  };
}

/** By how far the best channel gets. */
function outOfReach({ channels }: Facts, words: Words): Found | undefined {
  const wanted = channels.filter(
    ({ kinds, twoWay, paired }) => includesKind(kinds, 'request') && (paired || !twoWay),
  );
  const working = wanted.filter(({ problem }) => !problem);
  const allNight = working.filter(({ quiet }) => !quiet || includesKind(quiet.except, 'request'));
  if (allNight.some(({ twoWay }) => twoWay)) return;
  const action: RiskAction = { kind: 'channels' };
  const { quiet, problem } =
    working.find(({ twoWay }) => twoWay) ?? wanted.find(({ twoWay }) => twoWay) ?? wanted[0] ?? {};
  if (problem)
    return {
      id: 'channel-broken',
      worded: words.channelBroken(problem),
      action,
      command: 'pchat channel list',
    };
  const add = { action, command: 'pchat channel add telegram' };
  if (allNight.length > 0) return { id: 'told-only', worded: words.toldOnly(), ...add };
  if (quiet) return { id: 'quiet-hours', worded: words.quietHours(quiet.from, quiet.to), action };
  return { id: 'nobody-told', worded: words.nobodyTold(), ...add };
}

function dailyRounds({ settings, totals, language }: Facts, words: Words): Found | undefined {
  if (totals.roundsToday < settings.maxDailyRounds * NEARLY_SPENT) return;
  const left = Math.max(0, settings.maxDailyRounds - totals.roundsToday).toLocaleString(language);
  const maxDailyRounds = totals.roundsToday + settings.maxDailyRounds;
  const command = `pchat config maxDailyRounds=${maxDailyRounds}`;
  return {
    id: 'daily-rounds',
    worded: words.dailyRounds(left),
    action: { kind: 'dailyRounds', maxDailyRounds },
    command,
  };
}

function stoppedNow(session: SessionView, { settings }: Facts, words: Words): Found | undefined {
  const { token, paused, dialogueState, waking, resumesAt, sessionAutoContinue } = session;
  const open: RiskAction = { kind: 'open' };
  const off = { id: 'off', worded: words.off(), action: open, command: `pchat repair ${token}` };
  const isOff = dialogueState === 'OFF' && resumesAt === undefined;
  if (isOff && waking !== 'wakes') return off;
  const need = needsOf(session).find(({ kind }) => kind !== 'off')?.kind;
  if (need === 'blocked') return { id: 'blocked', worded: words.blocked(), action: open };
  if (need) return { id: 'asking', worded: words.asking(), action: open };
  if (paused && session.pausedWithAll && settings.allPaused) return;
  if (paused)
    return {
      id: 'paused',
      worded: words.paused(),
      action: { kind: 'resume' },
      command: `pchat pause ${token} --resume`,
    };
  return isOff && sessionAutoContinue ? off : undefined;
}

function noAutocontinue(
  { token, sessionAutoContinue, timedReplyIntervalMs }: SessionView,
  words: Words,
): Found | undefined {
  if (sessionAutoContinue && timedReplyIntervalMs === 0) return;
  const command = `pchat config ${token} sessionAutoContinue=on timedReplyIntervalMs=0`;
  return { id: 'autocontinue', worded: words.noAutocontinue(), action: { kind: 'autocontinue' }, command };
}

function lowBudgets(
  { token, budget, spent }: SessionView,
  { settings, language }: Facts,
  words: Words,
): Found[] {
  const used = {
    maxRounds: spent.rounds,
    maxMinutes: Math.ceil(spent.timeMs / 60_000),
    maxTokens: spent.tokens ?? 0,
  };
  return (Object.keys(used) as (keyof Budget)[]).flatMap((name) => {
    const left = Math.max(0, budget[name] - used[name]);
    const isLow = name === 'maxMinutes' ? left < NIGHT_MINUTES : used[name] >= budget[name] * NEARLY_SPENT;
    if (!isLow) return [];
    // A whole allowance again, and an hour to spare.
    const raised =
      used[name] + Math.max(settings[name], name === 'maxMinutes' ? NIGHT_MINUTES + 60 : budget[name]);
    const action: RiskAction = { kind: 'budget', budget: { [name]: raised } };
    const worded = words.budget(name, left.toLocaleString(language));
    return { id: name, worded, action, command: `pchat config ${token} ${name}=${raised}` };
  });
}

/** Only the first thing that keeps the hooks from working, since all the rest depends on them. */
function clientRisks(
  session: SessionView,
  { label, prompts, setup, isGated }: ClientFacts,
  words: Words,
): Found[] {
  if (!setup) return [{ id: 'no-hooks', worded: words.unknownClient(label) }];
  const install = {
    action: { kind: 'install', client: setup.id } as const,
    command: `pchat install ${setup.id}`,
  };
  if (setup.state === 'outdated') return [{ id: 'outdated', worded: words.outdated(label), ...install }];
  if (setup.state !== 'installed' && setup.state !== 'blocked' && !session.hooksActive)
    return [{ id: 'no-hooks', worded: words.notSetUp(label), ...install }];
  if (setup.isUntrusted) return [{ id: 'untrusted', worded: words.untrusted(label) }];
  if (!session.hooksActive)
    return [{ id: 'no-hooks', worded: words.noHooks(label), command: 'pchat doctor' }];
  const found: Found[] = [];
  if (prompts === 'shown') found.push({ id: 'prompts', worded: words.promptsShown(label) });
  if (prompts === 'unseen' && !(session.workspace && isGated?.(session.workspace)))
    found.push({ id: 'prompts', worded: words.promptsUnseen(label), action: { kind: 'gate' } });
  if (!session.wakeable) found.push({ id: 'no-waker', worded: words.noWaker() });
  return found;
}
