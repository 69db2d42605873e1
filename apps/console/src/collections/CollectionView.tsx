import './collections.css';
import type { Collection, SourceSummary } from '@shirabe/contracts';
import { History as HistoryIcon, Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useParams } from 'react-router';
import { path } from '../api/client.ts';
import { useGet, useList } from '../api/queries.ts';
import { useStrings } from '../i18n/strings.ts';
import { useMe } from '../session/me.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Page } from '../ui/Page.tsx';
import { ErrorNotice, Loaded } from '../ui/states.tsx';
import { DeleteDialog, EditDialog } from './dialogs.tsx';
import { Documents } from './Documents.tsx';
import { DropZone } from './DropZone.tsx';
import { History } from './History.tsx';
import { useJobs } from './jobs.ts';
import { strings } from './strings.ts';
import { UploadReport } from './UploadReport.tsx';

/** For what to show. The gateway decides what is allowed. */
function useMayWrite({ writers }: Collection): boolean {
  const { role, subject, groups } = useMe();
  const isNamed = writers.length === 0 || writers.some((name) => name === subject || groups.includes(name));
  return role === 'admin' || (role === 'writer' && isNamed);
}

function SyncTroubles({ collection }: { collection: string }): ReactNode {
  const t = useStrings(strings);
  const { data: sources = [] } = useList<SourceSummary>(path`/v1/collections/${collection}/sources`);
  return sources
    .filter(({ last_error }) => last_error)
    .map(({ name, last_error }) => (
      <Notice key={name} tone="warn" title={t.syncTrouble(name)}>
        {last_error}
      </Notice>
    ));
}

function CollectionPage({ collection }: { collection: Collection }): ReactNode {
  const t = useStrings(strings);
  const { name, description, vectors } = collection;
  const isAdmin = useMe().role === 'admin';
  const mayWrite = useMayWrite(collection);
  const { data, error } = useJobs(name);
  const jobs = data?.items ?? [];
  const [dialog, setDialog] = useState<'history' | 'edit' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const actions = (
    <>
      {jobs.length > 0 && (
        <Button variant="quiet" icon={HistoryIcon} onClick={() => setDialog('history')}>
          {t.history}
        </Button>
      )}
      {isAdmin && <IconButton icon={Pencil} label={t.edit} onClick={() => setDialog('edit')} />}
      {isAdmin && <IconButton icon={Trash2} label={t.deleteCollection} onClick={() => setDialog('delete')} />}
    </>
  );
  return (
    <Page
      title={name}
      description={description}
      back={{ to: '/collections', label: t.title }}
      actions={actions}
    >
      {vectors?.status === 'unavailable' && (
        <Notice tone="warn" title={t.keywordsOnly}>
          {vectors.detail}
        </Notice>
      )}
      {mayWrite && (
        <>
          <SyncTroubles collection={name} />
          <DropZone collection={name} />
          <ErrorNotice error={error} />
          <UploadReport collection={name} jobs={jobs} />
        </>
      )}
      <Documents collection={collection} mayWrite={mayWrite} />
      {dialog === 'history' && <History jobs={jobs} onClose={close} />}
      {dialog === 'edit' && <EditDialog collection={collection} onClose={close} />}
      {dialog === 'delete' && <DeleteDialog collection={collection} onClose={close} />}
    </Page>
  );
}

export function CollectionView(): ReactNode {
  const { name = '' } = useParams();
  const query = useGet<Collection>(path`/v1/collections/${name}`);
  return (
    <Loaded query={query}>{(collection) => <CollectionPage key={name} collection={collection} />}</Loaded>
  );
}
