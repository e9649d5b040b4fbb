import { clientByAgent } from '../../clients/clients.ts';
import { hookCommand } from '../../clients/install/commands.ts';
import { runHeadless } from '../../clients/runners/run.ts';
import type { Usage } from '../../clients/runners/runner.ts';
import { codeOf } from '../../core/errors.ts';
import type { Lease } from '../../core/runs/run.ts';
import { addUsage } from '../../core/session/breakers.ts';
import { isFromPerson, type Message } from '../../core/session/message.ts';
import { withoutSecrets } from '../../core/text/without-secrets.ts';
import { wordAnswer } from '../../core/wording/results.ts';
import { RUN_WORDS } from '../../core/wording/runs.ts';
import { TO_AGENT } from '../../core/wording/to-agent.ts';
import type { Runs } from './runs.ts';

/** A message as a prompt. The person's words go in whole, with no talk of the wait tool. */
export async function promptFrom({ hub }: Runs, token: string, message: Message): Promise<string> {
  const { attachments } = hub.sessions;
  const { language } = hub.settings;
  const pathOf = (file: string): string => attachments.pathOf(token, file);
  const whole = await attachments.expand(token, message);
  if (!isFromPerson(message)) return wordAnswer({ kind: 'message', message: whole }, language, pathOf);
  const words = TO_AGENT[language];
  const images = (message.images ?? []).map(({ file }) => words.image(pathOf(file)));
  const layers = (message.layers ?? []).map(({ text }) => text);
  return [...layers, ...(message.repeat ? [words.repeat] : []), ...images, whole.text].join('\n');
}

/** Runs the CLI for one turn, and gives its last words. A lost conversation is begun again, once. */
export async function agentTurn(
  runs: Runs,
  turn: { token: string; prompt: string; images: string[]; lease: Lease; signal: AbortSignal },
): Promise<string> {
  const { hub, records, workspaces } = runs;
  const { token, prompt, images, lease, signal } = turn;
  const run = records.get(token);
  const { agent, binary, model, permission, mcpServers, network } = run.spec;
  const words = RUN_WORDS[hub.settings.language];
  const background = !run.conversationId && run.task && !prompt.includes(run.task);
  const env = await workspaces.environment(run, true);
  const asking = runs.requests.runTurns.begin(token, runs.activity.secrets(run.spec.env));
  const hook = hookCommand({ home: hub.home, platform: process.platform }, clientByAgent(agent).id);
  const events = runHeadless(agent, {
    ...{ binary, model, permission, network, images, signal },
    cwd: lease.cwd,
    env,
    requestHook: permission === 'edit' ? `${hook} --run ${asking.id}` : undefined,
    // A person's own conversation keeps the servers that it had.
    mcpServers: run.kind === 'resumed' ? undefined : mcpServers,
    resume: run.conversationId,
    totalsBefore: run.totals,
    prompt: [
      words.preamble,
      ...(background ? [words.lostConversation, run.task, words.now] : []),
      prompt,
    ].join('\n\n'),
  });

  let said = '';
  try {
    for await (const event of events) {
      if (event.type === 'session') records.change(token, { conversationId: event.id });
      else if (event.type !== 'result' && event.type !== 'thinking') records.log(token, event);
      if (event.type !== 'result') continue;
      said = event.finalText || event.text;
      // The first total of a conversation that began elsewhere includes what was spent there.
      const isOurs = run.kind !== 'resumed' || run.totals || !event.totals;
      charge(runs, token, isOurs ? event.usage : undefined);
      records.change(token, { totals: event.totals, turns: run.turns + 1 });
    }
  } catch (error) {
    if (codeOf(error) !== 'stale_resume' || !run.conversationId || run.kind === 'resumed') throw error;
    records.change(token, { conversationId: undefined, totals: undefined });
    return agentTurn(runs, turn);
  } finally {
    asking.end();
    records.log(token, { type: 'turn-end' });
  }
  return withoutSecrets(said.trim(), runs.activity.secrets(run.spec.env)) || words.silent;
}

function charge({ hub, records }: Runs, token: string, usage: Usage | undefined): void {
  if (!usage) return;
  const { tokens, costUsd } = records.get(token);
  const uncached = usage.input + usage.output + usage.cacheWrite;
  const cost = usage.costUsd === undefined ? costUsd : (costUsd ?? 0) + usage.costUsd;
  records.change(token, { tokens: tokens + uncached, costUsd: cost });
  hub.sessions.registry.change(token, (tx) => addUsage(tx, uncached, usage.costUsd || undefined));
}
