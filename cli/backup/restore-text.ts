import { secretsNeeded, trigger } from '../../core/triggers/trigger.ts';
import type { BackupWords } from '../../core/wording/backup.ts';
import { BRAIN_SETTINGS } from '../../hub/backup/contents.ts';
import type { Obstacles, Restored } from '../../hub/backup/restore.ts';
import { oneLine } from '../output.ts';

const SHOWN_LINES = 20;

const timeOf = (at = 0): string => new Date(at).toLocaleString();

export function obstaclesText({ hubIsRunning, newer }: Obstacles, words: BackupWords): string {
  const listed = newer
    .slice(0, SHOWN_LINES)
    .map(
      ({ subject, kind, count = 0, at }) => `  ${oneLine(subject)}: ${words.newer[kind](count, timeOf(at))}`,
    );
  return [
    hubIsRunning && words.hubIsRunning,
    newer.length > 0 && words.hasNewer,
    ...listed,
    newer.length > SHOWN_LINES && `  ${words.more(newer.length - SHOWN_LINES)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function restoredText(done: Restored, words: BackupWords): string {
  return [
    words.restored(timeOf(done.about.createdAt), words.holds(done)),
    ...(done.kept ? [words.kept(done.kept)] : []),
    ...[words.startHub, ...stepsAfter(done, words)].map((step) => `- ${step}`),
  ].join('\n');
}

/** What the person has to do to get each thing going again. */
export function stepsAfter(
  { tables, places, brokenSnapshots, stricter }: Restored,
  words: BackupWords,
): string[] {
  const has = (table: string): boolean => !!tables.get(table)?.size;
  const triggers = [...(tables.get('triggers')?.values() ?? [])];
  const steps = [
    stricter.length > 0 && words.stricter(stricter),
    has('sessions') && words.sessionsPaused,
    ...triggers.map((row) => triggerStep(row, words)),
    JSON.stringify(triggers).includes('://REMOVED@') && words.passwordRemoved,
    has('webhookListener') && words.listenerOff,
    has('alertChannels') && words.alertAddresses,
    places.includes(BRAIN_SETTINGS) && words.brainOff,
    brokenSnapshots > 0 && words.brokenSnapshots(brokenSnapshots),
  ];
  return steps.filter((step) => typeof step === 'string');
}

function triggerStep(row: unknown, words: BackupWords): string | undefined {
  const { data } = trigger.safeParse(row);
  if (!data) return undefined;
  const flags = secretsNeeded(data).map((name) => `--${name}-env NAME`);
  const asks = flags.length > 0 ? words.triggerAsks(data.id, flags.join(' ')) : '';
  return words.triggerPaused(oneLine(data.name), data.id) + asks;
}
