import type { TriggerView } from '../../core/api/triggers.ts';
import type { EventRecord } from '../../core/triggers/event.ts';
import { describeSource } from '../../core/triggers/trigger.ts';
import { oneLine } from '../output.ts';

export function triggerText(trigger: TriggerView): string {
  const { id, name, source, target, token, paused, nextAt, url, problem } = trigger;
  const goesTo = target.run ? `a ${target.run.agent} run` : `${target.shepherd ? 'shepherd ' : ''}${token}`;
  return [
    oneLine(
      `${id} ${name}: ${source.type} ${describeSource(source)} -> ${goesTo}${paused ? ' (paused)' : ''}`,
    ),
    nextAt && `  next: ${new Date(nextAt).toLocaleString()}`,
    url && `  url: ${url}`,
    problem && `  problem: ${oneLine(problem)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function eventText({ at, outcome, kind, summary, detail }: EventRecord): string {
  return `${new Date(at).toLocaleString()}  ${outcome.padEnd(10)}  ${oneLine(`${kind}: ${summary}${detail ? ` (${detail})` : ''}`)}`;
}
