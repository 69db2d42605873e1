import type { JobFailure } from '@shirabe/contracts';
import { useState, type ReactNode } from 'react';
import { useStrings } from '../i18n/strings.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import type { Tone } from '../ui/Notice.tsx';
import { strings } from './strings.ts';

const AT_ONCE = 20;

/** Files, each with what became of it. The gateway's detail is in English, so a cause in the user's language goes first. */
export function FileNotes({ notes, tone }: { notes: JobFailure[]; tone: Tone }): ReactNode {
  const t = useStrings(strings);
  const causes: Partial<Record<string, string>> = t.causes;
  const [shown, setShown] = useState(AT_ONCE);
  if (notes.length === 0) return null;
  return (
    <ul className="plain-list file-notes">
      {notes.slice(0, shown).map(({ id, code, detail }, at) => (
        <li key={at}>
          <div className="row">
            <strong>{id}</strong>
            <Badge tone={tone}>{causes[code] ?? (tone === 'bad' ? t.notAdded : t.partlyRead)}</Badge>
          </div>
          {detail && <small>{detail}</small>}
        </li>
      ))}
      {notes.length > shown && (
        <li>
          <Button variant="quiet" onClick={() => setShown(shown * 5)}>
            {t.andMore(notes.length - shown)}
          </Button>
        </li>
      )}
    </ul>
  );
}
