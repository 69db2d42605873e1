import type { Comparison, Evidence } from '@shirabe/contracts';
import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFormat } from '../../i18n/format.ts';
import { useStrings, wordsFor } from '../../i18n/strings.ts';
import { Badge } from '../../ui/Badge.tsx';
import { strings } from './strings.ts';

const signed = new Intl.NumberFormat('en', {
  signDisplay: 'exceptZero',
  minimumFractionDigits: 3,
  maximumFractionDigits: 3,
});

/** `reach` is the difference at either end of the drawing, whose middle is no change. */
function Row({
  comparison,
  isGuard,
  reach,
}: {
  comparison: Comparison;
  isGuard: boolean;
  reach: number;
}): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const { name, measure, questions, live, candidate, low, high, confidence, passed } = comparison;
  const place = (difference: number): number => 50 + (50 * difference) / reach;
  const verdict = isGuard ? (passed ? t.held : t.fell) : passed ? t.gain : t.noGain;
  return (
    <li className={`comparison tone-${passed ? 'good' : isGuard ? 'bad' : 'neutral'}`}>
      <div>
        <strong>{wordsFor(t.comparisons, name)}</strong>
        <small>
          {t.measures[name] ?? measure} · {t.questions(questions)}
        </small>
      </div>
      <div>
        {live.toFixed(3)} → <strong>{candidate.toFixed(3)}</strong>
        <small>{t.interval(format.percent(confidence), signed.format(low), signed.format(high))}</small>
      </div>
      <div className="interval" aria-hidden>
        <span style={{ left: `${place(low)}%`, right: `${100 - place(high)}%` }} />
        <i style={{ left: `${place(candidate - live)}%` }} />
      </div>
      <Badge tone={passed ? 'good' : isGuard ? 'bad' : 'neutral'} icon={passed ? Check : X}>
        {verdict}
      </Badge>
    </li>
  );
}

export function EvidenceTable({ evidence }: { evidence: Evidence }): ReactNode {
  const t = useStrings(strings);
  const { gains, guards, learned_from, held_out, capped, model_calls } = evidence;
  const all = [...gains, ...guards];
  const reach = 1.1 * Math.max(0.01, ...all.flatMap(({ low, high }) => [Math.abs(low), Math.abs(high)]));
  const facts = [
    t.basis(learned_from, held_out),
    capped > 0 && t.capped(capped),
    model_calls > 0 && t.calls(model_calls),
  ];
  return (
    <>
      <ul className="plain-list">
        {all.map((comparison, at) => (
          <Row key={at} comparison={comparison} isGuard={at >= gains.length} reach={reach} />
        ))}
      </ul>
      <small>{facts.filter(Boolean).join(' ')}</small>
    </>
  );
}
