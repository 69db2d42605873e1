import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { useStrings } from '../i18n/strings.ts';
import { strings } from './strings.ts';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
  /** Shows a spinner and ignores clicks, but keeps the focus, which a disabled button loses. */
  busy?: boolean;
}

/** A link takes the same look from className="button primary". */
export function Button({
  variant = 'plain',
  icon: Icon,
  busy,
  className = '',
  onClick,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${variant} ${className}`}
      aria-disabled={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  className = '',
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <Button variant="quiet" className={`icon ${className}`} aria-label={label} title={label} {...rest} />
  );
}

const COPIED_MS = 2000;

/** Absent on plain HTTP to another machine, where browsers give no clipboard. */
export function CopyButton({ text, label }: { text: string; label?: string }): ReactNode {
  const t = useStrings(strings);
  const [isCopied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), COPIED_MS);
  };
  if (!isSecureContext) return null;
  return (
    <IconButton
      icon={isCopied ? Check : Copy}
      label={isCopied ? t.copied : (label ?? t.copy)}
      onClick={() => void copy()}
    />
  );
}
