import { useMutation } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { useId, useLayoutEffect, useRef, type ReactNode } from 'react';
import { useStrings } from '../i18n/strings.ts';
import { Button, IconButton } from './Button.tsx';
import { ErrorNotice } from './states.tsx';
import { strings } from './strings.ts';

interface DialogProps {
  title: ReactNode;
  /** `end` is a tall sheet for reading, and `start` a drawer. */
  place?: 'center' | 'start' | 'end';
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The focus starts on its first field, and goes back to where it was. */
export function Dialog({ title, place = 'center', onClose, children }: DialogProps): ReactNode {
  const t = useStrings(strings);
  const titleId = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    if (place === 'center') dialog?.querySelector<HTMLElement>('input, textarea, select')?.focus();
    return () => dialog?.close();
  }, [place]);
  return (
    <dialog
      ref={ref}
      className={`dialog at-${place}`}
      aria-labelledby={titleId}
      onClose={(event) => {
        if (event.target === event.currentTarget && !event.currentTarget.open) onClose();
      }}
      onMouseDown={(event) => {
        // A stray click must not discard a form.
        if (place !== 'center' && event.target === event.currentTarget) onClose();
      }}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        <IconButton icon={X} label={t.close} onClick={onClose} />
      </header>
      <div className="dialog-body">{children}</div>
    </dialog>
  );
}

interface FormDialogProps extends Omit<DialogProps, 'place'> {
  /** The words on its button. */
  action: string;
  danger?: boolean;
  /** The dialog closes once this succeeds, and otherwise shows why it failed. */
  onSubmit: (form: FormData) => Promise<unknown>;
}

/** A form, or with only words inside, a confirmation. */
export function FormDialog({ action, danger, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  const t = useStrings(strings);
  const submit = useMutation({ mutationFn: onSubmit, onSuccess: dialog.onClose });
  return (
    <Dialog {...dialog}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit.mutate(new FormData(event.currentTarget));
        }}
      >
        {children}
        <ErrorNotice error={submit.error} />
        <div className="row end">
          <Button onClick={dialog.onClose}>{t.cancel}</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={submit.isPending}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
