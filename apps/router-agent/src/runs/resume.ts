import { parseOrRefuse, ShirabeError, type ResumeRequest } from '@shirabe/contracts';
import { findCollections, takeTurn, type Database, type Tables } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { Router } from '../router.ts';
import { failure, type Attempt } from '../services/actions.ts';
import { deadlineFrom } from './admission.ts';
import { findGraph } from './graphs.ts';
import { continueRun, endRun } from './status.ts';
import { loadRun, lockThread } from './store.ts';
import { isWithdrawn, restsOnWithdrawn } from './withdrawal.ts';

type Action = Tables['actions'];

async function findAction(db: Database, runId: string, id: string): Promise<Action> {
  const action = await db
    .selectFrom('actions')
    .selectAll()
    .where('run_id', '=', runId)
    .where('id', '=', id)
    .executeTakeFirst();
  if (action) return action;
  throw new ShirabeError(
    'conflict',
    `Run ${runId} is not waiting on "${id}". Get the run for its status and pending.id.`,
  );
}

/** The input as it would be sent, in JSON. */
async function inputOf(
  { tools }: Router,
  action: Action,
  request: ResumeRequest,
  call: Call,
): Promise<string> {
  if (request.decision !== 'edit') return action.input;
  const [tool] = await tools.named([action.tool], undefined, call.signal);
  if (tool) return JSON.stringify(parseOrRefuse(tool.input, request.input, 'input'));
  throw new ShirabeError(
    'conflict',
    `The tool ${action.tool} is not available now. Try later, or reject the action.`,
  );
}

function rejection({ outcome_unknown, input }: Action): Attempt['result'] {
  return outcome_unknown
    ? failure(
        { input: JSON.parse(input) as unknown, outcome_unknown: true },
        'The user chose not to send it again.',
      )
    : { status: 'rejected' };
}

/**
 * Records the owner's decision and lets the run go on, as the present caller. The same decision again changes nothing.
 * Gives the number of the last event before the run went on.
 */
export async function resumeRun(
  router: Router,
  id: string,
  request: ResumeRequest,
  call: Call,
): Promise<number> {
  const { db, settings } = router;
  const { pending_id, decision } = request;
  const before = await loadRun(db, id, call.caller);
  const input = await inputOf(router, await findAction(db, id, pending_id), request, call);
  const isOpen = before.pending?.id === pending_id;
  const isLost = isOpen && (await isWithdrawn(router, id, call));
  if (isLost && decision !== 'reject') throw restsOnWithdrawn(id, 'Reject or cancel it, and ask again.');
  if (isOpen && !isLost) {
    findGraph(router, before.agent);
    await findCollections(db, call.caller, before.brief.request.collections);
  }

  return db.transaction().execute(async (trx) => {
    await lockThread(trx, before.subject, before.thread_id);
    await takeTurn(trx, id);
    const run = await loadRun(trx, id);
    const action = await findAction(trx, id, pending_id);
    if (action.after_event !== null) {
      if (action.decision === decision && action.input === input) return action.after_event;
      throw new ShirabeError(
        'conflict',
        `This action was already decided otherwise. Get the run to see what came of it.`,
      );
    }
    if (!isOpen || run.pending?.id !== pending_id)
      throw new ShirabeError(
        'conflict',
        `Run ${id} is ${run.status}, and not waiting on "${pending_id}". Get the run to see why.`,
      );

    const resumed = { id: pending_id, at: new Date().toISOString() };
    const brief = { ...run.brief, caller: call.caller, deadline: deadlineFrom(settings), resumed };
    const after_event = await continueRun(trx, run, brief);
    const verdict =
      decision === 'reject'
        ? { state: 'settled' as const, result: JSON.stringify(rejection(action)) }
        : { state: 'approved' as const };
    await trx
      .updateTable('actions')
      .set({ ...verdict, decision, input, after_event })
      .where('id', '=', pending_id)
      .execute();
    // Going on would work from what its owner may no longer read.
    if (isLost) await endRun(trx, id, 'cancelled');
    return after_event;
  });
}
