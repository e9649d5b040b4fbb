import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { configure } from '../../core/api/sessions.ts';
import type { Language } from '../../core/language.ts';
import { VERSION } from '../../core/version.ts';
import { HubClient } from '../../host/hub-client.ts';
import { chooseLanguage } from '../../host/language.ts';
import { pchatInvocation } from '../../host/program.ts';
import { oneLine } from '../output.ts';
import { DEMO, type DemoReport, type Script } from './scripts.ts';

const WORK_MS = 1500;
const DELAY_MS = 4000;

/** Runs each script as an agent would, through the real MCP server, until its session ends. */
export async function runDemoAgents(env: NodeJS.ProcessEnv, narrate: (line: string) => void): Promise<void> {
  const { command, args, env: runtime } = pchatInvocation('mcp');
  const client = new Client({ name: 'Scripted demo', version: VERSION });
  const serverEnv = {
    ...(env as Record<string, string>),
    ...runtime,
    PCHAT_AUTOSTART: '0',
    PCHAT_HOLD_MS: '25000',
  };
  await client.connect(new StdioClientTransport({ command, args, env: serverEnv }));
  const call = async (name: string, toolArguments: object): Promise<string> => {
    const { content } = await client.callTool({ name, arguments: { ...toolArguments } });
    return (content as { text: string }[])[0]?.text ?? '';
  };

  const language = chooseLanguage(undefined, env);
  const hub = new HubClient(env);
  const agents: Promise<void>[] = [];
  for (const script of DEMO[language].scripts) {
    const token = /ct_\w+/.exec(await call('select_conversation', { cursorTitle: script.title }))?.[0] ?? '';
    await hub.call(configure, {
      token,
      continueMode: 'turbo',
      sessionAutoContinue: true,
      autoContinueDelayMs: DELAY_MS,
    });
    const wait = (report: object): Promise<string> =>
      call('wait_for_user_input', { 'pchat-token': token, ...report });
    const tell = (line: string): void => narrate(`${script.title}  ${oneLine(line).slice(0, 70)}`);
    agents.push(play(script, language, wait, tell));
  }
  // They fail only when the hub or the server has been stopped, which is how a demo ends.
  await Promise.allSettled(agents);
  await client.close();
}

async function play(
  { reports }: Script,
  language: Language,
  wait: (report: object) => Promise<string>,
  narrate: (line: string) => void,
): Promise<void> {
  const remaining = [...reports];
  let heard: string | undefined;
  let seen: string | undefined;
  for (;;) {
    const next: DemoReport = remaining.shift() ?? { prompt: DEMO[language].nothingLeft, status: 'done' };
    narrate(`→ ${next.prompt}`);
    const prompt = heard ? `${DEMO[language].heard(heard)}\n\n${next.prompt}` : next.prompt;
    let result = await wait({ ...next, seen, prompt });
    while (result.startsWith('[RENEWAL]')) result = await wait({ renewalOnly: true });
    narrate(`← ${result.split(' ', 1)[0]}`);
    if (!/^\[(USER_MESSAGE|AUTO_CONTINUE|KEEPALIVE|VERIFIER|EVENT)\]/.test(result)) return;
    seen = /id=(\S+)/.exec(result)?.[1];
    heard = result.startsWith('[USER_MESSAGE]')
      ? oneLine(result.slice(result.indexOf('\n\n'))).slice(0, 200)
      : undefined;
    await sleep(WORK_MS);
  }
}
