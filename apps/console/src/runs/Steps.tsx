import type { Run, StepEvent } from '@shirabe/contracts';
import { ChevronRight, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStrings, wordsFor } from '../i18n/strings.ts';
import { strings } from './strings.ts';

/** A member's step is named "agent.node". */
export function useNodeName(): (node: string) => string {
  const t = useStrings(strings);
  return (node) => node.replace(/[^.]+$/, (own) => wordsFor(t.nodes, own)).replaceAll('.', ' › ');
}

interface StepsProps {
  run: Run;
  steps: StepEvent[];
  isOpen: boolean;
  onToggle: () => void;
}

export function Steps({ run, steps, isOpen, onToggle }: StepsProps): ReactNode {
  const t = useStrings(strings);
  const nameOf = useNodeName();
  const isRunning = run.status === 'running';
  const { collections } = run.route;
  return (
    <div className="steps">
      <button type="button" aria-expanded={isOpen} onClick={onToggle}>
        {isRunning ? <LoaderCircle className="spin" /> : <ChevronRight className="steps-arrow" />}
        {isRunning ? t.working : collections.length > 0 ? t.searched(collections) : t.steps}
      </button>
      {isOpen && (
        <ol aria-label={t.steps}>
          {steps.map(({ node, detail }, at) => (
            <li key={at}>
              <strong>{nameOf(node)}</strong> <span lang="en">{detail}</span>
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
