// The parts of a form that `FormDialog` reads by name. The one-line `Field` is in inputs.tsx.
import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { Select } from './inputs.tsx';

export function optionsOf<Value extends string>(labels: Record<Value, string>) {
  return (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }));
}

interface ChoiceProps {
  name: string;
  label: string;
  options: { value: string; label: string }[];
  initial: string;
  onChange?(value: string): void;
}

/** A drop-down list whose value goes into the form. */
export function Choice({ name, label, options, initial, onChange }: ChoiceProps) {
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

export function Lines({
  label,
  hint,
  className = '',
  ...area
}: ComponentProps<'textarea'> & { label: string; hint?: string }) {
  const id = useId();
  return (
    <div className="field lines">
      <label htmlFor={id}>{label}</label>
      <textarea
        id={id}
        className={`input ${className}`}
        rows={2}
        aria-describedby={hint && `${id}-hint`}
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
