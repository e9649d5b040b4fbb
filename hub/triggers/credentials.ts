// A source's secret and token, which are stored apart from its trigger.
import type { Language, Localized } from '../../core/language.ts';
import { type Source, type Trigger, takesWebhooks } from '../../core/triggers/trigger.ts';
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

/** Says so if the trigger lacks something that its source cannot work without. */
export function missingSecret({ id, source }: Trigger, secrets: Secrets, language: Language) {
  const needed = takesWebhooks(source) ? 'secret' : source.type === 'slack' ? 'token' : undefined;
  if (!needed || secrets[needed]) return undefined;
  return MISSING[language](needed, `pchat trigger edit ${id} --${needed}-env NAME`);
}
