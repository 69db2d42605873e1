import type { Run, RunStep } from '@shirabe/contracts';
import { GitBranch } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useFormat } from '../i18n/format.ts';
import { useStrings } from '../i18n/strings.ts';
import { useNodeName } from '../runs/Steps.tsx';
import { IconButton } from '../ui/Button.tsx';
import { ForkDialog } from './ForkDialog.tsx';
import { strings } from './strings.ts';

export const totalTime = (steps: RunStep[]): number => steps.reduce((sum, { ms }) => sum + (ms ?? 0), 0);

export function Timeline({ run, steps }: { run: Run; steps: RunStep[] }): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const nameOf = useNodeName();
  const [forking, setForking] = useState<RunStep>();
  const total = totalTime(steps);
  const share = (ms: number): string => `${(100 * ms) / (total || 1)}%`;
  return (
    <>
      <ol className="timeline plain-list" aria-label={t.steps}>
        {steps.map((step, at) => {
          const { checkpoint_id, node, ms, usage, events } = step;
          const tokens = usage.input_tokens + usage.output_tokens;
          return (
            <li key={checkpoint_id}>
              <div>
                <strong>{nameOf(node)}</strong>
                {events.map((event, n) => (
                  <small key={n} lang="en">
                    {event.node !== node && `${nameOf(event.node)}: `}
                    {event.detail}
                  </small>
                ))}
              </div>
              {ms !== null && (
                <div className="timeline-cost">
                  <small>
                    {tokens > 0 && `${t.tokens(tokens)} · `}
                    {format.duration(ms)}
                  </small>
                  <span>
                    <i style={{ left: share(totalTime(steps.slice(0, at))), width: share(ms) }} />
                  </span>
                </div>
              )}
              <IconButton
                icon={GitBranch}
                label={t.forkAfter(nameOf(node))}
                onClick={() => setForking(step)}
              />
            </li>
          );
        })}
      </ol>
      {forking && <ForkDialog run={run} step={forking} onClose={() => setForking(undefined)} />}
    </>
  );
}
