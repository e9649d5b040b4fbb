// VS Code runs its tool hook before it prompts, and no hook tells of the prompt. A call that does not end is the sign.
import { clientById } from '../../clients/clients.ts';
import type { HookEvent } from '../../core/api/hooks.ts';
import type { Localized } from '../../core/language.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';
import type { Requests } from './requests.ts';

/** Calls that begin this close together are of one round, and run side by side. */
const ROUND_MS = 5000;

const MAY_BE_ASKING: Localized<(call: string) => string> = {
  en: (call) => `May be waiting for your approval: ${call}`,
  zh: (call) => `可能正在等你批准：${call}`,
};

interface Call {
  id: string | undefined;
  at: number;
  cancel: Cancel;
}

type Parts = Pick<Hub, 'sessions' | 'clock' | 'settings' | 'log' | 'onStop'>;

export function watchForPrompts(
  { sessions, clock, settings, log, onStop }: Parts,
  requests: Pick<Requests, 'ask'>,
): void {
  const unfinished = new Map<string, Call[]>();

  function forget(token: string, isOver: (call: Call) => boolean = () => true): void {
    const calls = unfinished.get(token) ?? [];
    for (const call of calls.filter(isOver)) call.cancel();
    const left = calls.filter((call) => !isOver(call));
    if (left.length > 0) unfinished.set(token, left);
    else unfinished.delete(token);
  }

  function tell(token: string, event: Extract<HookEvent, { kind: 'before-tool' }>): void {
    const { client, conversationId, workspace, toolName: tool = '', toolSummary: detail = tool } = event;
    if (sessions.registry.get(token)?.dialogueState !== 'WORKING') return;
    const summary = MAY_BE_ASKING[settings.language](detail);
    const asked = { kind: 'permission', tool, summary, detail, format: 'command', canAnswer: false } as const;
    const asking = {
      key: `${event.toolUseId} ${clock.now()}`,
      token,
      client,
      conversationId,
      workspace,
      asked,
    };
    requests
      .ask(asking, new AbortController().signal)
      .catch((error) => log.error('request not saved', error));
  }

  sessions.hooks.applied.subscribe(({ token, event }) => {
    const { suspectPromptAfterMs } = clientById(event.client).hooks ?? {};
    if (!suspectPromptAfterMs) return;
    if (event.kind === 'after-tool') return forget(token, ({ id }) => id === event.toolUseId);
    if (event.kind !== 'before-tool') return forget(token);
    // A call that failed or was skipped has no hook at its end, so a new round ends the last.
    const now = clock.now();
    forget(token, ({ at }) => event.chatTool !== undefined || now - at > ROUND_MS);
    const afterMs = event.chatTool ? undefined : suspectPromptAfterMs(event.toolName ?? '');
    if (afterMs === undefined) return;
    const call = { id: event.toolUseId, at: now, cancel: clock.after(afterMs, () => tell(token, event)) };
    unfinished.set(token, [...(unfinished.get(token) ?? []), call]);
  });
  sessions.registry.left.subscribe((token) => forget(token));
  onStop(() => [...unfinished.keys()].map((token) => forget(token)));
}
