import { type Language, parseLanguage } from '../core/language.ts';

/** `PCHAT_LANG`, else the person's setting, else the system's language. */
export function chooseLanguage(setting?: string, env: NodeJS.ProcessEnv = process.env): Language {
  return parseLanguage(env.PCHAT_LANG) ?? parseLanguage(setting) ?? systemLanguage(env);
}

function systemLanguage(env: NodeJS.ProcessEnv): Language {
  // Any Intl object knows the locale, and this one is the lightest: a date format takes 16 ms and 8 MB.
  const locale = env.LC_ALL || env.LC_MESSAGES || env.LANG || new Intl.PluralRules().resolvedOptions().locale;
  return parseLanguage(locale) ?? 'en';
}
