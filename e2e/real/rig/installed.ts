import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { runningHome } from '../../support/fixtures.ts';
import { scriptedAgent } from './agent.ts';
import type { AgentName } from './profiles.ts';
import type { Script } from './script.ts';

/** A running hub, and an agent CLI that `pchat install` alone has connected to it. */
export async function installedAgent(name: AgentName, script: Script, settings = {}) {
  const home = await runningHome({ settings });
  const agent = await scriptedAgent(name, script, { home: home.root });
  expect(await home.run(['install', name, '--project', agent.project])).toMatchObject({ code: 0 });

  // Codex runs no hook until a person has trusted it.
  const trust = name === 'codex' ? ['--dangerously-bypass-hook-trust'] : [];
  const run: typeof agent.run = (prompt, options = {}) =>
    agent.run(prompt, { ...options, flags: [...trust, ...(options.flags ?? [])] });
  return { home, agent: { ...agent, run } };
}

/** Gives Claude Code the answers that a person gives on its first start. */
export async function skipFirstStart(agent) {
  const state = join(agent.home, '.claude.json');
  const answers = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [agent.env.ANTHROPIC_API_KEY] },
    projects: { [agent.project]: { hasTrustDialogAccepted: true } },
  };
  await writeFile(state, JSON.stringify({ ...JSON.parse(await readFile(state, 'utf8')), ...answers }));
}

export const SELECT = { call: 'select_conversation', args: { cursorTitle: 'A chat' } };

export function tokenIn(text: string): string {
  return /ct_[0-9a-f]{8}/.exec(text)[0];
}
