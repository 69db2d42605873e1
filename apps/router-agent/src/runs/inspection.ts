import { noUsage, type RunInspection, type RunStep, type SentenceGrade } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { edgesOf } from '../graphs/drawing.ts';
import type { Router } from '../router.ts';
import type { DraftSentence } from '../state/answer-state.ts';
import { checkpointsOfRun, summaryOf, valuesOf, type FoundCheckpoint } from '../threads/time-travel.ts';
import { eventsAfter, loadRun, toOutcome } from './store.ts';
import { isWithdrawn, restsOnWithdrawn } from './withdrawal.ts';

function rejectedAt({ snapshot }: FoundCheckpoint): SentenceGrade[] {
  const { draft } = valuesOf(snapshot);
  return (Array.isArray(draft) ? (draft as Partial<DraftSentence>[]) : []).flatMap(({ text, verdict }) =>
    text && verdict?.supported === false
      ? { text, supported: false, score: verdict.score, objection: verdict.objection }
      : [],
  );
}

/** Time spent waiting for a person is not the step's. A run keeps only when it was last resumed. */
function timeBetween(from: string, to: string, waited: boolean, resumedAt = ''): number | null {
  const start = waited ? resumedAt : from;
  return start >= from && start <= to ? Date.parse(to) - Date.parse(start) : null;
}

/** Each step is the difference between two checkpoints, so a run records nothing for this. */
export async function inspectRun(router: Router, id: string, call: Call): Promise<RunInspection> {
  const { db, graphs, settings } = router;
  const { agent, brief, trace_id } = await loadRun(db, id, call.caller);
  const checkpoints = await checkpointsOfRun(db, id);
  const events = await eventsAfter(db, id, 0);
  // After the reads, so that it covers every source behind them.
  if (await isWithdrawn(router, id, call)) throw restsOnWithdrawn(id, 'Ask again instead.');

  let before = { at: '', events: 0, usage: noUsage() };
  const steps = checkpoints.map((found): RunStep => {
    const { node, checkpoint_id, created_at: at } = summaryOf(found);
    const { events: last, usage } = found.row.outcome === null ? before : toOutcome(found.row.outcome);
    const own = events.flatMap((one) =>
      one.event === 'step' && one.id > before.events && one.id <= last ? one.data : [],
    );
    const waited = own.some((event) => /\bapproval$/.test(event.node));
    const step = {
      node,
      checkpoint_id,
      ms: before.at ? timeBetween(before.at, at, waited, brief.resumed?.at) : null,
      usage: {
        model_calls: usage.model_calls - before.usage.model_calls,
        input_tokens: usage.input_tokens - before.usage.input_tokens,
        output_tokens: usage.output_tokens - before.usage.output_tokens,
      },
      events: own,
      rejected: rejectedAt(found),
    };
    before = { at, events: last, usage };
    return step;
  });
  const latest = checkpoints.at(-1);
  const graph = graphs.get(agent);
  return {
    steps,
    next: latest ? summaryOf(latest).next : [],
    edges: graph ? await edgesOf(graph) : [],
    trace_url:
      settings.console.trace_url?.replaceAll('{trace_id}', trace_id).replaceAll('{run_id}', id) ?? null,
  };
}
