// OpenCode's prompts as requests, and the person's decisions as its replies.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Asked, Decision } from '../../../core/requests/request.ts';
import { bounded, text } from '../../hooks/protocol.ts';
import type { Permission, Questions } from './opencode.ts';

/** The tool call that a prompt is about. */
export interface Call {
  tool: string;
  args: unknown;
}

export interface Prompt {
  asked: Asked;
  /** `note` is a reason that the reply has no room for. */
  replyTo(decision: Decision): { url: string; body?: object; note?: string };
}

const asJson = (value: unknown): string => JSON.stringify(value, null, 2);

/** All that a Yes would let happen. Allowing a folder also runs the call that wants it. */
function subjectOf({ permission, patterns, metadata }: Permission, call?: Call) {
  const [command, diff] = [text(metadata.command), text(metadata.diff)];
  const summary = `${permission} ${patterns.join(', ')}`;
  if (diff) return { format: 'diff', detail: diff, summary: patterns.join(', ') } as const;
  if (!command) return { format: 'json', detail: asJson(call?.args ?? metadata), summary } as const;
  const folder = text(Object(call?.args).workdir);
  const detail = folder ? `# in ${JSON.stringify(folder)}\n${command}` : command;
  return { format: 'command', detail, summary: permission === 'bash' ? undefined : summary } as const;
}

export function permissionPrompt(request: Permission, call?: Call): Prompt {
  const { id, permission, always } = request;
  const rule = always.length > 0 ? `${permission}: ${always.join(', ')}` : undefined;
  return {
    asked: bounded({
      kind: 'permission',
      tool: call?.tool ?? permission,
      always: rule,
      ...subjectOf(request, call),
    }),
    replyTo: ({ decision, text: reason }) => ({
      url: `/permission/${id}/reply`,
      // The hub gives every denial a text. Without one, the turn would end.
      body:
        decision === 'deny'
          ? { reply: 'reject', message: reason }
          : { reply: decision === 'always' ? 'always' : 'once' },
    }),
  };
}

/** OpenCode asks about a plan as it asks any question, and names the plan's file only in the words. */
function planIn(question: string, worktree: string): string {
  const [, path = ''] = /^Plan at (.+) is complete\./.exec(question) ?? [];
  try {
    return readFileSync(resolve(worktree, path), 'utf8');
  } catch {
    return question;
  }
}

export function questionPrompt(
  { id, questions }: Questions,
  call: Call | undefined,
  worktree: string,
): Prompt {
  const tool = call?.tool ?? 'question';
  const words = questions.map(({ question }) => question).join('\n\n');
  const isPlan = tool === 'plan_exit';
  const subject = isPlan
    ? ({ kind: 'plan', detail: planIn(words, worktree) } as const)
    : ({ kind: 'question', detail: words, questions } as const);
  return {
    asked: bounded({ tool, format: 'markdown', ...subject }),
    // A reason must not go as the answer: to a plan, any answer but "No" is a Yes.
    replyTo: ({ decision, answers, text: note }) =>
      decision === 'deny'
        ? { url: `/question/${id}/reject`, note }
        : { url: `/question/${id}/reply`, body: { answers: isPlan ? [['Yes']] : answers } },
  };
}
