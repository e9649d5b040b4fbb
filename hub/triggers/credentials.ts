// A source's secret and token, which are stored apart from its trigger.
import { ApiError } from '../../core/errors.ts';
import { inEachLanguage, type Localized } from '../../core/language.ts';
import { type Source, secretsNeeded, type Trigger } from '../../core/triggers/trigger.ts';
import type { Secrets } from './sources/source.ts';

const MISSING: Localized<(name: keyof Secrets, command: string) => string> = {
  en: (name, command) =>
    `Its ${name} is missing, as after a restore. Give it again with Edit, or: ${command}`,
  zh: (name, command) =>
    `缺少${name === 'secret' ? '密钥' : '令牌'}（例如在恢复备份之后）。请通过「编辑」重新提供，或运行：${command}`,
};

export function splitSecrets(whole: Source): { source: Source; given: Secrets } {
  const { secret, token, ...source } = whole as Source & Secrets;
  return { source: source as Source, given: { secret, token } };
}

export function withTokenNoted(trigger: Trigger, { token }: Secrets): Trigger {
  return token && trigger.source.type === 'github' ? { ...trigger, hasOwnToken: true } : trigger;
}

/** Says so if the trigger lacks something that its source cannot work without. */
export function missingSecret(trigger: Trigger, secrets: Secrets): Localized | undefined {
  const missing = secretsNeeded(trigger).find((name) => !secrets[name]);
  return (
    missing &&
    inEachLanguage(MISSING, (word) => word(missing, `pchat trigger edit ${trigger.id} --${missing}-env NAME`))
  );
}

export function requireSecrets(trigger: Trigger, secrets: Secrets): void {
  const missing = missingSecret(trigger, secrets);
  if (missing) throw new ApiError(409, 'needs_secret', missing);
}
