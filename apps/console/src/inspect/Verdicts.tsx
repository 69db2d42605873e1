import type { SentenceGrade } from '@shirabe/contracts';
import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStrings } from '../i18n/strings.ts';
import { Badge } from '../ui/Badge.tsx';
import { strings } from './strings.ts';

/** The sentences that were sent, then those that the check held back. */
export function Verdicts({
  sent,
  rejected,
}: {
  sent: SentenceGrade[];
  rejected: SentenceGrade[];
}): ReactNode {
  const t = useStrings(strings);
  const all = [...sent, ...new Map(rejected.map((one) => [one.text, one])).values()];
  if (all.length === 0) return null;
  return (
    <section className="card stack tight">
      <h2>{t.verdicts}</h2>
      <ul className="verdicts plain-list" aria-label={t.verdicts}>
        {all.map(({ text, supported, score, objection }, at) => (
          <li key={at}>
            <div>
              {at < sent.length ? text : <s>{text}</s>}
              {objection && <small lang="en">{objection}</small>}
            </div>
            <Badge tone={supported ? 'good' : 'bad'} icon={supported ? Check : X}>
              {supported ? t.supported : at < sent.length ? t.unsupported : t.heldBack}
              <span title={t.score}>{score.toFixed(2)}</span>
            </Badge>
          </li>
        ))}
      </ul>
    </section>
  );
}
