import { cloneElement, useId, type HTMLAttributes, type ReactElement, type ReactNode } from 'react';

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** One input, textarea or select. */
  children: ReactElement<HTMLAttributes<HTMLElement>>;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** What was typed into a form's field, trimmed. */
export function textIn(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === 'string' ? value.trim() : '';
}

/** The names in a field that separates them with commas. */
export function listIn(form: FormData, name: string): string[] {
  return textIn(form, name)
    .split(/[,、，]/)
    .map((one) => one.trim())
    .filter(Boolean);
}
