import './choice.css';
import { useId, type ReactNode } from 'react';

interface ChoiceProps<Value extends string> {
  label: string;
  /** Each value's words. */
  options: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

/** A few radio buttons, side by side. */
export function Choice<Value extends string>({
  label,
  options,
  value,
  onChange,
}: ChoiceProps<Value>): ReactNode {
  const name = useId();
  return (
    <div className="choice" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {options[option]}
        </label>
      ))}
    </div>
  );
}
