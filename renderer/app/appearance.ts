import { lastAppearance, sessionsInNeed, useHub } from '../live/store.ts';
import { useAppText } from './strings.ts';

/** Keeps the document's language, theme and title in step with the hub. */
export function followAppearance(): void {
  applyAppearance();
  useHub.subscribe((state, before) => {
    if (state.language !== before.language || state.settings !== before.settings) applyAppearance();
    const waiting = sessionsInNeed(state).length;
    const title = `${waiting ? `(${waiting}) ` : ''}${useAppText.now().product}`;
    if (document.title !== title) document.title = title;
  });
}

function applyAppearance(): void {
  const { language, settings } = useHub.getState();
  document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en';
  document.documentElement.dataset.theme = settings.theme;
  lastAppearance.write({ language, theme: settings.theme });
}
