import type { Degradation } from '@shirabe/contracts';
import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStrings } from '../i18n/strings.ts';
import { Notice } from '../ui/Notice.tsx';
import { strings } from './strings.ts';

/** What makes an answer less good takes a line that opens. What may make it incomplete, or touched the world, takes a box. */
export function Degraded({ degraded }: { degraded: Degradation[] }): ReactNode {
  const t = useStrings(strings);
  const warnings: Partial<Record<string, string>> = t.warnings;
  const notes: Partial<Record<string, string>> = t.notes;
  return degraded.map(({ component, code, detail }) => {
    const key = `${component} ${code}`;
    const note = notes[code] ?? notes[component];
    return note ? (
      <details key={key} className="run-note">
        <summary>
          <Info />
          {note}
        </summary>
        <p lang="en">{detail}</p>
      </details>
    ) : (
      <Notice key={key} tone="warn" title={warnings[code] ?? t.otherWarning}>
        <span lang="en">{detail}</span>
      </Notice>
    );
  });
}
