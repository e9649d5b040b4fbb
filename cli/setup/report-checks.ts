import type { Check } from '../../core/api/setup.ts';
import type { Language, Localized } from '../../core/language.ts';
import { type JsonOption, oneLine, report } from '../output.ts';

const RESULTS: Localized<Record<Check['result'], string>> = {
  en: { pass: 'PASS', warn: 'WARN', fail: 'FAIL' },
  zh: { pass: '通过', warn: '警告', fail: '失败' },
};

function lines({ result, title, detail, fix }: Check, language: Language): string[] {
  return [`${RESULTS[language][result]}  ${title} — ${oneLine(detail)}`, ...(fix ? [`      → ${fix}`] : [])];
}

export function reportChecks(options: JsonOption, checks: Check[], language: Language): void {
  const failed = checks.filter(({ result }) => result === 'fail').length;
  const summary = {
    en: `${checks.length} checks, ${failed} failed.`,
    zh: `共 ${checks.length} 项检查，${failed} 项未通过。`,
  }[language];
  const failure = failed > 0 && { ok: false, error: { code: 'check_failed', message: summary } };
  report(
    options,
    { checks, ...failure },
    [...checks.flatMap((check) => lines(check, language)), '', summary].join('\n'),
  );
  if (failure) process.exitCode = 1;
}
