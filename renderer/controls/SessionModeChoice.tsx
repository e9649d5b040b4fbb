import { chooseMode, listModes } from '../../core/api/context.ts';
import { configure } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { MODE_IDS } from '../../core/settings.ts';
import { Segmented, Select } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { useModeOptions } from './choices.tsx';
import { useControlsText } from './strings.ts';

const CUSTOM = 'custom:';
const MAX_SEGMENTS = 5;

/** The three built-in modes, and beside them the ones that are files. */
export function SessionModeChoice({
  session: { token, continueMode, customMode },
}: {
  session: SessionView;
}) {
  const text = useControlsText();
  const files = useRoute(listModes, { token }).data?.modes ?? [];
  const names = new Set([...files, ...(customMode ? [customMode] : [])].map(({ name }) => name));
  const options = [...useModeOptions(), ...[...names].map((name) => ({ value: CUSTOM + name, label: name }))];
  const choose = (value: string): unknown => {
    const builtIn = MODE_IDS.find((id) => id === value);
    return builtIn
      ? act(configure, { token, continueMode: builtIn })
      : act(chooseMode, { token, name: value.slice(CUSTOM.length) });
  };
  const props = {
    label: text.mode,
    options,
    value: customMode ? CUSTOM + customMode.name : continueMode,
    onChange: choose,
  };
  return options.length > MAX_SEGMENTS ? <Select {...props} /> : <Segmented {...props} />;
}
