import { createHash } from 'node:crypto';
import { interrupt } from '@langchain/langgraph';
import { messageOf } from '@shirabe/contracts';
import { observe } from '@shirabe/telemetry';
import { OutcomeUnknown, type Tool } from './tools/tool.ts';
import type { Transcript } from './transcript.ts';

/** `input` is what was sent, which the run's owner may have edited. */
export type ActionResult<Input, Output> =
  | { status: 'done'; input: Input; output: Output }
  | { status: 'failed'; input: Input; detail: string }
  | { status: 'rejected' };

/** One try at an action. `sent` is recorded first, so finding it later means that nobody knows what came of it. */
export interface Attempt {
  id: string;
  key: string;
  tool: string;
  destination: string;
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
    const found = await ledger.last(key);
    const last = found?.tool === tool.name ? found : undefined;
    if (last?.result) return last.result as ActionResult<Input, Output>;
    if (last?.state === 'waiting') return this.#pause(last);

    const { name, destination, repeatable } = tool;
    // What was shown is what is sent, even if the node has come up with something else this time.
    const input = last ? (last.input as Input) : proposed;
    const next = (state: Attempt['state'], outcome_unknown: boolean): Attempt => {
      const id = crypto.randomUUID();
      return { id, key, tool: name, destination, repeatable, input, outcome_unknown, state };
    };
    const isUnknown = last?.state === 'sent' && !repeatable;
    // An approval is for the place that it showed.
    const isAllowed = last ? last.destination === destination : tool.approved;
    if (isUnknown || !isAllowed) return this.#ask(ledger, next('waiting', isUnknown));

    const attempt = last ?? next('sent', false);
    await (last ? ledger.update(last.id, { state: 'sent' }) : ledger.add(attempt));
    const result = await this.#send(tool, input, [ledger.runId, key]);
    if (!result) return this.#ask(ledger, next('waiting', true));
    await ledger.update(attempt.id, { state: 'settled', result });
    return result;
  }

  /** Undefined if it may have gone through, and sending it again could do harm. */
  async #send<Input, Output>(
    tool: Tool<Input, Output>,
    input: Input,
    action: string[],
  ): Promise<ActionResult<Input, Output> | undefined> {
    // With the input in it, a receiver that drops repeats won't take an edit for one.
    const id = createHash('sha256')
      .update(JSON.stringify([action, input]))
      .digest('hex')
      .slice(0, 32);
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
      return { status: 'failed', input, detail: messageOf(error) };
    }
  }

  async #ask(ledger: Ledger, attempt: Attempt): Promise<never> {
    await this.transcript.step('approval', `Waiting for approval to use ${attempt.tool}`);
    await ledger.add(attempt);
    return this.#pause(attempt);
  }

  /** The decision comes back by the ledger and not as a resume value, which a fork or a retry could replay. */
  #pause({ id }: Attempt): never {
    return interrupt<unknown, never>({ pending_id: id });
  }
}
