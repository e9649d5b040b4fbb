import type { Language } from '../../core/language.ts';
import { useHub } from '../live/store.ts';

export { plural } from '../../core/language.ts';

export function useLanguage(): Language {
  return useHub((state) => state.language);
}

/**
 * Declares a feature's words and returns the hook that reads them. Chinese must match English key for key,
 * or the type check fails. Outside a component, read them with `.now()`.
 */
export function defineText<Text>(text: { en: Text; zh: NoInfer<Text> }) {
  // biome-ignore lint/correctness/noComponentHookFactories: called once for each module, never in a render
  const useText = (): Text => text[useLanguage()];
  return Object.assign(useText, { now: (): Text => text[useHub.getState().language] });
}
