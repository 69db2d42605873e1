import './ask.css';
import { FilePlus2, Library } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { path } from '../api/client.ts';
import { useStrings } from '../i18n/strings.ts';
import { useHasRole } from '../session/me.ts';
import { useTitle } from '../ui/Page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Composer, useCollections } from './Composer.tsx';
import { strings } from './strings.ts';

const SHOWN = 6;

/** What there is to ask about. */
function Shelves(): ReactNode {
  const t = useStrings(strings);
  const mayAdd = useHasRole()('writer');
  return (
    <Loaded query={useCollections()}>
      {({ items }) => {
        const filled = items.filter(({ documents }) => documents > 0);
        if (filled.length === 0)
          return (
            <Empty
              icon={FilePlus2}
              title={t.noDocuments}
              action={
                mayAdd && (
                  <Link className="button" to="/collections">
                    {t.addDocuments}
                  </Link>
                )
              }
            >
              {!mayAdd && t.askForDocuments}
            </Empty>
          );
        return (
          <div className="shelves">
            {filled.slice(0, SHOWN).map(({ name, description, documents }) => (
              <Link key={name} to={path`/collections/${name}`} title={description}>
                <Library />
                <span className="truncate">{name}</span>
                <small>{t.documents(documents)}</small>
              </Link>
            ))}
          </div>
        );
      }}
    </Loaded>
  );
}

export function Welcome(): ReactNode {
  const t = useStrings(strings);
  useTitle(t.ask);
  return (
    <div className="welcome">
      <header>
        <h1>{t.welcome}</h1>
        <p className="muted">{t.promise}</p>
      </header>
      <Composer />
      <Shelves />
    </div>
  );
}
