import { parseDuration } from '../../core/triggers/duration.ts';
import type { Typed } from '../kit/FormDialog.tsx';
import { useFormText } from './form-strings.ts';

export function readDurationMs(typed: Typed, name: string): number | undefined {
  const given = typed.text(name);
  const ms = given === undefined ? undefined : parseDuration(given);
  if (given && ms === undefined) throw new Error(useFormText.now().badDuration(given));
  return ms;
}
