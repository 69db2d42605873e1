import { uuid6 } from '@langchain/langgraph-checkpoint';
import { noUsage, ShirabeError, type ForkRequest } from '@shirabe/contracts';
import type { Database, Tables } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { AgentGraph } from '../graphs/graph.ts';
import type { Router } from '../router.ts';
import { admit, checkInput, requireChat } from '../runs/admission.ts';
import { insertCheckpoints, RunCheckpoints } from '../runs/checkpoints.ts';
import { findGraph, inputOf, runnable } from '../runs/graphs.ts';
import { lineageOf, saveSources } from '../runs/sources.ts';
import { insertRun, loadRun, lockThread, toOutcome, type StoredRun } from '../runs/store.ts';
import { restsOnWithdrawn } from '../runs/withdrawal.ts';
import { blankOutcome, type Event, type Outcome } from '../services/transcript.ts';
import { departureOf, startsAgain, withQuestion, type Departure } from './departure.ts';
import { noSuchThread } from './threads.ts';
import { findCheckpoint, summaryOf, valuesOf, type FoundCheckpoint } from './time-travel.ts';
import { turnsOf } from './turns.ts';

type CheckpointRow = Omit<Tables['checkpoints'], 'outcome'>;

/** What the fork has shown when it starts. It has paid for none of it. */
function outcomeAt(departure: Departure, found: FoundCheckpoint): Outcome {
  if (startsAgain(departure)) return blankOutcome();
  if (departure.from === 'node') return { ...blankOutcome(), standalone: departure.state.question ?? null };
  if (found.row.outcome !== null) return { ...toOutcome(found.row.outcome), usage: noUsage() };
  throw new ShirabeError(
    'conflict',
    'An earlier release wrote this checkpoint, without what its run had sent by then. Give values (question, query or collections), or fork from the first checkpoint of its run.',
  );
}

/** The fork's first checkpoint, unless it starts from nothing. No pending write comes along, and so no interrupt. */
async function checkpointsAt(
  db: Database,
  graph: AgentGraph,
  departure: Departure,
  { row, snapshot }: FoundCheckpoint,
  run_id: string,
): Promise<CheckpointRow[]> {
  const rows: CheckpointRow[] = [];
  const saver = new RunCheckpoints(db, {
    addCheckpoint: (made) => Promise.resolve(void rows.push({ ...made, parent_id: row.id })),
    addWrites: () => Promise.resolve(),
  });
  const config = { configurable: { thread_id: run_id } };
  if (departure.from === 'node')
    await runnable(graph, saver).updateState(config, departure.state, departure.node);
  if (departure.from === 'checkpoint') {
    const copy = { ...snapshot, id: uuid6(0), ts: new Date().toISOString() };
    await saver.put(config, copy, { source: 'fork', step: 0, parents: {} });
  }
  return rows;
}

async function shareTurns(trx: Database, source: StoredRun, threadId: string): Promise<void> {
  const { subject } = source;
  const earlier = turnsOf(trx, subject, source.thread_id).where('turn', '<', source.turn);
  await trx
    .insertInto('shared_turns')
    .columns(['subject', 'thread_id', 'run_id'])
    .expression(earlier.select((eb) => ['subject', eb.cast(eb.val(threadId), 'text').as('thread_id'), 'id']))
    .execute();
}

/** A stream's text must add up to the answer, so what was sent before the checkpoint is sent again. */
async function saveOpening(trx: Database, run_id: string, node: string, opening: Outcome): Promise<string> {
  const { answer: text, citations } = opening;
  const events: Event[] = [{ event: 'step', data: { node: 'fork', detail: `Forked after ${node}` } }];
  if (text !== '') events.push({ event: 'text', data: { text, citations } });
  await trx
    .insertInto('run_events')
    .values(events.map(({ event, data }, at) => ({ run_id, id: at + 1, event, data: JSON.stringify(data) })))
    .execute();
  const outcome = JSON.stringify({ ...opening, events: events.length });
  await trx.updateTable('runs').set({ outcome }).where('id', '=', run_id).execute();
  return outcome;
}

/** Starts a run on a new thread, from a checkpoint of another. It has no actions yet, so each is asked for anew. */
export async function forkThread(
  router: Router,
  threadId: string,
  run_id: string,
  { checkpoint_id, values = {} }: ForkRequest,
  call: Call,
): Promise<void> {
  const { db } = router;
  const found = await findCheckpoint(router, threadId, checkpoint_id, call);
  const { node } = summaryOf(found);
  const source = await loadRun(db, found.row.run_id, call.caller);
  const graph = findGraph(router, source.agent);
  requireChat(router, graph);

  const given =
    values.question === undefined
      ? values.input
      : withQuestion(graph, inputOf(source.brief), values.question);
  const input = given === undefined ? inputOf(source.brief) : checkInput(router, graph, given);
  const question = graph.question(input);
  const changes = { ...values, question: given === undefined ? undefined : question };
  const departure = departureOf(graph, node, valuesOf(found.snapshot), changes);
  const opening = outcomeAt(departure, found);

  const thread_id = crypto.randomUUID();
  const { request, agent } = source.brief;
  const asked = {
    request: { ...request, question, thread_id, collections: values.collections ?? request.collections },
    agent: agent && { ...agent, input },
    forkedFrom: { thread_id: threadId, run_id: source.id, checkpoint_id },
  };
  const brief = await admit(router, run_id, asked, call);
  const checkpoints = await checkpointsAt(db, graph, departure, found, run_id);

  await db.transaction().execute(async (trx) => {
    if (!(await lockThread(trx, source.subject, source.thread_id))) throw noSuchThread(threadId);
    if (!(await insertRun(trx, run_id, brief, source.turn))) return;
    await shareTurns(trx, source, thread_id);
    const outcome = await saveOpening(trx, run_id, node, opening);
    await insertCheckpoints(
      trx,
      checkpoints.map((row) => ({ ...row, outcome })),
    );
    if (startsAgain(departure)) return;
    // A copy of the list, as the original may be deleted without the fork.
    const { sources, erased } = await lineageOf(trx, [source.id]);
    if (erased.length > 0) throw restsOnWithdrawn(source.id, 'Ask again instead.');
    await saveSources(trx, run_id, sources);
  });
}
