import './documents.css';
import type { Document } from '@shirabe/contracts';
import { useMutation } from '@tanstack/react-query';
import { Code, Download, ExternalLink as ExternalIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { path, request } from '../api/client.ts';
import { useGet } from '../api/queries.ts';
import { useFormat } from '../i18n/format.ts';
import { useStrings } from '../i18n/strings.ts';
import { IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { ExternalLink } from '../ui/ExternalLink.tsx';
import { Notice } from '../ui/Notice.tsx';
import { saveFile } from '../ui/save.ts';
import { ErrorNotice, Loaded } from '../ui/states.tsx';
import { DocumentText, WINDOW } from './DocumentText.tsx';
import { findQuote, type Quoted } from './quoted.ts';
import { strings } from './strings.ts';

/** The formats whose extracted text is Markdown. */
const FORMATTED = /\.(md|mdx|markdown|doc[xm]?|ppt[xm]|xls[xm]|csv|tsv|x?html?|ipynb)$/i;

async function download(route: string, id: string): Promise<void> {
  saveFile(id.slice(id.lastIndexOf('/') + 1), await (await request('GET', `${route}/file`)).blob());
}

function Reader({
  route,
  document,
  passage,
}: {
  route: string;
  document: Document;
  passage?: Quoted;
}): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const { id, text, version, modified_at } = document;
  const url = passage?.url ?? document.url;
  const canFormat = FORMATTED.test(id) && text.length < 4 * WINDOW;
  const [isPlain, setPlain] = useState(!canFormat);
  const save = useMutation({ mutationFn: () => download(route, id) });
  const highlight = passage && findQuote(text, passage);
  return (
    <div className="document">
      <div className="document-facts">
        <small>{[id, t.version(version), format.date(modified_at)].join(' · ')}</small>
        {url && /^https?:/i.test(url) && (
          <ExternalLink className="button quiet" href={url}>
            <ExternalIcon />
            {t.original}
          </ExternalLink>
        )}
        {canFormat && (
          <IconButton icon={Code} label={t.plain} aria-pressed={isPlain} onClick={() => setPlain(!isPlain)} />
        )}
        <IconButton icon={Download} label={t.download} busy={save.isPending} onClick={() => save.mutate()} />
      </div>
      <ErrorNotice error={save.error} />
      {passage && (!highlight || (passage.version ?? version) !== version) && (
        <Notice tone="warn" title={t.changed}>
          {highlight ? t.stillThere : <q>{passage.quote}</q>}
        </Notice>
      )}
      <DocumentText text={text} highlight={highlight} isPlain={isPlain} />
    </div>
  );
}

interface DocumentDialogProps {
  collection: string;
  id: string;
  /** Highlighted, and scrolled to. */
  passage?: Quoted;
  onClose: () => void;
}

export function DocumentDialog({ collection, id, passage, onClose }: DocumentDialogProps): ReactNode {
  const route = path`/v1/collections/${collection}/documents/${id}`;
  const query = useGet<Document>(route);
  return (
    <Dialog title={query.data?.title ?? id} place="end" onClose={onClose}>
      <Loaded query={query}>
        {(document) => <Reader route={route} document={document} passage={passage} />}
      </Loaded>
    </Dialog>
  );
}
