import type { ChecklistView, GoalView } from '../../core/api/goals.ts';
import type { AuditEntry } from '../../core/goals/audit.ts';
import type { Proposal } from '../../core/session/session.ts';
import { visibleCommand } from '../../core/text/visible.ts';
import { oneLine } from '../output.ts';

const RUNS_AS_YOU = "The verifier runs the agent's code as you, outside the agent's sandbox.";

function rows(table: Record<string, (string | undefined)[] | undefined>): string[] {
  return Object.entries(table).flatMap(([label, values = []]) =>
    values.flatMap((value) => (value ? [`  ${label.padEnd(10)} ${oneLine(value)}`] : [])),
  );
}

export function describeGoal(goal: GoalView, card: string | null): string {
  if (card) return card.trimEnd();
  if (!goal.text) return 'No goal.';
  const details = rows({
    reason: [goal.reason ?? undefined],
    workspace: [goal.workspace],
    verify: goal.verify?.map(({ command }) => visibleCommand(command)),
    protect: [
      ...(goal.defaults ? ["the tests and their runner's settings", ...goal.defaults.reached] : []),
      ...(goal.protect ?? []).map((glob) =>
        goal.unmatched?.includes(glob) ? `${glob} (matches no file)` : glob,
      ),
    ],
    tests: [goal.defaults?.tests === undefined ? undefined : `at least ${goal.defaults.tests} must run`],
    allow: goal.allow,
    floor: goal.floors?.map(({ name, min }) => `${name} ≥ ${min}`),
    failures: [`${goal.failures} of ${goal.maxRetries} in a row`],
  });
  return [
    `${goal.state}: ${oneLine(goal.text)}`,
    ...details,
    ...(goal.state === 'failed' ? [] : [RUNS_AS_YOU]),
  ].join('\n');
}

export function describeChecklist({ checklist, candidates, unclear, sharedWith }: ChecklistView): string {
  const lines = checklist
    ? [
        `Checklist: ${checklist.done} of ${checklist.total} done`,
        ...rows({ file: [checklist.path], next: [checklist.next] }),
      ]
    : unclear
      ? [
          'Choose a checklist with --checklist FILE, or --no-checklist:',
          ...rows({ found: candidates.map(({ path }) => path) }),
        ]
      : [];
  if (sharedWith.length > 0)
    lines.push(`Warning: this workspace is shared with ${oneLine(sharedWith.join(', '))}.`);
  return lines.join('\n');
}

export function describeProposal(
  token: string,
  { id, proposal, workspace }: { id: string; proposal: Proposal; workspace?: string },
): string {
  // Quoted, so that a line break in a command is seen.
  const verify = proposal.verify.map((command) => visibleCommand(JSON.stringify(command)));
  return [
    `The agent proposes: ${oneLine(proposal.text)}`,
    ...rows({
      workspace: [workspace && visibleCommand(workspace)],
      verify,
      protect: proposal.protect.map(visibleCommand),
    }),
    `${RUNS_AS_YOU} To approve: pchat goal ${token} --approve ${id}`,
  ].join('\n');
}

export function describeAudit(rounds: AuditEntry[]): string {
  const entries = rounds.toReversed().flatMap(({ round, at, sent, cause, origin, attempt, result }) => [
    `Round ${round}  ${new Date(at).toLocaleString()}  ${sent.source} ${sent.id}`,
    ...rows({
      'began with': [origin?.text],
      after: [cause?.text],
      commit: [attempt?.commit ?? undefined],
      sent: [sent.text],
      reported: [result?.text],
    }),
  ]);
  return entries.join('\n') || 'No automatic round yet.';
}
