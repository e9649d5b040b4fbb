import { stripVTControlCharacters } from 'node:util';
import { detailOf } from '../hooks/protocol.ts';
import { flag, type Model, type ParsedEvent, type Runner } from '../runners/runner.ts';

interface ToolCall {
  name?: string;
  args?: { name?: string };
  result?: { success?: { isError?: boolean } };
}

interface Line {
  type?: string;
  subtype?: string;
  session_id?: string;
  text?: string;
  message?: { content?: { text?: string }[] };
  timestamp_ms?: number;
  model_call_id?: string;
  call_id?: string;
  tool_call?: Record<string, ToolCall | undefined>;
  is_error?: boolean;
  result?: string;
  usage?: Partial<Record<'inputTokens' | 'outputTokens' | 'cacheReadTokens' | 'cacheWriteTokens', number>>;
}

const PERMISSIONS = {
  // In any other mode it edits its folder without asking.
  read: ['--mode=ask'],
  // Never with --force, which turns the sandbox off.
  edit: ['--sandbox=enabled'],
  full: ['--force', '--approve-mcps'],
};

export const cursorCliRunner: Runner = {
  label: 'Cursor CLI',
  commands: ['cursor-agent', 'agent'],
  installFolders: ['.local/bin', '.cursor/bin', 'AppData/Local/cursor-agent'],
  loginCommand: 'cursor-agent login',
  loggedOut: /authentication required|API key is invalid|not logged in/i,
  staleResume: /chat ID must be a UUID/i,
  noMcpServers: {
    en: 'Cursor CLI takes MCP servers only from .cursor/mcp.json. List them there.',
    zh: 'Cursor CLI 只从 .cursor/mcp.json 读取 MCP 服务器，请写在那里。',
  },
  cannotLimitNetwork: async () => ({
    en: "Cursor CLI takes its sandbox's network rules from its own settings, and has no flag for them.",
    zh: 'Cursor CLI 只从自己的设置读取沙箱的网络规则，没有对应的命令行参数。',
  }),

  args: ({ model, resume, permission = 'read' }) => [
    ...['-p', '--output-format', 'stream-json', '--trust', '--stream-partial-output'],
    ...PERMISSIONS[permission],
    ...flag('--model', model === 'auto' ? undefined : model),
    ...flag('--resume', resume),
  ],

  reader() {
    const recaps = new RecapFilter();
    return (given) => {
      const line = given as Line;
      const session: ParsedEvent[] = line.session_id ? [{ type: 'session', id: line.session_id }] : [];
      return [...session, { type: 'text', text: recaps.newIn(line) }, ...readRest(line)];
    };
  },

  async listModels(ask) {
    const rows = stripVTControlCharacters(await ask(['--list-models'])).split(/\r?\n/);
    return rows.flatMap((row): Model[] => {
      const [, id, label, marks] =
        /^(\w[\w./:-]*)(?: - (.+?))?(?: +\(((?:current|default|, )+)\))?$/.exec(row.trim()) ?? [];
      return id ? [{ id, label: label ?? id, isDefault: marks?.includes('default') }] : [];
    });
  },
};

/** Tells new text from the recaps that the CLI prints of text it has streamed. */
class RecapFilter {
  #all = '';
  #segment = '';
  #streams = false;
  /** Equal to the segment so far: a recap if a retry or a query follows, and otherwise a true repeat. */
  #doubtful = '';

  newIn(line: Line): string {
    const interrupts = line.type === 'retry' || line.type === 'interaction_query';
    const held = this.#say(interrupts ? '' : this.#doubtful);
    this.#doubtful = '';
    if (interrupts || line.type === 'tool_call') this.#segment = '';
    if (line.type === 'assistant') return held + this.#fromAssistant(line);
    const whole = line.type === 'result' && !line.is_error ? (line.result ?? '') : '';
    return held + this.#say(whole.startsWith(this.#all) ? whole.slice(this.#all.length) : '');
  }

  #fromAssistant({ message, timestamp_ms, model_call_id }: Line): string {
    const text = message?.content?.map((part) => part.text ?? '').join('') ?? '';
    if (timestamp_ms === undefined || model_call_id !== undefined) {
      const said = this.#say(this.#streams ? '' : text);
      this.#segment = '';
      return said;
    }
    this.#streams = true;
    if (text !== this.#segment) return this.#say(text);
    this.#doubtful = text;
    return '';
  }

  #say(text: string): string {
    this.#all += text;
    this.#segment += text;
    return text;
  }
}

function readRest(line: Line): ParsedEvent[] {
  if (line.type === 'thinking') return [{ type: 'thinking', text: line.text ?? '' }];
  if (line.type === 'tool_call') return [readToolCall(line)];
  if (line.type !== 'result') return [];
  if (line.is_error) return [{ type: 'error', message: line.result || 'It gave no reason.' }];
  const usage = line.usage && {
    input: line.usage.inputTokens ?? 0,
    output: line.usage.outputTokens ?? 0,
    cacheRead: line.usage.cacheReadTokens ?? 0,
    cacheWrite: line.usage.cacheWriteTokens ?? 0,
  };
  return [{ type: 'end', usage }];
}

function readToolCall({ subtype, call_id: id = '', tool_call = {} }: Line): ParsedEvent {
  const key = Object.keys(tool_call).find((each) => each.endsWith('ToolCall')) ?? 'function';
  const call = tool_call[key];
  const name = (key === 'mcpToolCall' ? call?.args?.name : call?.name) ?? key.replace(/ToolCall$/, '');
  if (subtype === 'started') return { type: 'tool-start', id, name, detail: detailOf(call?.args) };
  const failed = !!call?.result && (!call.result.success || call.result.success.isError === true);
  return { type: 'tool-end', id, name, failed };
}
