// Claude Code's PermissionRequest: a tool to allow, its own questions, or a plan to approve.
import { readFileSync, statSync } from 'node:fs';
import { createPatch, FILE_HEADERS_ONLY } from 'diff';
import { isRecord } from '../../core/json.ts';
import type { Asked, Decision, Question } from '../../core/requests/request.ts';
import { callOf, type HookRequest, type Payload, text } from '../hooks/protocol.ts';
import { HEADLESS_MARK } from '../names.ts';

const DIFFED_CHARS = 1_000_000;
const DIFF_TIMEOUT_MS = 200;
/** With any other field, such as one that lifts the sandbox, a command alone would not be all that is approved. */
const PLAIN_COMMAND_FIELDS = ['command', 'description', 'timeout', 'run_in_background'];

type Content = Pick<Asked, 'summary' | 'detail' | 'format' | 'cut'>;

const recordsIn = (value: unknown): Payload[] => (Array.isArray(value) ? value.filter(isRecord) : []);

export function permissionRequest(payload: Payload): HookRequest | undefined {
  const tool = text(payload.tool_name);
  if (!tool) return undefined;
  const input = isRecord(payload.tool_input) ? payload.tool_input : {};
  const request = (asked: Omit<Asked, 'tool'>, allowWith: (decision: Decision) => object): HookRequest => ({
    asked: { ...asked, tool },
    call: callOf(payload),
    tellsLate: true,
    // For a background subagent it shows no prompt until its hooks have returned.
    hidesPrompt: !!text(payload.agent_id),
    reply: (given) => ({
      hookSpecificOutput: {
        hookEventName: 'PermissionRequest',
        // Never with `interrupt`: after a Yes in the terminal, that would abort the turn that went on.
        decision:
          given.decision === 'deny'
            ? { behavior: 'deny', message: given.text }
            : { behavior: 'allow', ...allowWith(given) },
      },
    }),
  });

  // It ignores an allow of either of these two that has no `updatedInput`.
  if (tool === 'AskUserQuestion') {
    const questions = recordsIn(input.questions).map(questionOf);
    const detail = questions.map(({ question }) => question).join('\n\n');
    return request({ kind: 'question', detail, format: 'markdown', questions }, ({ answers = [] }) => {
      const pairs = questions.map(({ question }, at) => [question, answers[at]?.join(', ')]);
      return { updatedInput: { ...input, answers: Object.fromEntries(pairs) } };
    });
  }
  if (tool === 'ExitPlanMode') {
    const detail = text(input.plan) ?? '';
    const summary = /[^\s#].*/.exec(detail)?.[0] ?? tool;
    return request({ kind: 'plan', summary, detail, format: 'markdown' }, () => ({ updatedInput: {} }));
  }
  const rule = ruleIn(payload.permission_suggestions);
  return request({ kind: 'permission', ...contentOf(tool, input), always: rule?.shown }, ({ decision }) =>
    decision === 'always' && rule ? { updatedPermissions: [rule.update] } : {},
  );
}

function questionOf({ question, header, options, multiSelect }: Payload): Question {
  return {
    question: text(question) ?? '',
    header: text(header),
    multiple: multiSelect === true,
    options: recordsIn(options).map((each) => ({
      label: text(each.label) ?? '',
      description: text(each.description),
    })),
  };
}

/** Of what it suggests, only a single rule: no change of mode, and no folder. */
function ruleIn(suggestions: unknown): { shown: string; update: Payload } | undefined {
  for (const update of recordsIn(suggestions)) {
    const [{ toolName, ruleContent } = {}, ...others] = recordsIn(update.rules);
    if (update.type !== 'addRules' || update.behavior !== 'allow' || !text(toolName) || others.length > 0)
      continue;
    const shown = text(ruleContent) ? `${toolName}(${ruleContent})` : `${toolName}`;
    // A settings file that a run wrote in its worktree would be committed with its work.
    return { shown, update: process.env[HEADLESS_MARK] ? { ...update, destination: 'session' } : update };
  }
  return undefined;
}

function contentOf(tool: string, input: Payload): Content {
  const command = text(input.command);
  const isPlain = Object.entries(input).every(
    ([name, value]) => PLAIN_COMMAND_FIELDS.includes(name) || !value,
  );
  if (command && isPlain && /^(Bash|PowerShell)$/.test(tool)) return { detail: command, format: 'command' };
  const summary = callOf({ tool_input: input }).toolSummary ?? JSON.stringify(input);
  return { summary, ...(diffOf(tool, input) ?? { detail: JSON.stringify(input, null, 2), format: 'json' }) };
}

function diffOf(tool: string, input: Payload): Content | undefined {
  const path = text(input.file_path);
  const [before, after] = (path && versionsOf(tool, input, path)) || [];
  if (!path || before === undefined || after === undefined) return undefined;
  const clip = (version: string): string => version.slice(0, DIFFED_CHARS);
  const options = { timeout: DIFF_TIMEOUT_MS, headerOptions: FILE_HEADERS_ONLY };
  const detail = createPatch(path, clip(before), clip(after), undefined, undefined, options);
  const cut = Math.max(before.length, after.length) > DIFFED_CHARS;
  return detail === undefined ? undefined : { detail, format: 'diff', cut };
}

/** The file as it is and as it would be, or else only the part that an edit replaces. */
function versionsOf(tool: string, input: Payload, path: string): [string?, string?] {
  const { content, old_string: from, new_string: to, replace_all: isEverywhere } = input;
  if (tool === 'Write' && typeof content === 'string') return [presentText(path), content];
  if (tool !== 'Edit' || typeof from !== 'string' || typeof to !== 'string') return [];
  const file = presentText(path);
  if (from && file?.includes(from))
    return [file, isEverywhere ? file.replaceAll(from, () => to) : file.replace(from, () => to)];
  return isEverywhere ? [] : [from && `${from}\n`, to && `${to}\n`];
}

/** Empty for a file that is not there, and nothing for one that cannot be compared. */
function presentText(path: string): string | undefined {
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) return '';
    return found.isFile() && found.size <= DIFFED_CHARS ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}
