// What goes before a message. Each layer is sent only when the agent may lack it.
import type { Language } from '../language.ts';
import { clipToBytes, utf8Length } from '../limits.ts';
import type { Layer, Message } from '../session/message.ts';
import type { Checkpoint, Session } from '../session/session.ts';
import type { Transaction } from '../session/transaction.ts';
import { quoted } from '../wording/results.ts';
import type { Library } from './playbook.ts';
import { LAYER_WORDS } from './wording.ts';

const BACKGROUND_BYTES = 3000;
const CATALOG_BYTES = 2000;
const ITEM_BYTES = 400;
/** With the marker and the frame, an ordinary result stays within 300 bytes of its message. */
const REMINDER_BYTES = 100;

type Context = NonNullable<Session['context']>;

/** Remembers which chat the agent is in, as the state to tell a later move or compaction from. */
export function noteChat(session: Session): Context {
  session.context ??= { compactions: 0 };
  session.context.chat ??= session.conversation?.id;
  return session.context;
}

/** An agent that selects a session which is already under way is new to it, or has forgotten it. */
export function noteResumed({ session }: Transaction): void {
  if (session.context) session.context.resumed = true;
}

function mayLackContext({ context, conversation, hooks }: Session): boolean {
  if (!context) return false;
  const moved = context.chat !== undefined && context.chat !== conversation?.id;
  return context.resumed === true || moved || (hooks?.compactions ?? 0) > context.compactions;
}

export function takeBrief({ focus }: Session): string | undefined {
  if (focus) focus.unheard = undefined;
  return focus?.brief;
}

/** The message as it goes out. One that is sent again keeps the layers that it had. */
export function withLayers(tx: Transaction, message: Message): Message {
  const { session, language } = tx;
  if (message.source === 'keepalive') return { ...message, language };
  const lost = mayLackContext(session);
  const context = noteChat(session);
  const brief = lost || session.focus?.unheard ? takeBrief(session) : undefined;
  const texts: Record<Layer['kind'], string | undefined> = {
    background: lost ? wordBackground(session.checkpoint, language) : undefined,
    goal:
      brief && !message.text.includes(brief) ? `${LAYER_WORDS[language].goal}\n${quoted(brief)}` : undefined,
    catalog: catalogLayer(tx, context, lost),
    playbooks: playbooksLayer(tx, context, message, lost),
  };
  const compactions = session.hooks?.compactions ?? 0;
  Object.assign(context, { chat: session.conversation?.id, compactions, resumed: undefined });

  const layers = (Object.keys(texts) as Layer['kind'][]).flatMap((kind) => {
    const text = message.layers?.find((layer) => layer.kind === kind)?.text ?? texts[kind];
    return text ? [{ kind, text }] : [];
  });
  return { ...message, language, layers: layers.length > 0 ? layers : undefined };
}

/** Within its budget, the lists take turns, so that a long one cannot crowd out the others. */
function wordBackground(checkpoint: Checkpoint | undefined, language: Language): string | undefined {
  const words = LAYER_WORDS[language];
  const { goal, decisions = [], openItems = [], files = [] } = checkpoint ?? {};
  const lists = { goal: goal ? [goal] : [], decisions, openItems, files };
  const lines = (Object.keys(lists) as (keyof Checkpoint)[]).flatMap((name) =>
    lists[name].map((item, place) => ({
      place,
      text: quoted(`${words.checkpoint[name]}: ${clipToBytes(item.replace(/\s+/g, ' '), ITEM_BYTES)}`),
    })),
  );
  if (lines.length === 0) return undefined;
  const byTurn = lines.toSorted((a, b) => a.place - b.place);
  const texts = byTurn.map(({ text }) => text);
  const kept = new Set(byTurn.slice(0, countThatFit(texts, BACKGROUND_BYTES)));
  const shown = lines.filter((line) => kept.has(line)).map(({ text }) => text);
  return listOf(words.background, shown, lines.length, language);
}

function catalogLayer(
  { library, language }: Transaction,
  context: Context,
  lost: boolean,
): string | undefined {
  if (lost) context.catalog = undefined;
  if (!library?.playbooks.length || context.catalog === library.digest) return undefined;
  context.catalog = library.digest;
  const lines = library.playbooks.map(({ name, use }) => quoted(`${name}: ${clipToBytes(use, 150)}`));
  const shown = lines.slice(0, countThatFit(lines, CATALOG_BYTES));
  return listOf(LAYER_WORDS[language].catalog, shown, lines.length, language);
}

function playbooksLayer(
  tx: Transaction,
  context: Context,
  message: Message,
  lost: boolean,
): string | undefined {
  const { library, language } = tx;
  if (!library) return undefined;
  const words = LAYER_WORDS[language];
  const known = lost ? [] : (context.workingSet?.names ?? []);
  const called = setsTask(message) ? followTask(library, context, message.text) : [];
  const opened = called.filter(({ name }) => !known.includes(name));
  const kept = library.playbooks.filter(
    (each) => context.workingSet?.names.includes(each.name) && !opened.includes(each),
  );
  const lines = opened.flatMap(({ name, path, body }) => [
    words.called(name, path),
    ...(body ? [quoted(body)] : []),
  ]);
  if (lost) lines.push(...kept.map(({ name, path }) => words.inUse(name, path)));
  else if (kept.length > 0)
    lines.push(clipToBytes(words.stillInUse + kept.map(({ name }) => name).join(', '), REMINDER_BYTES));
  return lines.join('\n');
}

/** Our own messages carry on the task in hand. An event's text is a stranger's, and opens nothing. */
function setsTask({ source, layers }: Message): boolean {
  return (source === 'user' || source === 'script') && !layers;
}

/** Moves the working set on by one message of the person's, and gives the playbooks that it calls for. */
export function followTask(library: Library, context: Context, text: string): Library['playbooks'] {
  const { called, workingSet } = library.select(text, context.workingSet);
  context.workingSet = workingSet;
  return called;
}

/** Leaves room for a heading, and for the count of what was left out. */
function countThatFit(lines: string[], bytes: number): number {
  let room = bytes - 150;
  const over = lines.findIndex((line) => {
    room -= utf8Length(line) + 1;
    return room < 0;
  });
  return over < 0 ? lines.length : over;
}

function listOf(heading: string, shown: string[], total: number, language: Language): string {
  const rest = total > shown.length ? [LAYER_WORDS[language].more(total - shown.length)] : [];
  return [heading, ...shown, ...rest].join('\n');
}
