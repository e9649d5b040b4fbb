export const LANGUAGES = ['zh', 'en'] as const;
export type Language = (typeof LANGUAGES)[number];

/** One thing, worded in every language. */
export type Localized<T = string> = Record<Language, T>;

/** Reads `zh`, `ZH-cn` or `en_US.UTF-8`; anything else is no choice at all. */
export function parseLanguage(tag: string | undefined): Language | undefined {
  return LANGUAGES.find((language) => tag?.trim().toLowerCase().startsWith(language));
}

/** "1 round", "2 rounds". */
export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** One text of a word list, in every language. */
export function inEachLanguage<Words>(list: Localized<Words>, word: (words: Words) => string): Localized {
  return { en: word(list.en), zh: word(list.zh) };
}
