import { resolve } from 'node:path';
import * as z from 'zod';
import { parseInput } from '../../../core/api/parse.ts';
import { ApiError, fieldError } from '../../../core/errors.ts';
import { inEachLanguage } from '../../../core/language.ts';
import { TO_AGENT } from '../../../core/wording/to-agent.ts';
import { readConfigValue } from '../../../host/config-value.ts';
import { expandTilde } from '../../../host/home.ts';
import type { HubClient } from '../../../host/hub-client.ts';
import type { MakeToolset, ToolRequest } from '../../../mcp/server.ts';
import * as routes from '../core/api.ts';
import { INSTRUCTIONS, TERMINAL_TOOLS } from './definitions.ts';

const START_PATIENCE_MS = 20_000;
const RESTART_PATIENCE_MS = 3000;
/** Under the size at which clients cut a result or move it to a file. */
const EXEC_MAX_CHARS = 20_000;

// Models quote numbers and flags, send one key without a list, and null for what they leave out.
const number = z.coerce.number().optional();
const flag = z.union([z.boolean(), z.stringbool()]).optional();
const text = z.union([z.string(), z.number().transform(String)]);
const toolArguments = z.object({
  name: text.default(''),
  cwd: text.optional(),
  shell: text.optional(),
  'pchat-token': text.optional(),
  cmd: text.optional(),
  timeout: z.coerce.number().default(10),
  nested: flag,
  maxChars: number,
  lines: number,
  new: flag,
  wait: text.optional(),
  untilDone: flag,
  text: text.optional(),
  keys: z.union([z.array(text), text.transform((key) => [key])]).optional(),
  enter: flag,
  config: text.optional(),
  key: text.optional(),
});

type Arguments = z.output<typeof toolArguments>;
type Tool = (args: Arguments, hub: HubClient, request: ToolRequest) => Promise<string>;

const TOOLS: Record<string, Tool> = {
  async terminal_list(_, hub) {
    return JSON.stringify({ terminals: (await hub.call(routes.listTerminals, {})).terminals.map(describe) });
  },
  async terminal_create({ name, cwd, shell, 'pchat-token': token }, hub, { client, meta }) {
    const isLocal = !hub.env.PCHAT_URL;
    const conversationId = client.mcp.conversationId?.(meta);
    const { terminal, note } = await hub.call(routes.createTerminal, {
      ...{ name, token, shell: shell || undefined },
      cwd: isLocal && cwd ? localPath(cwd) : cwd || undefined,
      fallbackCwd: isLocal ? process.cwd() : undefined,
      composerId: typeof conversationId === 'string' ? conversationId : undefined,
    });
    return JSON.stringify({ ...describe(terminal), note });
  },
  async terminal_exec(args, hub, request) {
    const { name, cmd, nested, maxChars = EXEC_MAX_CHARS } = args;
    if (cmd === undefined) throw fieldError('cmd', { en: 'is required', zh: '必须提供' });
    const input = { name, cmd, nested, maxChars, timeoutMs: timeoutOf(args, request) };
    return show(await hub.call(routes.execInTerminal, input, request.signal));
  },
  async terminal_read(args, hub, request) {
    const input = { ...args, wait: args.wait || undefined, timeoutMs: timeoutOf(args, request) };
    return show(await hub.call(routes.readTerminal, input, request.signal));
  },
  async terminal_send({ name, text, keys, enter, config, key }, hub) {
    const typed = config ? await readConfigValue(localPath(config), key) : text;
    await hub.call(routes.sendToTerminal, { name, text: typed, keys, enter, secret: Boolean(config) });
    return JSON.stringify({ sent: true });
  },
  async terminal_close({ name }, hub) {
    await hub.call(routes.closeTerminal, { name });
    return JSON.stringify({ closed: name });
  },
};

export const terminalToolset: MakeToolset = (link) => ({
  instructions: INSTRUCTIONS,
  tools: TERMINAL_TOOLS,
  async call(request) {
    const tool = Object.hasOwn(TOOLS, request.name) && TOOLS[request.name];
    if (!tool)
      throw new ApiError(404, 'tool_unknown', {
        en: `This server has no tool named ${request.name}.`,
        zh: `这个服务器没有名为 ${request.name} 的工具。`,
      });
    const given = Object.entries(request.arguments).filter(([, value]) => value !== null);
    const args = parseInput(toolArguments, Object.fromEntries(given));
    if (!(await link.whenUp(link.startsHub ? START_PATIENCE_MS : RESTART_PATIENCE_MS, request.signal))) {
      const problem = inEachLanguage(TO_AGENT, (words) => words.hubDown(link.problem));
      throw new ApiError(503, 'hub_unreachable', problem);
    }
    return { content: [{ type: 'text', text: await tool(args, link.hub, request) }] };
  },
});

/** No shell has expanded a `~` that an agent writes. */
function localPath(path: string): string {
  return resolve(expandTilde(path));
}

/** A call that outlasts the client's own limit would lose its answer. */
function timeoutOf({ timeout }: Arguments, { client }: ToolRequest): number {
  return Math.min(timeout * 1000, client.mcp.holdMs);
}

/** Without the token, which is another session's credential. */
function describe({ name, shell, cwd, backend, attached }: routes.TerminalView): object {
  return { name, shell, cwd, backend, attached };
}

/** The state on one line, then the output as it is, where escaping it would cost tokens. */
function show({ output, running, exitCode, matched, truncated, warning }: routes.TerminalOutput): string {
  return `${JSON.stringify({ exitCode, running, matched, truncated, warning })}\n${output}`;
}
