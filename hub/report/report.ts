// What happened while nobody was looking, read from each session's history, timeline and restore points.
import { clientById } from '../../clients/clients.ts';
import { countsOf } from '../../core/api/changes.ts';
import type { ChatReport, MorningReport, Span } from '../../core/api/report.ts';
import { openNeed } from '../../core/session/needs.ts';
import type { Session } from '../../core/session/session.ts';
import { type Moment, momentOf, TIMELINE_LOG } from '../../core/session/state.ts';
import type { Points } from '../changes/points.ts';
import { changedFiles } from '../changes/review.ts';
import type { Hub } from '../hub.ts';
import { localDay } from '../lib/clock.ts';
import { recentMessages } from '../sessions/recent-messages.ts';

const DAY_MS = 24 * 60 * 60_000;
const DAYS_SHOWN = 7;
const TEXT_CHARS = 300;
const ROUNDS_SHOWN = 200;
/** Each costs a look at its folder. */
const CHATS_WITH_CHANGES = 100;

type Parts = Pick<Hub, 'store' | 'clock' | 'settings'>;

export async function morningReport(
  hub: Parts,
  all: Session[],
  since: number,
  points: () => Promise<Points>,
): Promise<MorningReport> {
  const until = hub.clock.now();
  const days = Array.from({ length: DAYS_SHOWN }, (_, ago) => localDay(until - ago * DAY_MS)).reverse();
  const tokensByDay = new Map(days.map((day) => [day, 0]));
  const sessions: ChatReport[] = [];
  for (const session of all.toSorted((a, b) => b.lastContactAt - a.lastContactAt)) {
    const from = session.totalTokens ? Math.min(since, until - DAYS_SHOWN * DAY_MS) : since;
    const moments = await momentsOf(hub, session, from);
    for (const { at, tokens } of spending(moments)) {
      const sum = tokensByDay.get(localDay(at));
      if (sum !== undefined) tokensByDay.set(localDay(at), sum + tokens);
    }
    const report = session.archived ? undefined : await chatReport(hub, session, since, moments);
    if (!report) continue;
    if (session.workspace && sessions.length < CHATS_WITH_CHANGES)
      report.changes = await changedFiles(await points(), session.token, since).then(countsOf, () => null);
    sessions.push(report);
  }
  const urgency = ({ needs, finished }: ChatReport): number => (needs ? 0 : finished !== null ? 1 : 2);
  return {
    since,
    until,
    sessions: sessions.sort((a, b) => urgency(a) - urgency(b)),
    tokensByDay: [...tokensByDay].map(([day, tokens]) => ({ day, tokens })),
    limits: limitsOf(all, until),
  };
}

/** Undefined for a session that did nothing, and needs nothing. */
async function chatReport(
  { store, settings }: Parts,
  session: Session,
  since: number,
  all: Moment[],
): Promise<ChatReport | undefined> {
  const { token, title, attention, lastContactAt } = session;
  const moments = all.slice(
    Math.max(
      0,
      all.findLastIndex(({ at }) => at <= since),
    ),
  );
  const timeline = spansOf(moments, since);
  const isNew = attention !== null && attention.since >= since;
  const messages = isNew || lastContactAt >= since ? await recentMessages(store, session, since) : [];
  const rounds = messages.filter(
    ({ source, round, state }) => source !== 'agent' && round && state !== 'withdrawn',
  );

  // With a goal, an agent's "done" is only a claim, and the note of its completion is what counts.
  const wasDone = moments.some(({ phase, at }) => phase === 'done' && at >= since);
  const ending = messages.findLast(
    ({ note, status }) => note === 'completed' || (wasDone && status === 'done'),
  );
  const finished = (isNew && attention.kind === 'done' ? attention.reason : ending?.text) ?? null;
  const need = openNeed(session, since);
  const needs =
    need && need.kind !== 'done' ? { kind: need.kind, reason: need.reason[settings.language] } : null;
  const wasAtWork = timeline.some(({ phase }) => phase === 'working' || phase === 'limited');
  if (!wasAtWork && rounds.length === 0 && finished === null && !needs) return undefined;

  const spent = spending(moments).filter(({ until }) => until > since);
  const tokensByRound: ChatReport['tokensByRound'] = [];
  for (const { at, tokens, startsRound } of spent) {
    const round = tokensByRound.at(-1);
    if (round && !startsRound) round.tokens += tokens;
    else tokensByRound.push({ at, tokens });
  }
  const hasTokens = session.totalTokens !== undefined;
  return {
    token,
    title,
    phase: momentOf(session, since).phase,
    summary: session.report?.summary || null,
    rounds: rounds.length,
    finished: finished?.slice(0, TEXT_CHARS) ?? null,
    needs: needs && { ...needs, reason: needs.reason.slice(0, TEXT_CHARS) },
    changes: null,
    tokens: hasTokens ? spent.reduce((sum, { tokens }) => sum + tokens, 0) : null,
    tokensByRound: hasTokens ? tokensByRound.filter(({ tokens }) => tokens > 0).slice(-ROUNDS_SHOWN) : [],
    timeline,
  };
}

/** Oldest first, from the last one before `from` to the present. */
async function momentsOf({ store, clock }: Parts, session: Session, from: number): Promise<Moment[]> {
  const moments = [momentOf(session, clock.now())];
  for await (const moment of store.history<Moment>(TIMELINE_LOG + session.token)) {
    moments.push(moment);
    if (moment.at <= from) break;
  }
  // A session that was stored with no timeline has been as it is since its state last changed.
  if (moments.length === 1) moments.push({ ...momentOf(session, session.stateSince), tokens: 0 });
  return moments.reverse();
}

/** The tokens from each moment to the next. */
function spending(moments: Moment[]): (Moment & { tokens: number; until: number })[] {
  return moments.flatMap((moment, place) => {
    const next = moments[place + 1];
    return next ? { ...moment, tokens: (next.tokens ?? 0) - (moment.tokens ?? 0), until: next.at } : [];
  });
}

function spansOf(moments: Moment[], since: number): Span[] {
  const spans: Span[] = [];
  for (const { phase, at, until } of spending(moments)) {
    const last = spans.at(-1);
    if (phase === 'ended' || until < Math.max(at, since)) continue;
    if (last?.phase === phase) last.to = until;
    else spans.push({ phase, from: Math.max(at, since), to: until });
  }
  return spans;
}

/** For each client, what its latest chat was told, of the windows that have not started afresh since. */
function limitsOf(sessions: Session[], now: number): MorningReport['limits'] {
  const told = sessions
    .filter(({ providerLimits }) => providerLimits)
    .sort((a, b) => a.lastContactAt - b.lastContactAt);
  const latest = new Map(
    told.map(({ client, providerLimits = [] }) => [clientById(client ?? '').label, providerLimits]),
  );
  return [...latest].flatMap(([client, limits]) =>
    limits.filter(({ resetsAt }) => resetsAt > now).map((limit) => ({ ...limit, client })),
  );
}
