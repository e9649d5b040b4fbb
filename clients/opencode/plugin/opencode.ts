// The part of OpenCode's plugin API that we use. Its own package describes events that it has stopped sending.

interface Model {
  providerID: string;
  modelID: string;
  variant?: string;
}

export interface UserMessage {
  role: 'user';
  id: string;
  sessionID: string;
  agent: string;
  model: Model;
  time: { created: number };
}

export interface TurnError {
  name: string;
  data?: { message?: string; statusCode?: number; responseHeaders?: Record<string, string> };
}

export interface Reply {
  role: 'assistant';
  id: string;
  sessionID: string;
  /** Why the model stopped. `tool-calls` when it means to go on. */
  finish?: string;
  error?: TurnError;
  time: { created: number; completed?: number };
}

export interface TextPart {
  type: 'text';
  id: string;
  sessionID: string;
  messageID: string;
  text: string;
  /** Nobody typed it. */
  synthetic?: boolean;
}

export type Part =
  | TextPart
  | { type: 'tool'; callID: string; state: { status: string } }
  | { type: 'step-start' }
  | {
      type: 'step-finish';
      tokens: { input: number; output: number; reasoning: number; cache: { write: number } };
    };

export interface Permission {
  id: string;
  permission: string;
  patterns: string[];
  always: string[];
  metadata: Record<string, unknown>;
  tool?: { callID: string };
}

export interface Questions {
  id: string;
  questions: {
    question: string;
    header?: string;
    options: { label: string; description?: string }[];
    multiple?: boolean;
  }[];
  tool?: { callID: string };
}

export interface Retry {
  type: 'retry';
  message: string;
  next: number;
  /** What the person can do about a limit of OpenCode's own service. */
  action?: object;
}

interface Events {
  'message.updated': { info: UserMessage | Reply };
  'message.part.updated': { part: Part };
  'session.status': { status: { type: 'idle' | 'busy' } | Retry };
  'session.error': { error?: TurnError };
  'session.compacted': object;
  'session.deleted': object;
  'permission.asked': Permission;
  'permission.replied': { requestID: string };
  'question.asked': Questions;
  'question.replied': { requestID: string };
  'question.rejected': { requestID: string };
}

export type Event = {
  [Type in keyof Events]: { type: Type; properties: Events[Type] & { sessionID: string } };
}[keyof Events];

export interface ToolCall {
  tool: string;
  sessionID: string;
  callID: string;
}

/** A tool of OpenCode's own gives `output`, and one of an MCP server `content`. */
interface ToolResult {
  output?: string;
  content?: { type: string; text?: string }[];
}

export interface Hooks {
  event?(input: { event: Event }): void;
  'chat.message'?(input: unknown, output: { message: UserMessage; parts: Part[] }): Promise<void>;
  'tool.execute.before'?(call: ToolCall, output: { args: unknown }): Promise<void>;
  'tool.execute.after'?(call: ToolCall & { args: unknown }, result: ToolResult): Promise<void>;
  dispose?(): Promise<void>;
}

export interface PluginInput {
  directory: string;
  worktree: string;
  /** The typed client has no call for a question, nor for a refusal with a reason, so we use the one inside it. */
  client: {
    _client: {
      request(options: {
        method: string;
        url: string;
        body?: object;
        throwOnError: true;
      }): Promise<{ data: unknown }>;
    };
  };
}

/** OpenCode's server, which runs in this process. */
export function serverOf({ client }: PluginInput) {
  const call = async (method: string, url: string, body?: object): Promise<unknown> =>
    (await client._client.request({ method, url, body, throwOnError: true })).data;
  return {
    session: (id: string) => call('GET', `/session/${id}`) as Promise<{ parentID?: string }>,
    post: (url: string, body?: object) => call('POST', url, body),
  };
}

export type Server = ReturnType<typeof serverOf>;
