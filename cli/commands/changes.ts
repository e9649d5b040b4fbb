import { Readable } from 'node:stream';
import type { Command } from 'commander';
import {
  type ChangedFile,
  type ChangesView,
  listPoints,
  readDiff,
  restorePoint,
  type Undone,
} from '../../core/api/changes.ts';
import { ApiError, codeOf } from '../../core/errors.ts';
import { LANGUAGES, type Language, type Localized, plural } from '../../core/language.ts';
import { LEFT_OUT, NO_POINTS, UNDO_ACTIONS, UNDO_NOTES } from '../../core/wording/changes.ts';
import { callHub } from '../hub.ts';
import {
  confirm,
  JSON_FLAG,
  type JsonOption,
  languageFor,
  oneLine,
  printStream,
  report,
  tell,
} from '../output.ts';

interface DiffOptions extends JsonOption {
  from?: string;
  to?: string;
  stat?: boolean;
  points?: boolean;
}

interface UndoOptions extends JsonOption {
  to?: string;
  dryRun?: boolean;
  yes?: boolean;
}

const WORDS = {
  en: {
    kinds: { start: 'start', report: 'report', undo: 'before an undo', undone: 'after an undo' },
    files: (count: number) => plural(count, 'file'),
    noChanges: 'No file has changed.',
    binary: 'binary',
    cut: (path: string) => `The patch of ${path} is too large to print.`,
    unsaved: 'Not saved',
    leftAlone: 'Left as it is',
    nothing: 'There is nothing to undo.',
    would: 'Would undo:',
    did: 'Undone:',
    redo: (command: string) => `To undo this: ${command}`,
  },
  zh: {
    kinds: { start: '开始', report: '汇报', undo: '撤销前', undone: '撤销后' },
    files: (count: number) => `${count} 个文件`,
    noChanges: '没有文件发生变化。',
    binary: '二进制',
    cut: (path: string) => `${path} 的补丁太大，无法打印。`,
    unsaved: '未保存',
    leftAlone: '保持不变',
    nothing: '没有可撤销的改动。',
    would: '将会撤销：',
    did: '已撤销：',
    redo: (command: string) => `要撤销这次操作：${command}`,
  },
};

const inBoth = (word: (language: Language) => string[]): Localized =>
  Object.fromEntries(LANGUAGES.map((language) => [language, word(language).join('\n')])) as Localized;

export function defineDiff(command: Command): void {
  command
    .description("Prints what has changed in a chat's folder since it started.")
    .argument('<token>', 'the full token of the chat')
    .option('--points', 'list its restore points instead')
    .option('--from <point>', 'compare from this restore point')
    .option('--to <point>', 'up to this one, and not to the files as they are')
    .option('--stat', 'only the files, with the lines added and removed')
    .option(...JSON_FLAG)
    .action(async (token: string, options: DiffOptions) => {
      if (options.points) {
        const view = await callHub(listPoints, { token });
        return tell(
          options,
          view,
          inBoth((language) => pointLines(view, language)),
        );
      }
      const { files } = await callHub(readDiff, { token, from: options.from, to: options.to });
      const words = WORDS[await languageFor(options)];
      if (options.json || options.stat) {
        const lines = files.map((file) => statLine(file, words.binary));
        return report(options, { files }, lines.join('\n') || words.noChanges);
      }
      for (const { path } of files.filter(({ cut }) => cut)) console.error(words.cut(path));
      // A reader such as `head` may have had enough.
      await printStream(Readable.from(files.map(({ patch }) => patch))).catch((error: unknown) => {
        if (codeOf(error) !== 'EPIPE') throw error;
      });
    });
}

export function defineUndo(command: Command): void {
  command
    .description("Puts a chat's files back as they were before its last change. Commits stay as they are.")
    .argument('<token>', 'the full token of the chat')
    .argument('[paths...]', 'only these files or folders, from the project folder')
    .option('--to <point>', 'go back to this restore point, or to "start"')
    .option('--dry-run', 'only show what would change')
    .option('-y, --yes', 'do not ask')
    .option(...JSON_FLAG)
    .action(async (token: string, given: string[], options: UndoOptions) => {
      const paths = given.length > 0 ? given : undefined;
      const { point, preview } = await chooseUndo(token, paths, options.to);
      const shown = inBoth((language) => undoLines(preview, language, token));
      if (options.dryRun || preview.files.length === 0) return tell(options, preview, shown);
      // It can be undone, so a script needs no --yes.
      if (!options.yes && (await confirm(options, shown, { en: 'Undo these?', zh: '确定撤销？' })) === false)
        return;
      const undone = await callHub(restorePoint, { token, point, paths });
      await tell(
        options,
        undone,
        inBoth((language) => undoLines(undone, language, token)),
      );
    });
}

/** By default the last point, or the one before it if the files are as they were there. */
async function chooseUndo(token: string, paths: string[] | undefined, to: string | undefined) {
  const { points, problem } = await callHub(listPoints, { token });
  const ids = points.map(({ id }) => id);
  const [first, second] = to ? [to === 'start' ? ids[0] : to] : ids.slice(-2).reverse();
  if (!first) throw new ApiError(409, 'no_points', problem ?? NO_POINTS.none);
  const previewOf = (point: string): Promise<Undone> =>
    callHub(restorePoint, { token, point, paths, dryRun: true });
  const preview = await previewOf(first);
  return second && preview.files.length === 0
    ? { point: second, preview: await previewOf(second) }
    : { point: first, preview };
}

function statLine(
  { path, oldPath, status, added, removed, binary }: ChangedFile,
  binaryWord: string,
): string {
  const name = oneLine(oldPath ? `${oldPath} → ${path}` : path);
  const letter = { added: 'A', changed: 'M', removed: 'D', renamed: 'R' }[status];
  return `${letter}  ${name}  ${binary ? binaryWord : `+${added} −${removed}`}`;
}

function pointLines({ points, problem, unsaved }: ChangesView, language: Language): string[] {
  const words = WORDS[language];
  return [
    ...points.map(({ id, at, kind, files, added, removed }) => {
      const counts = files > 0 ? `  ${words.files(files)} +${added} −${removed}` : '';
      return `${id}  ${new Date(at).toLocaleString(language)}  ${words.kinds[kind]}${counts}`;
    }),
    ...unsaved.map(({ path, why }) => `${words.unsaved}: ${oneLine(path)} (${LEFT_OUT[why][language]})`),
    ...(problem || points.length === 0 ? [(problem ?? NO_POINTS.none)[language]] : []),
  ];
}

function undoLines({ files, leftAlone, commits, undo }: Undone, language: Language, token: string): string[] {
  const words = WORDS[language];
  return [
    files.length === 0 ? words.nothing : undo ? words.did : words.would,
    ...files.map(({ path, status }) => `  ${oneLine(path)}: ${UNDO_ACTIONS[status][language]}`),
    ...leftAlone.map(({ path, why }) => `${words.leftAlone}: ${oneLine(path)} (${LEFT_OUT[why][language]})`),
    ...(commits > 0 && files.length > 0 ? [UNDO_NOTES[language].commits(commits)] : []),
    ...(undo ? [words.redo(`pchat undo ${token} --to ${undo}`)] : []),
  ];
}
