// The plugin that OpenCode loads. It tells the hub what hooks tell of other clients, and with no hub changes nothing.
import { prompted, toolEvents } from '../../hooks/protocol.ts';
import { workspaceOf } from '../../hooks/read-hook.ts';
import { HEADLESS_MARK, SERVER_NAME } from '../../names.ts';
import { Chat, type ChatParts } from './chat.ts';
import {
  type Event,
  type Hooks,
  type Part,
  type PluginInput,
  serverOf,
  type TextPart,
  type ToolCall,
} from './opencode.ts';
import { type Call, permissionPrompt, questionPrompt } from './requests.ts';
import { retrying } from './turn.ts';

const isTyped = (part: Part): part is TextPart => part.type === 'text' && !part.synthetic;

const payloadOf = (callID: string, { tool, args }: Call) => ({
  tool_name: tool,
  tool_use_id: callID,
  tool_input: args,
});

const { chatToolIn, beforeTool, afterTool, toolFailed } = toolEvents(`${SERVER_NAME}_`);

function isOneTurn([, , ...args]: string[]): boolean {
  const words = args.filter((arg) => !arg.startsWith('-'));
  return words[0] === 'run' && !args.some((arg) => /^(-i|--interactive)$/.test(arg));
}

export function start(input: PluginInput, home: string): Hooks {
  if (process.env[HEADLESS_MARK]) return {};
  const server = serverOf(input);
  const parts: ChatParts = {
    server,
    env: { ...process.env, PCHAT_HOME: home },
    workspace: workspaceOf(input.directory, input.directory),
    isOneTurn: isOneTurn(process.argv),
  };
  /** By OpenCode's session. A subagent has one of its own, which leads to its parent's chat. */
  const chats = new Map<string, Chat>();
  /** The tool calls that are running. Some models give every call the same id, so the session is part of the key. */
  const calls = new Map<string, Call>();
  const keyOf = (sessionID: string, callID = ''): string => `${sessionID} ${callID}`;

  async function chatOf(sessionID: string): Promise<Chat> {
    const known = chats.get(sessionID);
    if (known) return known;
    const { parentID } = await server.session(sessionID);
    const chat = chats.get(sessionID) ?? (parentID ? await chatOf(parentID) : new Chat(sessionID, parts));
    chats.set(sessionID, chat);
    return chat;
  }

  function takeCall({ sessionID, callID }: Omit<ToolCall, 'tool'>): Call | undefined {
    const call = calls.get(keyOf(sessionID, callID));
    calls.delete(keyOf(sessionID, callID));
    return call;
  }

  /** What goes for a subagent as for its parent. */
  async function onAnyEvent(chat: Chat, { type, properties }: Event): Promise<unknown> {
    const { sessionID } = properties;
    const subagent = sessionID !== chat.id;
    switch (type) {
      case 'message.part.updated': {
        const { part } = properties;
        if (part.type === 'step-start' && chat.turn?.isRetrying) {
          chat.turn.isRetrying = false;
          return chat.tell({ kind: 'resume' });
        }
        if (part.type === 'step-finish') {
          const { input, output, reasoning, cache } = part.tokens;
          chat.hub.tokens += input + output + reasoning + cache.write;
        }
        // The hook after a call is skipped when the call fails.
        if (part.type !== 'tool' || part.state.status !== 'error') return;
        const call = takeCall({ sessionID, callID: part.callID });
        return call && chat.tell(toolFailed(payloadOf(part.callID, call)), subagent);
      }
      case 'permission.asked':
      case 'question.asked': {
        const toolUseId = properties.tool?.callID;
        const call = calls.get(keyOf(sessionID, toolUseId));
        // The chat tools never prompt. No setting could say so: an agent's own "ask" would outrank it.
        if (type === 'permission.asked' && chatToolIn(properties.permission))
          return server.post(`/permission/${properties.id}/reply`, { reply: 'once' });
        const prompt =
          type === 'permission.asked'
            ? permissionPrompt(properties, call)
            : questionPrompt(properties, call, input.worktree);
        return chat.ask(properties.id, prompt, { subagent, toolUseId });
      }
      case 'permission.replied':
      case 'question.replied':
      case 'question.rejected':
        return chat.hub.hangUp((key) => key === properties.requestID);
      case 'session.status':
        if (properties.status.type !== 'retry' || !chat.turn) return;
        chat.turn.isRetrying = true;
        return chat.tell(retrying(properties.status, Date.now()));
      case 'session.deleted':
        chats.delete(sessionID);
        return subagent || chat.close();
    }
  }

  async function onOwnEvent(chat: Chat, { type, properties }: Event): Promise<unknown> {
    switch (type) {
      case 'message.updated':
        return properties.info.role === 'user'
          ? chat.notePrompt(properties.info)
          : chat.turn?.noteReply(properties.info);
      case 'session.error':
        return chat.turn?.noteError(properties.error);
      case 'session.status':
        return properties.status.type === 'idle' && chat.endTurn();
      case 'session.compacted':
        return chat.tell({ kind: 'compact' });
    }
  }

  return {
    event({ event }) {
      const chat = chats.get(event.properties?.sessionID);
      if (!chat) return;
      // OpenCode does not wait for this, and would print a rejection over its own screen.
      onAnyEvent(chat, event).catch(() => {});
      if (chat.id === event.properties.sessionID) onOwnEvent(chat, event).catch(() => {});
    },

    async 'chat.message'(_, { message, parts }) {
      const chat = await chatOf(message.sessionID).catch(() => undefined);
      if (chat?.id !== message.sessionID) return;
      chat.startTurn();
      const typed = parts.filter(isTyped);
      const [last] = typed.slice(-1);
      const event = last && prompted(typed.map(({ text }) => text).join('\n'));
      const context = event && (await chat.tell(event))?.context;
      if (last && context) parts.push({ ...last, id: `${last.id}0`, text: context, synthetic: true });
    },

    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      const chat = chats.get(sessionID);
      if (!chat) return;
      calls.set(keyOf(sessionID, callID), { tool, args });
      const event = beforeTool(payloadOf(callID, { tool, args }));
      const interrupt = (await chat.tell(event, chat.id !== sessionID))?.interrupt;
      if (!interrupt) return;
      chat.abort().catch(() => {});
      throw new Error(interrupt);
    },

    async 'tool.execute.after'({ sessionID, callID }, result) {
      const [chat, call] = [chats.get(sessionID), takeCall({ sessionID, callID })];
      if (!chat || !call) return;
      const payload = { ...payloadOf(callID, call), tool_response: result?.content };
      const context = (await chat.tell(afterTool(payload), chat.id !== sessionID))?.context;
      if (!context || !result) return;
      if (result.content) result.content.push({ type: 'text', text: context });
      else result.output = `${result.output ?? ''}\n\n${context}`;
    },

    async dispose() {
      await Promise.all([...new Set(chats.values())].map((chat) => chat.close()));
    },
  };
}
