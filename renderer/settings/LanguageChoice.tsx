import { changeSettings } from '../../core/api/hub.ts';
import { Segmented } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { useHub } from '../live/store.ts';
import { useSettingsText } from './strings.ts';

export function LanguageChoice() {
  const text = useSettingsText();
  const value = useHub((state) => state.settings.language);
  return (
    <Segmented
      label={text.language}
      value={value}
      options={[
        { value: 'auto', label: text.system },
        { value: 'zh', label: '中文' },
        { value: 'en', label: 'English' },
      ]}
      onChange={(language) => act(changeSettings, { language })}
    />
  );
}

/** Why a chosen language is not the one in force, when it is not. */
export function useLanguageOverride(): string | undefined {
  const text = useSettingsText();
  return useHub(({ settings, language }) =>
    ['auto', language].includes(settings.language) ? undefined : text.languageForced,
  );
}
