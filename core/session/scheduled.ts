// The prompts that an agent has had its client schedule. When one fires, it looks as if the person had typed it.
import type { HookEvent } from '../api/hooks.ts';
import type { Scheduled } from './session.ts';
import type { Transaction } from './transaction.ts';

/** Claude Code lists no more than the first 1,000 characters of each. */
const START_CHARS = 200;
const MAX_SCHEDULED = 200;

export function startOfPrompt(prompt: string): string {
  return prompt.replace(/\s+/g, ' ').trim().slice(0, START_CHARS);
}

export function isScheduled(known: Scheduled[], event: HookEvent): boolean {
  if (event.kind !== 'prompt') return false;
  const start = startOfPrompt(event.text);
  return known.some((each) => each.start === start);
}

/** One is forgotten once it has fired and the client lists it no more, so that the person can type the same words. */
export function followScheduled(known: Scheduled[], event: HookEvent): Scheduled[] {
  if (event.kind === 'prompt') {
    const start = startOfPrompt(event.text);
    return known.map((each) => (each.start === start ? { start, fired: true } : each));
  }
  if (!event.scheduled) return known;
  const starts = new Set(event.scheduled);
  const listsAll = event.kind === 'stop';
  const others = known.filter(({ start, fired }) => !starts.has(start) && !(listsAll && fired));
  const named = [...starts].map(
    (start) => (listsAll && known.find((each) => each.start === start)) || { start },
  );
  return [...others, ...named].slice(-MAX_SCHEDULED);
}

export function setScheduled({ session }: Transaction, scheduled: Scheduled[]): void {
  session.scheduled = scheduled;
}
