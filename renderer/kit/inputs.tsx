import { ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { useKitText } from './strings.ts';

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: { value: Value; label: string; hint?: string }[];
  onChange(value: Value): void;
  disabled?: boolean;
}

export function Segmented<Value extends string>({
  label,
  value,
  options,
  onChange,
  disabled,
}: ChoiceProps<Value>) {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value} className="segment" title={option.hint}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            disabled={disabled}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}

export function Select<Value extends string | number>({
  label,
  value,
  options,
  onChange,
  disabled,
}: ChoiceProps<Value>) {
  return (
    <span className="select">
      <select
        aria-label={label}
        value={value}
        disabled={disabled}
        onChange={({ target }) => onChange(options[target.selectedIndex]?.value ?? value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

interface SwitchProps {
  label: string;
  /** For a switch whose row already says what it is. */
  hideLabel?: boolean;
  checked: boolean;
  onChange(checked: boolean): void;
  disabled?: boolean;
}

export function Switch({ label, hideLabel, checked, onChange, disabled }: SwitchProps) {
  return (
    <label className="switch" title={label}>
      <span className={hideLabel ? 'visually-hidden' : undefined}>{label}</span>
      <button
        type="button"
        role="switch"
        aria-checked={checked}
        disabled={disabled}
        onClick={() => onChange(!checked)}
      />
    </label>
  );
}

/** A labelled text box for a form. */
export function Field({
  label,
  hint,
  ...input
}: ComponentProps<'input'> & { label: string; hint?: ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className="input"
        autoComplete="off"
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...input}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface NumberInputProps {
  /** The field that it fills, so that an error can name it by its label. */
  name: string;
  label: string;
  value: number;
  min?: number;
  onCommit(value: number): void;
}

/** A whole number that is saved on Enter or on leaving the box. */
export function NumberInput({ name, label, value, min = 1, onCommit }: NumberInputProps) {
  const text = useKitText();
  const commit = (input: HTMLInputElement): void => {
    if (!input.validity.valid) input.value = String(value);
    else if (input.valueAsNumber !== value) onCommit(input.valueAsNumber);
  };
  return (
    <input
      key={value}
      name={name}
      className="input number"
      type="number"
      required
      min={min}
      aria-label={label}
      title={text.wholeNumber(min)}
      defaultValue={value}
      onBlur={({ currentTarget }) => commit(currentTarget)}
      onKeyDown={({ key, currentTarget }) =>
        key === 'Enter' && currentTarget.reportValidity() && commit(currentTarget)
      }
    />
  );
}
