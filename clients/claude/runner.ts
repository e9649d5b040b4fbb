import { dirname } from 'node:path';
import { parseRecord } from '../../core/json.ts';
import { detailOf } from '../hooks/protocol.ts';
import { HELD_HOOK_TIMEOUT_SECONDS } from '../install/commands.ts';
import { SERVER_NAME } from '../names.ts';
import { flag, type ParsedEvent, type Runner, type RunOptions, type Usage } from '../runners/runner.ts';
import { cannotLimitNetwork, sandboxFor } from './sandbox.ts';

interface Block {
  type?: string;
  text?: string;
  thinking?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  is_error?: boolean;
}

interface Line {
  type?: string;
  subtype?: string;
  session_id?: string;
  /** Set on a subagent's lines. */
  parent_tool_use_id?: string | null;
  /** Set on an `assistant` line that only words a failure. */
  error?: string;
  event?: { type?: string; message?: { id?: string }; delta?: Block };
  message?: { id?: string; content?: Block[] | string };
  is_error?: boolean;
  result?: string;
  errors?: string[];
  total_cost_usd?: number;
  usage?: Partial<Record<`${'input' | 'output' | `cache_${'read' | 'creation'}_input`}_tokens`, number>>;
}

interface InitializeResponse {
  response?: { response?: { models?: { value: string; displayName?: string }[] } };
}

const MODES = { read: 'dontAsk', edit: 'acceptEdits', full: 'bypassPermissions' };
/** A mode refuses only what no rule allows, so under `read` it gets no tool that could write. */
const READING_TOOLS = '--tools=Read,Glob,Grep,WebFetch,WebSearch';
const STREAMING = ['-p', '--verbose', '--output-format=stream-json'];

export const claudeRunner: Runner = {
  label: 'Claude Code',
  commands: ['claude'],
  installFolders: ['.local/bin', '.claude/local'],
  loginCommand: 'claude auth login',
  loggedOut: /not logged in|\/login|invalid api key|failed to authenticate/i,
  staleResume: /no conversation found|requires a valid session ID/i,

  cannotLimitNetwork,

  args: async ({ model, resume, permission = 'read', mcpServers, images = [], network, ...options }) => [
    ...STREAMING,
    '--include-partial-messages',
    `--permission-mode=${MODES[permission]}`,
    ...(permission === 'read' ? [READING_TOOLS] : []),
    ...(await settingsFlag({ ...options, network })),
    `--disallowedTools=mcp__${SERVER_NAME}${network ? ',WebFetch,WebSearch' : ''}`,
    ...(mcpServers ? ['--strict-mcp-config', `--mcp-config=${JSON.stringify({ mcpServers })}`] : []),
    ...Object.keys(mcpServers ?? {}).map((name) => `--allowedTools=mcp__${name}`),
    ...new Set(images.map((path) => `--add-dir=${dirname(path)}`)),
    ...flag('--model', model),
    ...flag('--resume', resume),
  ],

  reader(totalsBefore) {
    const toolNames = new Map<string, string>();
    const streamed = new Set<string | undefined>();
    let gap = '';
    let hasText = false;

    function readText({ text, thinking }: Block): ParsedEvent[] {
      if (thinking) return [{ type: 'thinking', text: thinking }];
      if (!text) return [];
      const event: ParsedEvent = { type: 'text', text: gap + text };
      [gap, hasText] = ['', true];
      return [event];
    }

    function readTool({ type, id = '', name = '', input, tool_use_id = '', is_error }: Block): ParsedEvent[] {
      if (type === 'tool_result') {
        const name = toolNames.get(tool_use_id) ?? '';
        return [{ type: 'tool-end', id: tool_use_id, name, failed: is_error === true }];
      }
      if (type !== 'tool_use') return [];
      toolNames.set(id, name);
      if (hasText) gap = '\n\n';
      return [{ type: 'tool-start', id, name, detail: detailOf(input) }];
    }

    return (given) => {
      const line = given as Line;
      const { type, event, message, session_id } = line;
      if (line.parent_tool_use_id || line.error) return [];
      if (type === 'result') return [readResult(line, totalsBefore)];
      if (line.subtype === 'init' && session_id) return [{ type: 'session', id: session_id }];
      if (event?.type === 'message_start') streamed.add(event.message?.id);
      if (event?.delta) return readText(event.delta);
      const blocks = Array.isArray(message?.content) ? message.content : [];
      const isNewText = type === 'assistant' && !streamed.has(message?.id);
      return blocks.flatMap((block) => [...(isNewText ? readText(block) : []), ...readTool(block)]);
    };
  },

  async listModels(ask) {
    // It has no command for this, but it names its models when a host program greets it.
    const hello = { type: 'control_request', request_id: 'models', request: { subtype: 'initialize' } };
    const args = [...STREAMING, '--input-format=stream-json', '--strict-mcp-config'];
    const lines = (await ask(args, `${JSON.stringify(hello)}\n`)).split('\n');
    return lines
      .flatMap(
        (line) => (parseRecord(line) as InitializeResponse | undefined)?.response?.response?.models ?? [],
      )
      .map(({ value, displayName }) => ({
        id: value,
        label: displayName ?? value,
        isDefault: value === 'default',
      }));
  },
};

async function settingsFlag({ requestHook, network, env }: RunOptions): Promise<string[]> {
  if (!requestHook && !network) return [];
  const sandbox = network && (await sandboxFor(network, env));
  return [`--settings=${JSON.stringify({ ...(requestHook && askingThrough(requestHook)), sandbox })}`];
}

function askingThrough(command: string): object {
  const handler = { type: 'command', command, timeout: HELD_HOOK_TIMEOUT_SECONDS };
  return { hooks: { PermissionRequest: [{ hooks: [handler] }] } };
}

function readResult(line: Line, before: Usage | undefined): ParsedEvent {
  const { is_error, result, errors = [], subtype, usage = {}, total_cost_usd: cost = 0 } = line;
  if (is_error) return { type: 'error', message: result || errors.join(' ') || String(subtype) };
  const tokens = {
    input: usage.input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWrite: usage.cache_creation_input_tokens ?? 0,
  };
  // Its tokens are this turn's, and its cost is the whole conversation's.
  const costUsd = Math.max(0, cost - (before?.costUsd ?? 0));
  return { type: 'end', usage: { ...tokens, costUsd }, totals: { ...tokens, costUsd: cost } };
}
