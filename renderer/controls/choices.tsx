import { intervalChoicesMs } from '../../core/session/controls.ts';
import { MODE_IDS, type Settings } from '../../core/settings.ts';
import { formatSpan } from '../kit/format.ts';
import { Segmented, Select } from '../kit/inputs.tsx';
import { useLanguage } from '../kit/text.ts';
import { modeLabel } from './modes.ts';
import { useControlsText } from './strings.ts';

interface ChoiceProps<Value> {
  value: Value;
  onChange(value: Value): void;
}

export function useModeOptions() {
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
