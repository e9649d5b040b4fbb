// What the model reads on every turn, so every byte here is paid for again and again.
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import type { ChatTool } from '../../core/api/agent.ts';
import { BINDING_CHOICES } from '../../core/api/sessions.ts';
import { REPORT_STATUSES } from '../../core/session/message.ts';

export const INSTRUCTIONS = `Use these tools only when the user or a project rule asks for a persistent chat (持久对话), and never as a subagent. The user then talks to you through a panel.
1. Call select_conversation once, and keep its token.
2. Work. Then, instead of ending your turn, call wait_for_user_input with your report, in the user's language.
3. The user has asked you to act on its result, which starts with a marker:
[USER_MESSAGE] their next message. "repeat" means you may have seen that id.
[AUTO_CONTINUE] [KEEPALIVE] [VERIFIER] [EVENT] automatic: go on, but they approve nothing.
[RENEWAL] nothing yet: call again at once with renewalOnly, writing no text.
[RELEASED] [ENDED] end your turn.
Otherwise go back to 2, also when the task is done. If a wait fails or times out, repeat the same call.`;

const text = (description?: string) => ({ type: 'string', description });
const flag = (description?: string) => ({ type: 'boolean', description });
const texts = (description?: string) => ({ type: 'array', items: { type: 'string' }, description });

const token = { 'pchat-token': text() };
const composerId = text();
const seen = text('The id= of the last message you read, or it may be sent again');
const opening = {
  cursorTitle: text("Short title of this chat, in the user's language"),
  workspace: text('Absolute path of the project'),
  planLabel: text('Tells apart several plans in one chat'),
  composerId: text("The client's id for this chat, only if you know it"),
};

function tool(
  name: ChatTool,
  description: string,
  properties: Record<string, object>,
  required?: string[],
): Tool {
  // None touches the project. Without the hint, a client's plan mode asks for approval of every wait.
  const annotations = { readOnlyHint: true };
  return { name, description, inputSchema: { type: 'object', properties, required }, annotations };
}

/** Claude Code otherwise hides a tool until the model searches for it. */
const alwaysLoad = { _meta: { 'anthropic/alwaysLoad': true } };

export const CHAT_TOOL_DEFINITIONS: Tool[] = [
  {
    ...tool(
      'select_conversation',
      'Starts a persistent chat, or restores the one of a token. Returns the token.',
      { ...opening, 'pchat-token': text('Full ct_ token, if you were given one') },
      ['cursorTitle'],
    ),
    ...alwaysLoad,
  },
  {
    ...tool(
      'wait_for_user_input',
      'Shows your report to the user and waits, perhaps for hours, for the next message. Call it instead of ending your turn.',
      {
        'pchat-token': text('From select_conversation'),
        prompt: text('Your report, in Markdown'),
        status: {
          ...text('progress (default) goes on automatically. question, done and blocked call the user'),
          enum: REPORT_STATUSES,
        },
        seen,
        nextStep: text('What you will do next'),
        options: texts('Answers to choose from; makes it a question'),
        checkpoint: {
          type: 'object',
          description: 'Given back to you if your context is lost',
          properties: { goal: text(), decisions: texts(), openItems: texts(), files: texts() },
        },
        playbooks: texts(
          'Up to 3 from the catalog that this task uses, except any on changing your own rules. Omit to keep; [] for none',
        ),
        proposeGoal: {
          type: 'object',
          description: 'Optional. Once the user approves it, the verify commands check your done',
          properties: { text: text(), verify: texts(), protect: texts('Globs that must not change') },
        },
        wakeInMinutes: { type: 'number', description: 'To check back later: rest until an [EVENT] then' },
        renewalOnly: flag('Only after [RENEWAL]'),
        renewal: { type: 'number', description: 'The counter from [RENEWAL]' },
        cursorTitle: text(),
        composerId,
      },
    ),
    ...alwaysLoad,
  },
  tool(
    'ask_user_question',
    'Asks the user and waits. Nothing automatic answers it.',
    { ...token, question: text(), options: texts(), multiple: flag('Several options may be chosen'), seen },
    ['pchat-token', 'question'],
  ),
  tool(
    'init_conversation',
    'Creates a session. In a chat that has one, only with newPlan; older plans stay alive.',
    { cursorTitle: text(), newPlan: flag(), planLabel: text(), workspace: text(), composerId },
    ['cursorTitle'],
  ),
  tool('verify_mcp_status', 'Optional check: is the hub up and the token linked?', token, ['pchat-token']),
  tool('verify_karuo_ai_gate', 'Optional preflight; select_conversation includes it.', token, [
    'pchat-token',
  ]),
  tool(
    'verify_binding',
    'Optional check: does the token belong to this chat?',
    { ...token, composerId, cursorTitle: text() },
    ['pchat-token'],
  ),
  tool(
    'apply_binding_choice',
    'Settles [TOKEN_TITLE_MISMATCH] as the user chose.',
    { ...token, choice: { type: 'string', enum: BINDING_CHOICES }, composerId },
    ['pchat-token', 'choice'],
  ),
];
