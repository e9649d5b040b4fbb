// What goes before a message. Each layer is sent only when the agent may lack it.
import type { Language } from '../language.ts';
import { clipToBytes, utf8Length } from '../limits.ts';
import { moveTo } from '../session/binding.ts';
import type { Layer, Message } from '../session/message.ts';
import type { Checkpoint, Session } from '../session/session.ts';
import type { Transaction } from '../session/transaction.ts';
import { quoted } from '../wording/markers.ts';
import type { Library, Playbook } from './playbook.ts';
import { LAYER_WORDS } from './wording.ts';

const BACKGROUND_BYTES = 3000;
const CATALOG_BYTES = 5000;
/** The catalog shortens its descriptions, in these steps, before it leaves a playbook out. */
const DESCRIPTION_BYTES = [300, 150, 60];
const FOLDERS_BYTES = 400;
const MAX_IN_USE = 3;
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

/** Unknown names are kept, because a report can arrive before the playbooks have been read. */
export function setWorkingSet(session: Session, names: string[]): void {
  const context = noteChat(session);
  context.workingSet =
    names.length > 0 ? { names: names.slice(0, MAX_IN_USE), sent: context.workingSet?.sent } : undefined;
}

/** The playbooks that the agent has named as in use, by name or by path. */
export function playbooksInUse({ context, workspace }: Session, library: Library | undefined): Playbook[] {
  const names = context?.workingSet?.names.map((name) => name.toLowerCase()) ?? [];
  return (library?.playbooks ?? []).filter(
    ({ name, path, configures }) =>
      !configures &&
      [name, path, shortPath(path, workspace)].some((each) => names.includes(each.toLowerCase())),
  );
}

/** Lets another chat take the session up, with the background. */
export function releaseChat(tx: Transaction): void {
  moveTo(tx, undefined);
  noteResumed(tx);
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
    undo: undoLayer(session, message),
  };
  const compactions = session.hooks?.compactions ?? 0;
  Object.assign(context, { chat: session.conversation?.id, compactions, resumed: undefined });

  const layers = (Object.keys(texts) as Layer['kind'][]).flatMap((kind) => {
    const text = (kind !== 'undo' && layerOf(message, kind)) || texts[kind];
    return text ? [{ kind, text }] : [];
  });
  return { ...message, language, layers: layers.length > 0 ? layers : undefined };
}

function layerOf({ layers }: Message, kind: Layer['kind']): string | undefined {
  return layers?.find((layer) => layer.kind === kind)?.text;
}

/** A message that is sent again also tells of what has been undone in between. */
function undoLayer(session: Session, message: Message): string {
  const undone = [layerOf(message, 'undo'), ...(session.undone ?? [])];
  session.undone = undefined;
  return undone.filter(Boolean).join('\n');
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
  const rest = lines.length > shown.length ? [words.more(lines.length - shown.length)] : [];
  return [words.background, ...shown, ...rest].join('\n');
}

function catalogLayer(tx: Transaction, context: Context, lost: boolean): string | undefined {
  const { library, language, session } = tx;
  if (lost) context.catalog = undefined;
  if (!library?.playbooks.length || context.catalog === library.digest) return undefined;
  context.catalog = library.digest;
  const words = LAYER_WORDS[language];
  const playbooks = library.playbooks.map((it) => ({ ...it, path: shortPath(it.path, session.workspace) }));
  let shown: string[] = [];
  for (const bytes of DESCRIPTION_BYTES) {
    const lines = playbooks.map((playbook) => catalogLine(playbook, bytes));
    shown = lines.slice(0, countThatFit(lines, CATALOG_BYTES - FOLDERS_BYTES));
    if (shown.length === lines.length) return [words.catalog, ...shown].join('\n');
  }
  // The agent can still find the rest by listing their folders.
  const rest = playbooks.slice(shown.length);
  const folders = new Set(
    rest.map(({ path }) => path.replace(/([^\\/]+[\\/]skill\.md|[^\\/]+)$/i, '') || '.'),
  );
  const more = words.moreIn(rest.length, clipToBytes([...folders].join(', '), FOLDERS_BYTES - 50));
  return [words.catalog, ...shown, quoted(more)].join('\n');
}

function catalogLine({ name, path, use, keywords }: Playbook, bytes: number): string {
  const tags = keywords.length > 0 ? ` [${clipToBytes(keywords.join(', '), bytes / 2)}]` : '';
  return quoted(`${name} (${path}): ${clipToBytes(use, bytes)}${tags}`);
}

function shortPath(path: string, workspace: string | null): string {
  const isInside = workspace && path.startsWith(workspace) && /[\\/]/.test(path.charAt(workspace.length));
  return isInside ? path.slice(workspace.length + 1) : path;
}

/** A short body goes once, since an agent on another machine cannot read the file. Then the name is enough. */
function playbooksLayer(tx: Transaction, { workingSet }: Context, message: Message, lost: boolean): string {
  if (!workingSet) return '';
  if (lost) workingSet.sent = undefined;
  // A message that is sent again keeps its layer, so what is new must wait for the next.
  if (layerOf(message, 'playbooks')) return '';
  const words = LAYER_WORDS[tx.language];
  const inUse = playbooksInUse(tx.session, tx.library);
  const fresh = inUse.filter(({ name, body }) => lost || (body && !workingSet.sent?.includes(name)));
  const lines = fresh.flatMap(({ name, path, body }) => [
    words.inUse(name, path),
    ...(body ? [quoted(body)] : []),
  ]);
  const others = inUse.filter((playbook) => !fresh.includes(playbook)).map(({ name }) => name);
  if (others.length > 0) lines.push(clipToBytes(words.stillInUse + others.join(', '), REMINDER_BYTES));
  workingSet.sent = inUse.map(({ name }) => name);
  return lines.join('\n');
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
