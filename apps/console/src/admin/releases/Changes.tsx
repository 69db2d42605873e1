import type { Change, ReleaseChange } from '@shirabe/contracts';
import type { ReactNode } from 'react';
import { path } from '../../api/client.ts';
import { useList } from '../../api/queries.ts';
import { useStrings, wordsFor } from '../../i18n/strings.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Loaded, More } from '../../ui/states.tsx';
import { strings } from './strings.ts';

function Effect({ change }: { change: Change }): ReactNode {
  const t = useStrings(strings);
  switch (change.kind) {
    case 'wording':
      return (
        <>
          <strong>{change.question}</strong>
          <span>{(change.weight < 0 ? t.leadsAway : t.leadsTo)(change.document_id)}</span>
        </>
      );
    case 'vector_weight':
    case 'answer_at':
      return (
        <span>
          {change.from.toFixed(2)} → <strong>{change.to.toFixed(2)}</strong>
        </span>
      );
    case 'instructions':
      return (
        <>
          <small>{t.before}</small>
          <pre>{change.from}</pre>
          <small>{t.after}</small>
          <pre>{change.to}</pre>
        </>
      );
    case 'example':
      return <pre>{JSON.stringify(change.example, null, 2)}</pre>;
  }
}

export function Changes({
  id,
  title,
  onClose,
}: {
  id: string;
  title: string;
  onClose: () => void;
}): ReactNode {
  const t = useStrings(strings);
  const list = useList<ReleaseChange>(path`/v1/releases/${id}/changes`);
  return (
    <Dialog title={title} place="end" onClose={onClose}>
      <div className="stack">
        <Loaded query={list} empty={<p className="muted">{t.noChanges}</p>}>
          {(changes) => (
            <ul className="plain-list changes" tabIndex={0} aria-label={title}>
              {changes.map(({ change, subject }, at) => (
                <li key={at}>
                  <small>
                    {wordsFor(t.kinds, change.kind)} ·{' '}
                    {'collection' in change ? change.collection : change.signature}
                    {subject && ` · ${t.onlyFor(subject)}`}
                  </small>
                  <Effect change={change} />
                </li>
              ))}
            </ul>
          )}
        </Loaded>
        <More list={list} />
      </div>
    </Dialog>
  );
}
