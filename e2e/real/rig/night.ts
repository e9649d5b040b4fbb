// What the nights of all clients share: the person, and the steps of a scripted agent.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { SELECT, tokenIn } from './installed.ts';
import type { Reply, Script, Turn } from './script.ts';

export const PATIENCE = { timeout: 60_000, interval: 100 };

/** All that the person does in a night. They never touch the agent's terminal. */
export interface Person {
  /** Waits until they are shown an open request whose detail has this text. */
  sees(text: string): Promise<{ id: string; kind: string; detail: string; always?: string }>;
  /** Waits likewise, and answers it. */
  answers(text: string, answer: { decision: string; text?: string; answers?: object }): Promise<void>;
  replies(token: string, text: string): Promise<void>;
}

/** A person who uses the hub's own routes, as the panel does. */
export function personAtHub(home): Person {
  async function sees(text: string) {
    const find = async () =>
      (await home.get('/api/requests')).requests.find(({ detail }) => detail.includes(text));
    await expect.poll(find, { ...PATIENCE, message: `a request about "${text}"` }).toBeDefined();
    return find();
  }
  return {
    sees,
    answers: async (text, answer) =>
      home.post('/api/requests/answer', { id: (await sees(text)).id, ...answer }),
    replies: (token, text) => home.reply(token, text),
  };
}

/** The agent's side of a night: it is given each turn, and yields the model's reply to it. */
export type Night = Generator<Reply, void, Turn>;

/**
 * A script that joins the loop and then plays `night`. A terminal UI sends its first request without waiting for
 * the MCP server, so it tries until that is there. `token` resolves once it has joined.
 */
export function playing(night: (token: string) => Night): { script: Script; token: Promise<string> } {
  let onJoined: (token: string) => void;
  const token = new Promise<string>((resolve) => {
    onJoined = resolve;
  });
  let steps: Night;
  async function script(turn: Turn) {
    const isNamingTheChat = (turn.body as { text?: { format?: unknown } }).text?.format !== undefined;
    if (isNamingTheChat) return undefined;
    if (!steps && !turn.toolResult.includes('[SESSION]')) {
      if (turn.toolResult) await sleep(500);
      return { ...SELECT, args: { cursorTitle: `Night ${turn.step}` } };
    }
    if (!steps) onJoined(tokenIn(turn.toolResult));
    steps ??= night(await token);
    return steps.next(turn).value || undefined;
  }
  return { script, token };
}

/** Gives the same reply to each call-back and to the client's own retries, until the hub has woken the chat. */
export function* untilWoken(reply: Reply): Night {
  while (!(yield reply).heard.includes('Automatic wake-up'));
}

export function report(token: string, prompt: string, status = 'progress'): Reply {
  return { call: 'wait_for_user_input', args: { 'pchat-token': token, prompt, status } };
}

/** The lines that settled requests have left in the chat's history. */
export async function requestNotes(home, token: string): Promise<string[]> {
  return (await home.messages(token, { limit: 200 }))
    .filter(({ note }) => note === 'request')
    .map(({ text }) => text);
}
