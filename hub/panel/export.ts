import type { ExportFormat } from '../../core/api/panel.ts';
import type { SessionView } from '../../core/api/views.ts';
import type { Language } from '../../core/language.ts';
import { isReply, type ListedMessage, type Message, pendingMessages } from '../../core/session/message.ts';
import { fenced } from '../../core/text/markdown.ts';
import { MASK, withoutTokens } from '../../core/text/without-secrets.ts';
import { dotted, MESSAGE_LABELS } from '../../core/wording/labels.ts';
import type { Hub } from '../hub.ts';
import { periodicYield } from '../lib/yield.ts';

const EXPORTERS = {
  md: { contentType: 'text/markdown', write: writeMarkdown },
  json: { contentType: 'application/json', write: writeJson },
};

/** An export gets passed around, so no text in it holds the key or any session's token. */
export function exportOf(hub: Hub, session: SessionView, format: ExportFormat) {
  const { registry } = hub.sessions;
  const isToken = (token: string): boolean => !!(registry.get(token) ?? registry.retired.get(token));
  const shareable = <Value>(value: Value): Value =>
    JSON.parse(JSON.stringify(value), (_, each: unknown) =>
      typeof each === 'string' ? withoutTokens(each.replaceAll(hub.key, MASK), isToken) : each,
    );
  async function* messages() {
    for await (const message of oldestFirst(hub, session.token)) yield shareable(message);
  }
  const { contentType, write } = EXPORTERS[format];
  const content = write(shareable(session), messages(), hub.settings.language);
  return { contentType, fileName: `chat-${session.createdAt}.${format}`, content };
}

async function* writeJson(view: SessionView, messages: AsyncIterable<ListedMessage>) {
  const { title, planLabel, workspace, client, createdAt, status, continueMode, totalRounds } = view;
  const session = { title, planLabel, workspace, client, createdAt, status, continueMode, totalRounds };
  yield `{"session":${JSON.stringify(session)},"messages":[`;
  let separator = '\n';
  for await (const message of messages) {
    yield separator + JSON.stringify(message);
    separator = ',\n';
  }
  yield '\n]}\n';
}

async function* writeMarkdown(
  session: SessionView,
  messages: AsyncIterable<ListedMessage>,
  language: Language,
) {
  const labels = MESSAGE_LABELS[language];
  const { title, planLabel, clientLabel, workspace } = session;
  yield `# ${literal(title)}\n\n${literal(dotted(planLabel, clientLabel, workspace))}\n`;
  for await (const message of messages) {
    const { source, state, round, at, text, nextStep, options = [], images = [] } = message;
    const receipt = isReply(message) && labels.receipts[state];
    const blocks = [
      `## ${dotted(labels.sources[source], new Date(at).toISOString(), !!round && labels.round(round), receipt)}`,
      // Either way a text is enclosed, so none can pose as the next message or swallow it.
      text && (source === 'agent' ? quoted(text) : fenced(text, 'text')),
      nextStep && `▶ ${literal(nextStep)}`,
      options.map((option) => `- ${literal(option)}`).join('\n'),
      images.map(({ file }) => `- ${labels.image}: \`${file}\``).join('\n'),
    ];
    yield `\n${blocks.filter(Boolean).join('\n\n')}\n`;
  }
}

/** One line that Markdown shows as it is. */
function literal(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&#~|]/g, '\\$&');
}

function quoted(markdown: string): string {
  return markdown.replace(/\r\n?/g, '\n').replace(/^/gm, '> ');
}

const PAGE_MESSAGES = 500;

/** The whole conversation as it stands now, with every text in full and only a page in memory. */
async function* oldestFirst(hub: Hub, token: string): AsyncGenerator<ListedMessage> {
  // A message enters the history only once it is confirmed, and so behind the notes made in the meantime.
  const notes: ListedMessage[] = [];
  for await (const message of asStored(hub, token)) {
    if (message.source === 'system') {
      notes.push(message);
      continue;
    }
    const firstLater = message.state === 'queued' ? -1 : notes.findIndex(({ at }) => at > message.at);
    notes.splice(firstLater < 0 ? notes.length : firstLater, 0, message);
    yield* notes.splice(0);
  }
  yield* notes;
}

async function* asStored({ store, sessions }: Hub, token: string): AsyncGenerator<ListedMessage> {
  const yieldIfDue = periodicYield();
  const pending = pendingMessages(sessions.registry.require(token));
  // The store reads only backwards, so a first pass finds where each page ends.
  const pageEnds: number[] = [];
  let count = 0;
  for await (const { seq } of store.history(token)) {
    if (count++ % PAGE_MESSAGES === 0) pageEnds.push(seq);
    await yieldIfDue();
  }
  for (const lastSeq of pageEnds.reverse()) {
    const page: ListedMessage[] = [];
    for await (const message of store.history<Message>(token, lastSeq + 1)) {
      if (page.push(message) === PAGE_MESSAGES) break;
      await yieldIfDue();
    }
    for (const message of page.reverse()) {
      yield await sessions.attachments.expand(token, message);
      await yieldIfDue();
    }
  }
  for (const message of pending) yield await sessions.attachments.expand(token, message);
}
