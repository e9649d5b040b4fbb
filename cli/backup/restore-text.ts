import type { Language } from '../../core/language.ts';
import { BACKUP_WORDS, type BackupWords } from '../../core/wording/backup.ts';
import type { Obstacles, Restored } from '../../hub/backup/restore.ts';
import { CATALOG } from '../../hub/capabilities.ts';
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

export function restoredText(done: Restored, language: Language): string {
  const words = BACKUP_WORDS[language];
  return [
    words.restored(timeOf(done.about.createdAt), words.holds(done)),
    ...(done.kept ? [words.kept(done.kept)] : []),
    ...[words.startHub, ...stepsAfter(done, language)].map((step) => `- ${step}`),
  ].join('\n');
}

/** What the person has to do to get each thing going again. */
export function stepsAfter(done: Restored, language: Language): string[] {
  const words = BACKUP_WORDS[language];
  const declared = CATALOG.declared.flatMap((each) => each.restoreSteps?.(done) ?? []);
  return [
    ...(done.stricter.length > 0 ? [words.stricter(done.stricter)] : []),
    ...(done.tables.get('sessions')?.size ? [words.sessionsPaused] : []),
    ...declared.map((step) => oneLine(step[language])),
  ];
}
