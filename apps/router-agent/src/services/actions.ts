import { messageOf } from '@shirabe/contracts';
import type { Tool } from './tools/tool.ts';

/** `input` is what was sent, which the run's owner may have edited. */
export type ActionResult<Input, Output> =
  | { status: 'done'; input: Input; output: Output }
  | { status: 'failed'; input: Input; detail: string }
  | { status: 'rejected' };

/** A run's only way to use a tool. */
export class Actions {
  constructor(private readonly signal: AbortSignal) {}

  /**
   * Pauses the run for its owner's approval by throwing, and the node then runs again from its top. So call it once
   * in a node that does nothing else first, and catch nothing. `key` tells this action from the run's others.
   */
  async perform<Input, Output>(
    key: string,
    tool: Tool<Input, Output>,
    input: Input,
  ): Promise<ActionResult<Input, Output>> {
    if (!tool.approved) return { status: 'rejected' };
    try {
      return { status: 'done', input, output: await tool.run(input, { id: key, signal: this.signal }) };
    } catch (error) {
      this.signal.throwIfAborted();
      return { status: 'failed', input, detail: messageOf(error) };
    }
  }
}
