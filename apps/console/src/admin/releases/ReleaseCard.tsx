import type { Release } from '@shirabe/contracts';
import { CircleCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api, path } from '../../api/client.ts';
import { refresh } from '../../api/queries.ts';
import { useFormat } from '../../i18n/format.ts';
import { useStrings, wordsFor } from '../../i18n/strings.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { FormDialog } from '../../ui/Dialog.tsx';
import { Changes } from './Changes.tsx';
import { EvidenceTable } from './Evidence.tsx';
import { strings } from './strings.ts';

export function ReleaseCard({ release, isNewest }: { release: Release; isNewest: boolean }): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const [dialog, setDialog] = useState<'activate' | 'changes'>();
  const close = (): void => setDialog(undefined);
  const { id, number, active, passed, evidence, created_at, activated_at, activated_by, erased } = release;
  const name = number === 0 ? t.defaults : t.release(number);
  const changes = Object.entries(release.changes).filter(([, count]) => count > 0);
  const facts = [
    created_at && format.dateTime(created_at),
    ...changes.map(([kind, count]) => `${wordsFor(t.kinds, kind)}: ${format.number(count)}`),
    erased > 0 && t.erased(erased),
    active && activated_at && t.activatedBy(format.ago(activated_at), activated_by),
  ].filter(Boolean);
  const activate = async (): Promise<void> => {
    await api.post<Release>(path`/v1/releases/${id}/activate`);
    await refresh('/v1/releases');
  };
  return (
    <li className="card stack tight release" aria-label={name} aria-current={active || undefined}>
      <div className="row between">
        <div className="row">
          <h3>{name}</h3>
          {active && (
            <Badge tone="good" icon={CircleCheck}>
              {t.live}
            </Badge>
          )}
          {!active && evidence && (
            <Badge tone={passed ? 'info' : 'warn'}>{passed ? t.passed : t.rejected}</Badge>
          )}
        </div>
        <div className="row">
          {changes.length > 0 && (
            <Button variant="quiet" onClick={() => setDialog('changes')}>
              {t.changes}
            </Button>
          )}
          {passed && !active && <Button onClick={() => setDialog('activate')}>{t.activate}</Button>}
        </div>
      </div>
      <p>{evidence ? release.verdict : t.defaultsAbout}</p>
      {facts.length > 0 && <small>{facts.join(' · ')}</small>}
      {evidence && (
        <details open={active || isNewest}>
          <summary>{t.evidence}</summary>
          <EvidenceTable evidence={evidence} />
        </details>
      )}
      {dialog === 'changes' && <Changes id={id} title={t.changesOf(name)} onClose={close} />}
      {dialog === 'activate' && (
        <FormDialog title={t.activateTitle(name)} action={t.activate} onSubmit={activate} onClose={close}>
          <p>{t.activateAbout}</p>
        </FormDialog>
      )}
    </li>
  );
}
