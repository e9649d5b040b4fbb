import { homedir } from 'node:os';
import { sep } from 'node:path';
import { clientById } from '../../clients/clients.ts';
import type { Check, FileChange, SetupResult } from '../../core/api/setup.ts';
import type { Language, Localized } from '../../core/language.ts';
import { type JsonOption, oneLine, report } from '../output.ts';

const ACTIONS: Record<FileChange['action'], Localized> = {
  create: { en: 'create', zh: '新建' },
  update: { en: 'update', zh: '修改' },
  delete: { en: 'delete', zh: '删除' },
  unchanged: { en: 'up to date', zh: '已是最新' },
  skipped: { en: 'LEFT ALONE', zh: '未改动' },
};

const WORDS = {
  steps: { en: 'Left for you to do:', zh: '还需要你来做：' },
  nothing: {
    en: "Nothing of ours was found in the clients' files.",
    zh: '客户端的文件里没有需要移除的内容。',
  },
  dryRun: { en: 'This was a dry run: nothing was changed.', zh: '这是演练：没有改动任何文件。' },
  backup: { en: 'backup:', zh: '备份：' },
};

function shorten(path: string): string {
  return path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
}

function changeLines(change: FileChange, language: Language, withDiff: boolean): string[] {
  return [
    `  ${ACTIONS[change.action][language]}  ${shorten(change.path)}`,
    ...change.details.map((detail) => `    - ${detail}`),
    ...(change.backup ? [`    ${WORDS.backup[language]} ${shorten(change.backup)}`] : []),
    ...(withDiff && change.diff ? [change.diff.trimEnd().replace(/^/gm, '      ')] : []),
  ];
}

function setupText({ changes, steps }: SetupResult, language: Language, dryRun: boolean): string[] {
  const sections = [...new Set(changes.map(({ client }) => client))].map((id) => [
    clientById(id).label,
    ...changes
      .filter(({ client }) => client === id)
      .flatMap((change) => changeLines(change, language, dryRun)),
  ]);
  if (changes.length === 0) sections.push([WORDS.nothing[language]]);
  if (dryRun) sections.push([WORDS.dryRun[language]]);
  else if (steps.length > 0) {
    sections.push([WORDS.steps[language], ...steps.map(({ text }, index) => `  ${index + 1}. ${text}`)]);
  }
  return sections.map((lines) => lines.join('\n'));
}

/** Prints what an install or an uninstall did. A file that was left alone makes it a failure. */
export function reportSetup(
  options: JsonOption & { dryRun?: boolean },
  result: SetupResult & { notes: string[]; ok?: false; purge?: { deleted: string[]; kept: string[] } },
  language: Language,
): void {
  const text = [...setupText(result, language, options.dryRun ?? false), ...result.notes].join('\n\n');
  const skipped = result.changes.filter(({ action }) => action === 'skipped');
  const message = skipped.map(({ path, details }) => `${path}: ${details.join()}`).join('\n');
  const failure = message ? { ok: false, error: { code: 'file_left_alone', message } } : {};
  report(options, { ...result, ...failure }, text);
  if (!message) return;
  console.error(`pchat: ${message}`);
  process.exitCode = 1;
}

/** PASS, WARN and FAIL are the same in every language, since scripts look for them. */
function lines({ result, title, detail, fix }: Check): string[] {
  return [`${result.toUpperCase()}  ${title} — ${oneLine(detail)}`, ...(fix ? [`      → ${fix}`] : [])];
}

export function reportChecks(options: JsonOption, checks: Check[], language: Language): void {
  const failed = checks.filter(({ result }) => result === 'fail').length;
  const summary = {
    en: `${checks.length} checks, ${failed} failed.`,
    zh: `共 ${checks.length} 项检查，${failed} 项未通过。`,
  }[language];
  const failure = failed > 0 && { ok: false, error: { code: 'check_failed', message: summary } };
  report(options, { checks, ...failure }, [...checks.flatMap(lines), '', summary].join('\n'));
  if (failure) process.exitCode = 1;
}
