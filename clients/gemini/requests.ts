// Gemini CLI tells a hook that it is about to prompt, and takes no answer from one.
import type { Asked } from '../../core/requests/request.ts';
import { notice, questionNotice } from '../hooks/notices.ts';
import { type HookProtocol, type Payload, text } from '../hooks/protocol.ts';

function askedIn({ type, title, ...details }: Payload): Asked {
  const kind = type === 'exit_plan_mode' ? 'plan' : 'permission';
  const [command, diff] = [text(details.command), text(details.fileDiff)];
  if (command) return { kind, tool: 'Shell', detail: command, format: 'command' };
  if (diff) return { kind, tool: 'Edit', summary: text(details.filePath), detail: diff, format: 'diff' };
  const tool = text(details.toolName) ?? String(type);
  return {
    kind,
    tool,
    summary: text(title),
    detail: JSON.stringify({ title, ...details }, null, 2),
    format: 'json',
  };
}

export const geminiRequests: HookProtocol['requests'] = {
  // The notification of a question lacks its text.
  BeforeTool: (payload) => (payload.tool_name === 'ask_user' ? questionNotice(payload) : undefined),
  Notification({ notification_type, details }) {
    const given: Payload = Object(details);
    const isPrompt = notification_type === 'ToolPermission' && given.type !== 'ask_user';
    return isPrompt ? notice(askedIn(given)) : undefined;
  },
};
