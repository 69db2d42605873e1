import './collections.css';
import type { Collection } from '@shirabe/contracts';
import { Library, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { path } from '../api/client.ts';
import { useList } from '../api/queries.ts';
import { useStrings } from '../i18n/strings.ts';
import { useHasRole } from '../session/me.ts';
import { Button } from '../ui/Button.tsx';
import { Page } from '../ui/Page.tsx';
import { Empty, Loaded, More } from '../ui/states.tsx';
import { CreateDialog } from './dialogs.tsx';
import { Facts } from './Facts.tsx';
import { strings } from './strings.ts';

export function CollectionsView(): ReactNode {
  const t = useStrings(strings);
  const isAdmin = useHasRole()('admin');
  const list = useList<Collection>('/v1/collections');
  const [isCreating, setCreating] = useState(false);
  const create = isAdmin && (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      {t.newCollection}
    </Button>
  );
  const empty = (
    <Empty icon={Library} title={t.noCollections}>
      {isAdmin ? t.noCollectionsAdmin : t.noCollectionsHint}
    </Empty>
  );
  return (
    <Page title={t.title} description={t.about} actions={create}>
      <Loaded query={list} empty={empty}>
        {(collections) => (
          <ul className="plain-list tiles">
            {collections.map((collection) => (
              <li key={collection.name} className="card tile">
                <h2>
                  <Library />
                  <Link to={path`/collections/${collection.name}`}>{collection.name}</Link>
                </h2>
                <p>{collection.description}</p>
                <Facts collection={collection} />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <More list={list} />
      {isCreating && (
        <CreateDialog
          services={list.data?.map(({ service }) => service) ?? []}
          onClose={() => setCreating(false)}
        />
      )}
    </Page>
  );
}
