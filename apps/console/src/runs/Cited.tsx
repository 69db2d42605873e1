import './runs.css';
import type { Citation } from '@shirabe/contracts';
import { Globe } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { DocumentDialog } from '../documents/DocumentDialog.tsx';
import { usePlaceName } from '../documents/places.ts';
import { useFormat } from '../i18n/format.ts';
import { useStrings } from '../i18n/strings.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { ExternalLink } from '../ui/ExternalLink.tsx';
import { Markdown } from '../ui/Markdown.tsx';
import { strings } from './strings.ts';

function CitationDialog({ citation, onClose }: { citation: Citation; onClose: () => void }): ReactNode {
  const { kind, collection, document_id, title, url, quote } = citation;
  if (kind === 'document')
    return <DocumentDialog collection={collection} id={document_id} passage={citation} onClose={onClose} />;
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="stack">
        <p>
          <mark>{quote}</mark>
        </p>
        <ExternalLink href={url}>{url}</ExternalLink>
      </div>
    </Dialog>
  );
}

/** Quotes from one place in a document share a card. */
function Sources({
  citations,
  onOpen,
}: {
  citations: Citation[];
  onOpen: (citation: Citation) => void;
}): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const placeOf = usePlaceName();
  const groups = Map.groupBy(citations, ({ collection, document_id, location }) =>
    JSON.stringify([collection, document_id, location.heading, location.page]),
  );
  return (
    <ul className="sources plain-list" aria-label={t.sources}>
      {[...groups].map(
        ([key, [first, ...rest]]) =>
          first && (
            <li key={key}>
              <button type="button" className="source" onClick={() => onOpen(first)}>
                <span className="source-title">
                  {[first, ...rest].map(({ n }) => (
                    <span key={n} className="marker">
                      {n}
                    </span>
                  ))}
                  <strong className="truncate">{first.title}</strong>
                  {first.kind === 'web' && <Globe />}
                </span>
                <small className="truncate">
                  {first.kind === 'web'
                    ? first.url
                    : [first.collection, placeOf(first.title, first.location), format.date(first.modified_at)]
                        .filter(Boolean)
                        .join(' · ')}
                </small>
              </button>
            </li>
          ),
      )}
    </ul>
  );
}

/** A text whose markers open their documents at the quote, and the list of those documents. */
export function Cited({ text, citations }: { text: string; citations: Citation[] }): ReactNode {
  const t = useStrings(strings);
  const [opened, setOpened] = useState<Citation>();
  const cite = (n: number): ReactNode => {
    const citation = citations.find((one) => one.n === n);
    return (
      citation && (
        <button
          type="button"
          className="marker"
          aria-label={t.source(n, citation.title)}
          title={citation.quote}
          onClick={() => setOpened(citation)}
        >
          {n}
        </button>
      )
    );
  };
  return (
    <div className="cited stack">
      <Markdown text={text} cite={cite} />
      {citations.length > 0 && <Sources citations={citations} onOpen={setOpened} />}
      {opened && <CitationDialog citation={opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}
