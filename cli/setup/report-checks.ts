import type { Check } from '../../core/api/setup.ts';
import type { Language } from '../../core/language.ts';
import { type JsonOption, oneLine, report } from '../output.ts';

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
