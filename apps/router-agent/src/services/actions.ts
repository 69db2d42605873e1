import { createHash } from 'node:crypto';
import { interrupt } from '@langchain/langgraph';
import { messageOf } from '@shirabe/contracts';
import { observe } from '@shirabe/telemetry';
import { OutcomeUnknown, type Tool } from './tools/tool.ts';
import type { Transcript } from './transcript.ts';

/** `input` is what was sent, which the run's owner may have edited. */
export type ActionResult<Input, Output> =
  | { status: 'done'; input: Input; output: Output }
  /** With `outcome_unknown`, an earlier attempt may have gone through all the same. */
  | { status: 'failed'; input: Input; detail: string; outcome_unknown?: true }
  | { status: 'rejected' };

/** One try at an action. `sent` is recorded first, so finding it later means that nobody knows what came of it. */
export interface Attempt {
  id: string;
  key: string;
  tool: string;
  destination: string;
  /** Of the tool's whole address, of which `destination` shows only a part. */
  address_hash: string;
  repeatable: boolean;
  input: unknown;
  /** An earlier attempt may have gone through. */
  outcome_unknown: boolean;
  state: 'waiting' | 'approved' | 'sent' | 'settled';
  result?: ActionResult<unknown, unknown>;
}

/** A run's record of its actions. Each write is durable once it resolves. */
export interface Ledger {
  runId: string;
  last(key: string): Promise<Attempt | undefined>;
  /** Takes the place of the key's earlier attempts. */
  add(attempt: Attempt): Promise<void>;
  update(id: string, changes: Pick<Attempt, 'state' | 'result'>): Promise<void>;
}

/** How an attempt ends that did not act. */
export function failure<Input>(
  { input, outcome_unknown }: { input: Input; outcome_unknown: boolean },
  detail: string,
): ActionResult<Input, never> {
  if (!outcome_unknown) return { status: 'failed', input, detail };
  const doubt = 'It was sent before, and whether it was carried out then is unknown.';
  return { status: 'failed', input, detail: `${doubt} ${detail}`, outcome_unknown };
}

const digest = (parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);

const isUnanswered = (attempt?: Attempt): boolean => attempt?.state === 'sent' && !attempt.repeatable;

/** A run's only way to use a tool. With no ledger, as when no run is stored, every action is rejected. */
export class Actions {
  constructor(
    private readonly signal: AbortSignal,
    private readonly transcript: Transcript,
    private readonly ledger?: Ledger,
  ) {}

  /**
   * Pauses the run for its owner's approval by throwing, and the node then runs again from its top. So call it once
   * in a node that does nothing else first, and catch nothing. `key` tells this action from the run's others.
   */
  async perform<Input, Output>(
    key: string,
    tool: Tool<Input, Output>,
    proposed: Input,
  ): Promise<ActionResult<Input, Output>> {
    const { ledger } = this;
    if (!ledger) return { status: 'rejected' };
    const last = await this.#recall(ledger, key, tool.name);
    if (last?.result) return last.result as ActionResult<Input, Output>;

    const { name, destination, repeatable } = tool;
    const fresh = {
      id: crypto.randomUUID(),
      key,
      tool: name,
      destination,
      address_hash: digest([ledger.runId, tool.address]),
      repeatable,
      // What was shown is what is sent, even if the node has come up with something else this time.
      input: last ? (last.input as Input) : proposed,
      outcome_unknown: isUnanswered(last) || last?.outcome_unknown === true,
    };
    // An approval is for the place that it was asked for.
    const isAllowed = last ? last.address_hash === fresh.address_hash : tool.approved;
    if (isUnanswered(last) || !isAllowed) return this.#ask(ledger, fresh);

    await (last ? ledger.update(last.id, { state: 'sent' }) : ledger.add({ ...fresh, state: 'sent' }));
    const result = await this.#send(tool, fresh, [ledger.runId, key]);
    if (!result) return this.#ask(ledger, { ...fresh, outcome_unknown: true });
    await ledger.update((last ?? fresh).id, { state: 'settled', result });
    return result;
  }

  /** In the place of `perform`, when the tool can't be had. It fails with `detail`, unless it was sent before that. */
  async forgo(
    key: string,
    tool: string,
    proposed: unknown,
    detail: string,
  ): Promise<ActionResult<unknown, unknown>> {
    const { ledger } = this;
    const last = ledger && (await this.#recall(ledger, key, tool));
    if (!ledger || !last) return { status: 'failed', input: proposed, detail };
    if (last.result) return last.result;
    if (isUnanswered(last)) return this.#ask(ledger, { ...last, outcome_unknown: true });
    const result = failure(last, detail);
    await ledger.update(last.id, { state: 'settled', result });
    return result;
  }

  /** The last attempt at an action. If its owner has yet to decide on it, the run pauses. */
  async #recall(ledger: Ledger, key: string, tool: string): Promise<Attempt | undefined> {
    const last = await ledger.last(key);
    if (last?.tool !== tool) return undefined;
    return last.state === 'waiting' ? this.#pause(last) : last;
  }

  /** Undefined if it may have gone through, and sending it again could do harm. */
  async #send<Input, Output>(
    tool: Tool<Input, Output>,
    attempt: { input: Input; outcome_unknown: boolean },
    action: string[],
  ): Promise<ActionResult<Input, Output> | undefined> {
    const { input } = attempt;
    // With the input in it, a receiver that drops repeats won't take an edit for one.
    const id = digest([action, input]);
    const operation = {
      name: `execute_tool ${tool.name}`,
      attributes: {
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': tool.name,
        'gen_ai.tool.call.id': id,
      },
    };
    try {
      const output = await observe(operation, () => tool.run(input, { id, signal: this.signal }));
      return { status: 'done', input, output };
    } catch (error) {
      this.signal.throwIfAborted();
      if (error instanceof OutcomeUnknown && !tool.repeatable) return undefined;
      return failure(attempt, messageOf(error));
    }
  }

  async #ask(ledger: Ledger, asked: Omit<Attempt, 'id' | 'state'>): Promise<never> {
    const attempt: Attempt = { ...asked, id: crypto.randomUUID(), state: 'waiting' };
    await this.transcript.step('approval', `Waiting for approval to use ${attempt.tool}`);
    await ledger.add(attempt);
    return this.#pause(attempt);
  }

  /** The decision comes back by the ledger and not as a resume value, which a fork or a retry could replay. */
  #pause({ id }: Attempt): never {
    return interrupt<unknown, never>({ pending_id: id });
  }
}
