// What a session is told of its restore points.
import type { ChangedFile } from '../api/changes.ts';
import type { Localized } from '../language.ts';
import { clipToBytes } from '../limits.ts';
import { visibleText } from '../text/visible.ts';
import { UNDO_ACTIONS, UNDO_NOTES } from '../wording/changes.ts';
import { quoted } from '../wording/markers.ts';
import { addNote, type Transaction } from './transaction.ts';

const FILES_NAMED = 20;
const PATH_BYTES = 200;
const UNDOS_TOLD = 3;

/** Said once for each cause, and not at every report. */
export function noteNoPoints(tx: Transaction, cause: string, why: Localized): void {
  if (tx.session.noPoints === cause) return;
  tx.session.noPoints = cause;
  addNote(tx, 'no-points', why[tx.language]);
}

/** The agent hears of it with its next message. A message of its own would set it to work on what was just undone. */
export function noteUndo(
  tx: Transaction,
  { files, commits, workspace }: { files: ChangedFile[]; commits: number; workspace: string },
): void {
  const { session, language } = tx;
  const words = UNDO_NOTES[language];
  const named = files
    .slice(0, FILES_NAMED)
    .map(
      ({ path, status }) =>
        `${clipToBytes(visibleText(path), PATH_BYTES)}: ${UNDO_ACTIONS[status][language]}`,
    );
  if (files.length > named.length) named.push(words.more(files.length - named.length));
  const aboutCommits = commits > 0 ? [words.commits(commits)] : [];
  const toAgent = [words.toAgent(workspace), quoted(named.join('\n')), ...aboutCommits].join('\n');
  session.undone = [...(session.undone ?? []), toAgent].slice(-UNDOS_TOLD);
  addNote(tx, 'undo', [words.toPerson(files.length), ...aboutCommits].join(' '));
}
