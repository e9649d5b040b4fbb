// Judges a run by what was seen from outside. It imports nothing of the product.

/** `text` and `images` are digests. Times are ticks of one counter. */
export interface Ledger {
  name: string;
  /** In order: a sender starts a message only when the one before has been acknowledged or refused. */
  sent: { id: string; text: string; images: string; steer: boolean; acknowledgedAt?: number }[];
  /** What the agent read, in order, and when it made the call that returned it. */
  read: { id: string; text: string; images: string; repeat: boolean; calledAt: number }[];
  /** `times` counts the calls that carried it. */
  reports: { text: string; times: number; acknowledged: boolean }[];
  /** The history as a new hub lists it, oldest first. */
  stored: { id: string; source: string; text: string; state: string }[];
}

export interface Violation {
  kind: string;
  session: string;
  what: string;
}

type Finding = [kind: string, what: string];

export function judge(ledgers: Ledger[]): Violation[] {
  return ledgers.flatMap((ledger) =>
    [judgeReads, judgeOrder, judgeHistory, judgeReports].flatMap((rule) =>
      [...rule(ledger)].map(([kind, what]) => ({ kind, session: ledger.name, what })),
    ),
  );
}

/** The acknowledged messages that the agent has yet to read. */
export function unread({ sent, read }: Ledger): Ledger['sent'] {
  const settled = new Set(read.map(({ id }) => id));
  return sent.filter(({ id, acknowledgedAt }) => acknowledgedAt !== undefined && !settled.has(id));
}

/** Reports whose call failed, as the agent saw, before any hub had them, and that it chose not to make again. */
export function countAbandonedReports(ledgers: Ledger[]): number {
  return ledgers.flatMap(({ reports, stored }) =>
    reports.filter(({ text, times }) => times > 0 && !stored.some((each) => each.text === text)),
  ).length;
}

function* judgeReads(ledger: Ledger): Generator<Finding> {
  const sent = new Map(ledger.sent.map((message) => [message.id, message]));
  const seen = new Set<string>();
  for (const { id, text, images, repeat } of ledger.read) {
    const message = sent.get(id);
    if (!message) yield ['misrouted', id];
    else if (message.acknowledgedAt === undefined) yield ['refused but read', id];
    else if (message.text !== text || message.images !== images) yield ['altered', id];
    if (seen.has(id) && !repeat) yield ['doubled', id];
    seen.add(id);
  }
  for (const { id } of unread(ledger)) yield ['lost', id];
}

/** Nothing overtakes an earlier message, except that steering overtakes what does not steer, and must. */
function* judgeOrder({ sent, read }: Ledger): Generator<Finding> {
  // What is never read is lost, which is said once and not again for each message that follows.
  const coming = new Set(read.map(({ id }) => id));
  let waiting = sent.filter(({ id }) => coming.has(id));
  for (const { id, calledAt } of read) {
    const place = waiting.findIndex((message) => message.id === id);
    if (place < 0) continue;
    const { steer } = waiting[place];
    const overtaken = waiting.find((other, index) =>
      index < place ? other.steer || !steer : other.steer && !steer && other.acknowledgedAt < calledAt,
    );
    if (overtaken) yield ['reordered', `${id} before ${overtaken.id}`];
    waiting = waiting.toSpliced(place, 1);
  }
}

function* judgeHistory({ sent, stored }: Ledger): Generator<Finding> {
  const messages = stored.filter(({ source }) => source === 'user' || source === 'script');
  for (const { id, text, acknowledgedAt } of sent) {
    const copies = messages.filter((each) => each.id === id);
    if (acknowledgedAt === undefined) {
      if (copies.length > 0) yield ['refused but stored', id];
    } else if (copies.length !== 1) yield ['history', `${id} is stored ${copies.length} times`];
    else if (copies[0].text !== text) yield ['history', `${id} is stored with another text`];
    else if (copies[0].state !== 'delivered') yield ['history', `${id} is still ${copies[0].state}`];
  }
  const ids = new Set(sent.map(({ id }) => id));
  for (const { id } of messages) if (!ids.has(id)) yield ['history', `${id} was never sent here`];
  const places = new Map(messages.map(({ id }, place) => [id, place]));
  const plain = sent.filter(({ id, steer }) => !steer && places.has(id));
  for (const [index, { id }] of plain.slice(1).entries()) {
    if (places.get(id) < places.get(plain[index].id)) yield ['history', `${id} is stored out of order`];
  }
}

function* judgeReports({ reports, stored }: Ledger): Generator<Finding> {
  const kept = stored.filter(({ source }) => source === 'agent').map(({ text }) => text);
  let lastPlace = -1;
  for (const [index, { text, times, acknowledged }] of reports.entries()) {
    const copies = kept.filter((each) => each === text).length;
    if (copies > times) yield ['report doubled', `number ${index}`];
    if (!acknowledged) continue;
    if (copies === 0) yield ['report lost', `number ${index}`];
    else if (kept.indexOf(text) < lastPlace) yield ['report reordered', `number ${index}`];
    lastPlace = Math.max(lastPlace, kept.indexOf(text));
  }
  const made = new Set(reports.map(({ text }) => text));
  for (const text of kept) if (!made.has(text)) yield ['report misrouted', text];
}
