import { observe, timer } from '@shirabe/telemetry';
import type { Node } from './node.ts';

const latency = timer('step_duration_seconds', 'Time in one node of a graph.', ['step']);

/** The node as a span, a LangSmith run from state to update, and a time. */
export function observed<State extends object>(step: string, node: Node<State>): Node<State> {
  return (state, context) => {
    const stopTimer = latency.startTimer({ step });
    return observe(
      {
        name: `step ${step}`,
        attributes: { 'shirabe.step': step },
        run: { name: step, type: 'chain', inputs: { ...state } },
      },
      () => node(state, context),
      (outputs) => ({ outputs }),
    ).finally(stopTimer);
  };
}
