import { callOf, type HookRequest, type Payload, text } from '../hooks/protocol.ts';

const FORMATS = new Map<string, 'command' | 'diff'>([
  ['Bash', 'command'],
  ['apply_patch', 'diff'],
]);

/** For a chat that no app-server runs. This hook can add no rule, and Codex shows no prompt until it returns. */
export function permissionRequest(payload: Payload): HookRequest {
  const { tool_name, tool_input } = payload;
  const tool = text(tool_name) ?? '';
  const command = text(Object(tool_input).command);
  const format = (command && FORMATS.get(tool)) || 'json';
  const detail = format === 'json' || !command ? JSON.stringify(tool_input ?? {}, undefined, 2) : command;
  const files = format === 'diff' ? detail.match(/(?<=^\*\*\* \w+ File: ).*/gm)?.join(', ') : undefined;
  return {
    asked: { kind: 'permission', tool, summary: format === 'json' ? tool : files, detail, format },
    call: callOf(payload),
    hidesPrompt: true,
    reply: ({ decision, text: message }) => ({
      hookSpecificOutput: {
        hookEventName: 'PermissionRequest',
        decision: decision === 'deny' ? { behavior: 'deny', message } : { behavior: 'allow' },
      },
    }),
  };
}
