import { ChevronDown } from 'lucide-react';
import {
  type ComponentProps,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { useKitText } from './strings.ts';

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: { value: Value; label: string; hint?: string }[];
  onChange(value: Value): void;
}

export function Segmented<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>) {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value} className="segment" title={option.hint}>
          <input
            type="radio"
            name={name}
            checked={option.value === value}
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
}: ChoiceProps<Value>) {
  return (
    <span className="select">
      <select
        aria-label={label}
        value={value}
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

type Labelled = { label: string; hint?: ReactNode };

/** A labelled text box for a form. */
export function Field({ label, hint, ...input }: ComponentProps<'input'> & Labelled) {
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
  /** Gives undefined if it was not saved, as `act` does. */
  onCommit(value: number): Promise<unknown>;
}

/** A whole number that is saved on Enter, or on leaving the box or the page. Otherwise it shows what is saved. */
export function NumberInput({ name, label, value, min = 1, onCommit }: NumberInputProps) {
  const text = useKitText();
  const box = useRef<HTMLInputElement>(null);
  const saved = useRef(value);
  const commit = async (): Promise<void> => {
    const input = box.current;
    if (!input || input.valueAsNumber === value) return;
    const typed = input.value;
    const isSaved = input.validity.valid && (await onCommit(input.valueAsNumber));
    if (!isSaved && input.value === typed) input.value = String(saved.current);
  };
  useEffect(() => {
    saved.current = value;
    if (box.current) box.current.value = String(value);
  }, [value]);
  // A box gets no blur when its tab is closed, or when Back takes its page away.
  const leave = useEffectEvent(() => document.activeElement === box.current && commit());
  useLayoutEffect(() => {
    const onHide = (): unknown => document.hidden && leave();
    document.addEventListener('visibilitychange', onHide);
    return () => {
      document.removeEventListener('visibilitychange', onHide);
      void leave();
    };
  }, []);
  return (
    <input
      ref={box}
      name={name}
      className="input number"
      type="number"
      required
      min={min}
      aria-label={label}
      title={text.wholeNumber(min)}
      defaultValue={value}
      onBlur={commit}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.reportValidity() && commit()}
    />
  );
}

export function optionsOf<Value extends string>(labels: Record<Value, string>) {
  return (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }));
}

interface FormChoiceProps extends Pick<ChoiceProps<string>, 'label' | 'options'> {
  name: string;
  initial: string;
  onChange?(value: string): void;
}

/** A drop-down list whose value goes into the form. */
export function Choice({ name, label, options, initial, onChange }: FormChoiceProps) {
  const [value, setValue] = useState(initial);
  const choose = (chosen: string): void => {
    setValue(chosen);
    onChange?.(chosen);
  };
  return (
    <div className="spread form-choice">
      <span aria-hidden>{label}</span>
      <Select label={label} value={value} options={options} onChange={choose} />
      <input type="hidden" name={name} value={value} />
    </div>
  );
}

/** A `Field` of several lines. */
export function Lines({ label, hint, className = '', ...area }: ComponentProps<'textarea'> & Labelled) {
  const id = useId();
  return (
    <div className="field lines">
      <label htmlFor={id}>{label}</label>
      <textarea
        id={id}
        className={`input ${className}`}
        rows={2}
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...area}
      />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** It opens for a wrong value inside, which the browser could not point to while it was hidden. */
export function Collapsible({ title, children }: { title: string; children: ReactNode }) {
  return (
    <details
      className="form-collapsible"
      onInvalid={({ currentTarget }) => currentTarget.toggleAttribute('open', true)}
    >
      <summary>{title}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
