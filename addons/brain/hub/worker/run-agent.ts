import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runHeadless } from '../../../../clients/runners/run.ts';
import type { RunEvent, Usage } from '../../../../clients/runners/runner.ts';
import { codeOf, messageOf } from '../../../../core/errors.ts';
import type { Language } from '../../../../core/language.ts';
import { digestOf } from '../../../../hub/lib/digest.ts';
import type { Log } from '../../../../hub/log.ts';
import type { BrainSettings } from '../../core/api.ts';
import { type Agent, AUTO_MODEL } from '../agent.ts';
import type { Conversation, Conversations } from './conversations.ts';
import { removeImages, writeImages } from './images.ts';
import { promptFor } from './prompt.ts';
import type { ChatRequest } from './request.ts';

export interface AgentContext {
  agent: Agent;
  conversations: Conversations;
  settings: BrainSettings;
  language: Language;
  /** Holds a folder for each request with images, while it runs. */
  imagesFolder: string;
  log: Log;
}

export interface Turn {
  /** Of the request, for the log. */
  id: string;
  chat: ChatRequest;
  key: string | undefined;
  /** The key is one that other chats may use too. */
  isKeyShared: boolean;
  signal: AbortSignal;
}

export const isUnknownModel = (error: unknown): boolean =>
  /cannot use this model|issue with the selected model/i.test(messageOf(error));

/** The end of a text, since a caller may keep the thinking before it, or change its spacing. */
function endOf(text: string, chars = 200): NonNullable<Conversation['answer']> {
  const end = text.replace(/\s/g, '').slice(-chars);
  return { chars: end.length, digest: digestOf([end]) };
}

/** OpenAI lets many chats share a `prompt_cache_key`, so under one the history must end as this chat does. */
function isOtherChat({ answer }: Conversation, { chat, isKeyShared }: Turn): boolean {
  const last = chat.history.findLast(({ role }) => role === 'assistant');
  return isKeyShared && !!answer?.chars && !!last && endOf(last.text, answer.chars).digest !== answer.digest;
}

function resumable({ agent, conversations }: AgentContext, turn: Turn): Conversation | undefined {
  const { key, chat } = turn;
  const known = key ? conversations.get(key) : undefined;
  if (known?.agent !== agent.id || !existsSync(known.cwd) || isOtherChat(known, turn)) return undefined;
  return known.sendsHistory && chat.history.length === 0 ? undefined : known;
}

async function* runOnce(context: AgentContext, turn: Turn, resumed?: Conversation): AsyncGenerator<RunEvent> {
  const { agent, conversations, settings, language } = context;
  const { chat, key, signal } = turn;
  const cwd = resumed?.cwd ?? agent.launch.cwd;
  let id = resumed?.id;
  let isWorthResuming = false;
  const rules = digestOf(chat.rules);
  const remember = async (totals: Usage | undefined, said?: string): Promise<void> => {
    isWorthResuming = false;
    const sendsHistory = chat.history.length > 0;
    const answer = said ? endOf(said) : undefined;
    if (key && id)
      await conversations.remember(key, { agent: agent.id, id, cwd, sendsHistory, rules, answer, totals });
  };
  const folder = join(context.imagesFolder, turn.id);
  try {
    const hasRules = resumed?.rules === rules;
    const images = await writeImages(folder, chat.images);
    for await (const event of runHeadless(agent.id, {
      ...agent.launch,
      cwd,
      signal,
      images,
      prompt: promptFor(chat, { isResumed: resumed !== undefined, hasRules, images, language }),
      model: chat.model === AUTO_MODEL ? undefined : chat.model,
      resume: resumed?.id,
      totalsBefore: resumed?.totals,
      permission: settings.skipApprovals ? 'full' : 'read',
    })) {
      if (event.type === 'session') id = event.id;
      else isWorthResuming = true;
      if (event.type === 'result') await remember(event.totals, event.text);
      if (event.type !== 'session') yield event;
    }
  } finally {
    // A run that failed before it did anything must not replace the conversation that the chat has.
    if (isWorthResuming) await remember(resumed?.totals);
    if (chat.images.length > 0) await removeImages(folder);
  }
}

/** The events of one turn. A resume that fails before the agent does anything is tried once afresh. */
export async function* runAgent(context: AgentContext, turn: Turn): AsyncGenerator<RunEvent> {
  const resumed = resumable(context, turn);
  let hasBegun = false;
  context.log.info('run', { request: turn.id, resumed: resumed !== undefined });
  try {
    for await (const event of runOnce(context, turn, resumed)) {
      hasBegun = true;
      yield event;
    }
  } catch (error) {
    const mayBeStale =
      codeOf(error) === 'stale_resume' || (codeOf(error) === 'failed' && !isUnknownModel(error));
    if (!turn.key || !resumed || hasBegun || !mayBeStale) throw error;
    context.log.info('resume:stale', { request: turn.id });
    yield* runOnce(context, turn);
  }
}
