import { needsPerson } from '../../core/session/controls.ts';
import { allSessions, lastAppearance, useHub } from '../live/store.ts';
import { useAppText } from './strings.ts';

/** Keeps the document's language, theme and title in step with the hub. */
export function followAppearance(): void {
  applyAppearance();
  useHub.subscribe((live, before) => {
    if (live.language !== before.language || live.settings !== before.settings) applyAppearance();
    const waiting = allSessions(live).filter(needsPerson).length;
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
