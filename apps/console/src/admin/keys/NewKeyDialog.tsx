import type { IssuedKey, NewKey, Role } from '@shirabe/contracts';
import { useState, type ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { refresh } from '../../api/queries.ts';
import { useStrings } from '../../i18n/strings.ts';
import { Button, CopyButton } from '../../ui/Button.tsx';
import { Dialog, FormDialog } from '../../ui/Dialog.tsx';
import { Field, listIn, textIn } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { strings } from './strings.ts';

const DAY_MS = 86_400_000;

export function NewKeyDialog({
  onIssued,
  onClose,
}: {
  onIssued: (key: IssuedKey) => void;
  onClose: () => void;
}): ReactNode {
  const t = useStrings(strings);
  const [role, setRole] = useState<Role>('reader');
  const issue = async (form: FormData): Promise<void> => {
    const days = Number(textIn(form, 'days'));
    const issued = await api.post<IssuedKey>('/v1/keys', {
      name: textIn(form, 'name'),
      role,
      groups: listIn(form, 'groups'),
      subject: textIn(form, 'subject') || undefined,
      expires_at: days ? new Date(Date.now() + days * DAY_MS).toISOString() : null,
    } satisfies Omit<NewKey, 'forwards_users'>);
    await refresh('/v1/keys');
    onIssued(issued);
  };
  return (
    <FormDialog title={t.newKey} action={t.create} onSubmit={issue} onClose={onClose}>
      <Field label={t.name}>
        <input name="name" required maxLength={200} autoComplete="off" />
      </Field>
      <Field label={t.role} hint={t.roleHints[role]}>
        <select value={role} onChange={({ target }) => setRole(target.value as Role)}>
          {Object.entries(t.roles).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      </Field>
      <Field label={t.groups} hint={t.groupsHint}>
        <input name="groups" autoCapitalize="none" />
      </Field>
      <Field label={t.subject} hint={t.subjectHint}>
        <input name="subject" maxLength={400} autoCapitalize="none" />
      </Field>
      <Field label={t.expiry}>
        <select name="days">
          {[0, 7, 30, 90, 365].map((days) => (
            <option key={days} value={days}>
              {days ? t.inDays(days) : t.never}
            </option>
          ))}
        </select>
      </Field>
    </FormDialog>
  );
}

export function IssuedKeyDialog({ issued, onClose }: { issued: IssuedKey; onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  return (
    <Dialog title={t.issued(issued.name)} onClose={onClose}>
      <div className="stack">
        <div className="issued-key">
          <input readOnly aria-label={t.key} value={issued.key} onFocus={({ target }) => target.select()} />
          <CopyButton text={issued.key} />
        </div>
        <Notice tone="warn">{t.once}</Notice>
        <div className="row end">
          <Button variant="primary" onClick={onClose}>
            {t.done}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
