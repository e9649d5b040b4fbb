import { chooseMode, listModes } from '../../core/api/context.ts';
import { configure } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { intervalChoicesMs } from '../../core/session/controls.ts';
import { MODE_IDS, type Settings } from '../../core/settings.ts';
import { formatSpan } from '../kit/format.ts';
import { Segmented, Select } from '../kit/inputs.tsx';
import { useLanguage } from '../kit/text.ts';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { modeLabel } from './modes.ts';
import { useControlsText } from './strings.ts';

interface ChoiceProps<Value> {
  value: Value;
  onChange(value: Value): void;
}

function useModeOptions() {
  const text = useControlsText();
  const language = useLanguage();
  return MODE_IDS.map((id) => ({
    value: id,
    label: modeLabel(id, language),
    hint: text.modeHints[id],
  }));
}

export function ModeChoice(props: ChoiceProps<Settings['continueMode']>) {
  return <Segmented label={useControlsText().mode} options={useModeOptions()} {...props} />;
}

export function IntervalChoice(props: ChoiceProps<number>) {
  const text = useControlsText();
  const options = intervalChoicesMs(props.value).map((value) => ({
    value,
    label: value ? text.every(formatSpan(value)) : text.intervalAuto,
  }));
  return <Select label={text.interval} options={options} {...props} />;
}

const CUSTOM = 'custom:';
const MAX_SEGMENTS = 5;

/** The three built-in modes, and beside them the ones that are files. */
export function SessionModeChoice({ session }: { session: SessionView }) {
  const { token, continueMode, customMode } = session;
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
  const value = customMode ? CUSTOM + customMode.name : continueMode;
  const Choice = options.length > MAX_SEGMENTS ? Select : Segmented;
  return <Choice label={text.mode} options={options} value={value} onChange={choose} />;
}
