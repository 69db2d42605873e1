import type { Collection } from '@shirabe/contracts';
import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStrings } from '../i18n/strings.ts';
import { Badge } from '../ui/Badge.tsx';
import { strings } from './strings.ts';

export function Facts({
  collection: { documents, passages, groups, vectors },
}: {
  collection: Collection;
}): ReactNode {
  const t = useStrings(strings);
  return (
    <div className="row collection-facts">
      <small>{t.size(documents, passages)}</small>
      {groups.length > 0 && <Badge icon={Lock}>{t.onlyFor(groups.join(', '))}</Badge>}
      {vectors?.status === 'building' && <Badge tone="info">{t.indexing}</Badge>}
      {vectors?.status === 'unavailable' && <Badge tone="warn">{t.keywordsOnly}</Badge>}
    </div>
  );
}
