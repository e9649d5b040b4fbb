import type { Machine } from '../../clients/install/installer.ts';
import type { Check, Repair } from '../../core/api/setup.ts';
import { messageOf } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import { type HubClient, HubUnreachable } from '../../host/hub-client.ts';
import { quoteForShell } from '../../host/launcher.ts';

export interface CheckContext {
  machine: Machine;
  /** A check may run in `pchat doctor` with no hub, so it reaches the hub as any other caller does. */
  hub: HubClient;
  token?: string;
}

/** A name, a path or an error reads the same in every language. */
export type Words = Localized | string;

/** Advice, or a repair, whose command is then the advice. */
export type Fix = Words | Repair;

export type Verdict =
  { result: 'pass'; detail: Words } | { result: 'warn' | 'fail'; detail: Words; fix: Fix };
export type Finding = Verdict & { id: string; title: Words };

/** Looks at one matter. It may have nothing to say, or one thing for each client or project. */
export type Checker = (context: CheckContext) => Promise<Finding[]>;

export const pass = (detail: Words): Verdict => ({ result: 'pass', detail });
export const warn = (detail: Words, fix: Fix): Verdict => ({ result: 'warn', detail, fix });
export const fail = (detail: Words, fix: Fix): Verdict => ({ result: 'fail', detail, fix });

export function runCommand(command: string): Localized {
  return { en: `Run: ${command}`, zh: `请运行：${command}` };
}

export function missing(path: string): Localized {
  return { en: `${path} is missing.`, zh: `缺少 ${path}。` };
}

function wordsOf(error: unknown): Words {
  const en = messageOf(error);
  return error instanceof HubUnreachable ? { en, zh: '连不上 Hub。' } : en;
}

/** A checker with one verdict. An error that it throws is a failure, with `fix` as its remedy. */
export function check(
  about: { id: string; title: Words; fix: Fix },
  judge: (context: CheckContext) => Promise<Verdict | undefined>,
): Checker {
  return async (context) => {
    const verdict = await judge(context).catch((error: unknown) => fail(wordsOf(error), about.fix));
    return verdict ? [{ id: about.id, title: about.title, ...verdict }] : [];
  };
}

function commandOf({ action, clients, projects, launcherOnly }: Repair, platform: NodeJS.Platform): string {
  const flags = projects.map(
    (path) => `--project ${platform === 'win32' ? `"${path}"` : quoteForShell(path)}`,
  );
  return ['pchat', action, ...clients, ...flags, ...(launcherOnly ? ['--launcher'] : [])].join(' ');
}

export function wordFinding(finding: Finding, { language, platform }: Machine): Check {
  const word = (words: Words): string => (typeof words === 'string' ? words : words[language]);
  const { id, title, result, detail } = finding;
  const worded = { id, title: word(title), result, detail: word(detail) };
  if (finding.result === 'pass') return worded;
  const { fix } = finding;
  return typeof fix === 'object' && 'action' in fix
    ? { ...worded, fix: word(runCommand(commandOf(fix, platform))), repair: fix }
    : { ...worded, fix: word(fix) };
}
