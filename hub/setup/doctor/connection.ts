import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { clientById } from '../../../clients/clients.ts';
import { hookCommand } from '../../../clients/install/commands.ts';
import type { Machine } from '../../../clients/install/installer.ts';
import { listOpenChats } from '../../../core/api/hooks.ts';
import { hubInfo, state } from '../../../core/api/hub.ts';
import { LAUNCHER_REPAIR } from '../../../core/api/setup.ts';
import { messageOf } from '../../../core/errors.ts';
import { VERSION } from '../../../core/version.ts';
import { RESUME_PROMPT } from '../../../core/wording/prompts.ts';
import { exec } from '../../../host/exec.ts';
import { launcherCommand, launcherPath } from '../../../host/launcher.ts';
import type { Invocation } from '../../../host/program.ts';
import { check, fail, pass, runCommand, type Verdict, warn } from '../../lib/doctor-check.ts';

const HOOK_TIMEOUT_MS = 20_000;
const START_HUB = {
  en: 'Run "pchat serve" to see why the hub is down.',
  zh: '请运行“pchat serve”查看 Hub 无法启动的原因。',
};

/** Both round trips start there, and without it would only show a shell's complaint. */
function lacksLauncher({ home }: Machine): Verdict | undefined {
  if (existsSync(launcherPath(home))) return undefined;
  const detail = { en: 'It cannot be tried without the launcher.', zh: '没有启动器，无法测试。' };
  return fail(detail, LAUNCHER_REPAIR);
}

export const serverRoundTrip = check(
  { id: 'round-trip', title: { en: 'MCP round trip', zh: 'MCP 往返' }, fix: LAUNCHER_REPAIR },
  async ({ machine }) => {
    const obstacle = lacksLauncher(machine);
    if (obstacle) return obstacle;
    const ours = Object.entries(machine.env).filter(([name, value]) => name.startsWith('PCHAT_') && value);
    const env = Object.fromEntries(ours) as Record<string, string>;
    return withServer({ ...launcherCommand(machine.home, ['mcp']), env }, async ({ version, call }) => {
      // Only the hub can say that a token is unknown, and asking changes nothing.
      const answer = await call('verify_binding', { 'pchat-token': 'ct_doctor' });
      if (!answer.startsWith('[TOKEN_UNKNOWN]')) return fail(answer, START_HUB);
      if (version === VERSION)
        return pass({ en: 'The installed command reaches the hub.', zh: '已安装的命令能连上 Hub。' });
      const detail = {
        en: `The clients start version ${version}, and this is ${VERSION}.`,
        zh: `客户端启动的是 ${version} 版，当前是 ${VERSION} 版。`,
      };
      return warn(detail, LAUNCHER_REPAIR);
    });
  },
);

export const hubVersion = check({ id: 'hub', title: 'Hub', fix: START_HUB }, async ({ hub }) => {
  const { version, url } = await hub.call(hubInfo, {});
  if (version === VERSION) return pass(`${version}, ${url}`);
  return warn(
    {
      en: `The hub is version ${version}, and this is ${VERSION}.`,
      zh: `Hub 是 ${version} 版，当前是 ${VERSION} 版。`,
    },
    { en: 'Start the newer of the two: it takes over.', zh: '请启动较新的那个，它会接管。' },
  );
});

async function fireHook(machine: Machine, payload: object): Promise<void> {
  const input = JSON.stringify(payload);
  await exec(hookCommand(machine, 'claude'), [], { shell: true, input, timeoutMs: HOOK_TIMEOUT_MS });
}

export const hookRoundTrip = check(
  { id: 'hook-round-trip', title: { en: 'Hook round trip', zh: '钩子往返' }, fix: LAUNCHER_REPAIR },
  async ({ machine, hub }) => {
    const obstacle = lacksLauncher(machine);
    if (obstacle) return obstacle;
    // A hook prints {} whatever happens, so the proof is that the hub has heard of the chat.
    const id = randomUUID();
    await fireHook(machine, { session_id: id, hook_event_name: 'UserPromptSubmit', prompt: 'pchat doctor' });
    const open = await hub.call(listOpenChats, {}).catch(() => undefined);
    await fireHook(machine, { session_id: id, hook_event_name: 'SessionEnd' });
    return open?.chats.some(({ conversationId }) => conversationId === id)
      ? pass({ en: 'The hook command reaches the hub.', zh: '钩子命令能连上 Hub。' })
      : fail({ en: 'The hub did not hear from the hook.', zh: 'Hub 没有收到钩子的消息。' }, START_HUB);
  },
);

export const sessionLink = check(
  { id: 'session', title: { en: 'Chat link', zh: '对话连接' }, fix: START_HUB },
  async ({ hub, token }) => {
    if (token === undefined) return undefined;
    const session = (await hub.call(state, {})).sessions.find((view) => view.token === token);
    if (!session) {
      return fail(
        { en: 'No live chat has this token.', zh: '没有进行中的对话使用这个 token。' },
        runCommand('pchat status'),
      );
    }
    const detail = [session.dialogueState, session.offReason].filter(Boolean).join(', ');
    if (session.dialogueState === 'ENDED')
      return fail(detail, { en: 'Start a new chat.', zh: '请新建一个对话。' });
    if (!session.cursorOccupied && session.waking !== 'wakes') {
      return fail(detail, {
        en: `Paste this in its chat: ${RESUME_PROMPT.en(token)}`,
        zh: `请把这句话粘贴到它的对话框：${RESUME_PROMPT.zh(token)}`,
      });
    }
    if (session.hooksActive || !clientById(session.client ?? '').hooks) return pass(detail);
    return warn(
      {
        en: `${detail}, but no hook has fired in its chat.`,
        zh: `${detail}，但它的对话里还没有触发过钩子。`,
      },
      {
        en: 'Restart the client, and trust the hooks if it asks.',
        zh: '请重启客户端，并在它询问时信任钩子。',
      },
    );
  },
);

const CALL_TIMEOUT_MS = 30_000;

export interface Probe {
  version: string | undefined;
  /** The text of a tool's result. */
  call(name: string, args: Record<string, unknown>): Promise<string>;
}

/** Starts an MCP server as a client would, with few variables but its own, for the length of `use`. */
export async function withServer<Result>(
  server: Invocation,
  use: (probe: Probe) => Promise<Result>,
): Promise<Result> {
  const transport = new StdioClientTransport({ ...server, stderr: 'pipe' });
  const client = new Client({ name: 'pchat-doctor', version: VERSION });
  const limit = { timeout: CALL_TIMEOUT_MS };
  let complaint = '';
  transport.stderr?.on('data', (chunk: Buffer) => {
    complaint += chunk.toString();
  });

  try {
    await client.connect(transport, limit);
    return await use({
      version: client.getServerVersion()?.version,
      async call(name, args) {
        const { content } = await client.callTool({ name, arguments: args }, undefined, limit);
        return (content as { text?: string }[])[0]?.text ?? '';
      },
    });
  } catch (error) {
    throw new Error(complaint.trim().slice(0, 500) || messageOf(error));
  } finally {
    await client.close();
  }
}
