// Running a goal's commands, and reading its floors from what they print.
import { ApiError } from '../../core/errors.ts';
import type { Floor, GoalSpec } from '../../core/goals/goal.ts';
import { readNumber } from '../../core/goals/output.ts';
import { withinTime } from '../kit/time-limit.ts';
import { type Place, type Ran, runCommand } from './verifier.ts';

const PATTERN_LIMIT_MS = 2000;

export async function runAll(
  spec: GoalSpec,
  place: Place,
  { stopAtFailure }: { stopAtFailure: boolean },
): Promise<Ran[]> {
  const all: Ran[] = [];
  for (const { command, timeoutMs = spec.timeoutMs } of spec.verify) {
    const ran = await runCommand(command, timeoutMs, place);
    all.push(ran);
    if (stopAtFailure && ran.run.outcome !== 'passed') break;
  }
  return all;
}

/** Each floor's number, from its own command or else from what the verifiers printed. */
export async function measure(
  spec: GoalSpec,
  ran: Ran[],
  place: Place,
): Promise<{ values: (number | null)[]; missing: Ran[] }> {
  const values: (number | null)[] = [];
  const missing: Ran[] = [];
  for (const floor of spec.floors) {
    const own = floor.command ? await runCommand(floor.command, spec.timeoutMs, place) : undefined;
    if (own?.run.outcome === 'missing') missing.push(own);
    const output = (own ? [own] : ran).map(({ tail }) => tail).join('\n');
    values.push(withinTime(PATTERN_LIMIT_MS, () => readNumber(floor, output)) ?? null);
  }
  return { values, missing };
}

export function needsOutput({ min, command }: Floor): boolean {
  return min === undefined && !command;
}

/** Gives each floor that has no minimum the number that it has now. */
export async function withFloors(spec: GoalSpec, ran: Ran[], place: Place): Promise<GoalSpec> {
  if (spec.floors.every(({ min }) => min !== undefined)) return spec;
  const { values } = await measure(spec, ran, place);
  const floors = spec.floors.map((floor, at) => {
    const min = floor.min ?? values[at];
    if (typeof min === 'number') return { ...floor, min };
    const message = `floors: the output has no number for "${floor.name}" (${floor.pattern}). Correct the pattern, give a minimum, or leave the floor out.`;
    throw new ApiError(400, 'floor_not_found', message);
  });
  return { ...spec, floors };
}
