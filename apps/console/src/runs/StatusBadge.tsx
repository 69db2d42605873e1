import type { RunStatus } from '@shirabe/contracts';
import type { ReactNode } from 'react';
import { useStrings, wordsFor } from '../i18n/strings.ts';
import { Badge } from '../ui/Badge.tsx';
import type { Tone } from '../ui/Notice.tsx';
import { strings } from './strings.ts';

const tones: Partial<Record<RunStatus, Tone>> = {
  running: 'info',
  answered: 'good',
  completed: 'good',
  direct: 'warn',
  interrupted: 'warn',
  failed: 'bad',
};

export function StatusBadge({ status }: { status: RunStatus }): ReactNode {
  const t = useStrings(strings);
  return <Badge tone={tones[status]}>{wordsFor(t.statuses, status)}</Badge>;
}
