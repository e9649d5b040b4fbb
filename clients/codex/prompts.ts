// The prompts that Codex's app-server puts to its clients, as requests, and the person's decisions as its answers.
import * as z from 'zod';
import type { Asked, Decision } from '../../core/requests/request.ts';
import { startOf } from '../hooks/protocol.ts';
import type { ServerMessage } from './app-server.ts';

export interface Prompt {
  asked: Asked;
  /** Absent where only Codex can take the answer. */
  result?(decision: Decision): object;
}

export const fileChange = z.object({
  path: z.string(),
  kind: z.object({ type: z.string(), move_path: z.string().nullish() }),
  /** Hunks for an update, and else the file's text. */
  diff: z.string().transform(startOf),
});
export type FileChange = z.infer<typeof fileChange>;

/** A prompt about an edit names only its item. */
type ChangesOf = (itemId: string) => FileChange[] | undefined;

const json = (value: unknown): string => JSON.stringify(value, (_, each) => each ?? undefined, 2);

/** `cancel`, which the terminal sends for a No, would end the turn. */
const verdict = ({ decision }: Decision): string => (decision === 'deny' ? 'decline' : 'accept');

/** The login shell around every command. Any other form is shown whole. */
const IN_SHELL = /^\/(?:usr\/)?bin\/(?:ba|z)?sh -l?c '([^']*)'$/;

const withRule = z.object({
  acceptWithExecpolicyAmendment: z.object({ execpolicy_amendment: z.array(z.string()) }),
});

function command(params: unknown): Prompt {
  const { command, availableDecisions, kind, ...terms } = z
    .object({
      command: z.string().nullish(),
      availableDecisions: z.array(z.unknown()).nullish(),
      kind: z.string().default('command'),
      reason: z.string().nullish(),
      cwd: z.string().nullish(),
      additionalPermissions: z.unknown().optional(),
      networkApprovalContext: z.unknown().optional(),
    })
    .parse(params);
  const line = command?.replace(IN_SHELL, '$1');
  const comments = Object.entries(terms)
    .filter(([, value]) => value)
    .map(([name, value]) => `# ${name}: ${JSON.stringify(value)}`);
  const rule = availableDecisions?.map((each) => withRule.safeParse(each).data).find(Boolean);
  const pattern = rule?.acceptWithExecpolicyAmendment.execpolicy_amendment.map((word) =>
    JSON.stringify(word),
  );
  return {
    asked: {
      kind: 'permission',
      tool: kind === 'command' ? 'Bash' : kind,
      summary: line,
      detail: [...(line ? [line] : []), ...comments].join('\n'),
      format: 'command',
      always: pattern && `prefix_rule(pattern=[${pattern.join(', ')}], decision="allow")`,
    },
    result: (given) => ({ decision: given.decision === 'always' ? rule : verdict(given) }),
  };
}

function patchOf({ path, kind, diff }: FileChange): string {
  const signed = (sign: string): string => diff.replace(/[^\n]*\n|[^\n]+/g, `${sign}$&`);
  if (kind.type === 'add') return `--- /dev/null\n+++ ${path}\n${signed('+')}`;
  if (kind.type === 'delete') return `--- ${path}\n+++ /dev/null\n${signed('-')}`;
  return `--- ${path}\n+++ ${kind.move_path ?? path}\n${diff}`;
}

function edit(params: unknown, changesOf: ChangesOf): Prompt {
  const { itemId, grantRoot } = z
    .object({ itemId: z.string(), grantRoot: z.string().nullish() })
    .parse(params);
  const changes = changesOf(itemId);
  const patches = changes?.map(patchOf) ?? [];
  return {
    asked: {
      kind: 'permission',
      tool: 'apply_patch',
      summary: changes?.map(({ path }) => path).join(', '),
      detail: [...(grantRoot ? [`# grantRoot: ${grantRoot}`] : []), ...patches].join('\n'),
      format: 'diff',
      cut: !changes,
    },
    result: (given) => ({ decision: verdict(given) }),
  };
}

function access(params: unknown): Prompt {
  const { reason, permissions } = z
    .object({ reason: z.string().nullish(), permissions: z.looseObject({}) })
    .parse(params);
  return {
    asked: {
      kind: 'permission',
      tool: 'request_permissions',
      summary: JSON.stringify(permissions, (_, each) => each ?? undefined),
      detail: json({ reason, permissions }),
      format: 'json',
    },
    result: ({ decision }) => ({ permissions: decision === 'deny' ? {} : permissions, scope: 'turn' }),
  };
}

function question(params: unknown): Prompt {
  const option = z.object({ label: z.string(), description: z.string().optional() });
  const one = z.object({
    id: z.string(),
    header: z.string().optional(),
    question: z.string(),
    isSecret: z.boolean().optional(),
    options: z.array(option).nullish(),
  });
  const { questions } = z.object({ questions: z.array(one) }).parse(params);
  const asked: Asked = {
    kind: 'question',
    tool: 'request_user_input',
    detail: questions.map((each) => each.question).join('\n\n'),
    format: 'markdown',
    questions: questions.map(({ header, question, options }) => ({
      header,
      question,
      options: options ?? [],
    })),
  };
  // An answer given here would be kept in the chat's history.
  if (questions.some(({ isSecret }) => isSecret)) return { asked: { ...asked, canAnswer: false } };
  return {
    asked,
    result: ({ answers = [] }) => ({
      answers: Object.fromEntries(answers.map((chosen, at) => [questions[at]?.id, { answers: chosen }])),
    }),
  };
}

/** Codex asks about an MCP tool by a form with no fields. */
function mcpTool(params: unknown): Prompt {
  const { serverName, message, _meta } = z
    .object({
      serverName: z.string(),
      message: z.string(),
      requestedSchema: z.object({ properties: z.strictObject({}) }),
      _meta: z.object({ codex_approval_kind: z.literal('mcp_tool_call'), tool_params: z.unknown() }),
    })
    .parse(params);
  const detail = JSON.stringify({ message, arguments: _meta.tool_params }, undefined, 2);
  return {
    asked: { kind: 'permission', tool: serverName, summary: message, detail, format: 'json' },
    result: (given) => ({ action: verdict(given), content: null, _meta: null }),
  };
}

const PROMPTS = new Map<string, (params: unknown, changesOf: ChangesOf) => Prompt>([
  ['item/commandExecution/requestApproval', command],
  ['item/fileChange/requestApproval', edit],
  ['item/permissions/requestApproval', access],
  ['item/tool/requestUserInput', question],
  ['mcpServer/elicitation/request', mcpTool],
]);

/** Nothing, for a request that is not for the person. One that we cannot read is only shown. */
export function readPrompt({ method, params }: ServerMessage, changesOf: ChangesOf): Prompt | undefined {
  const read = PROMPTS.get(method);
  if (!read && !method.endsWith('/requestApproval')) return undefined;
  try {
    if (read) return read(params, changesOf);
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
  }
  const summary = typeof params.message === 'string' ? params.message : method;
  return {
    asked: {
      kind: 'permission',
      tool: method,
      summary,
      detail: json(params),
      format: 'json',
      canAnswer: false,
    },
  };
}
