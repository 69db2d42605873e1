import { ShirabeError } from '@shirabe/contracts';
import { rootCause } from '@shirabe/models';
import { hideSecrets } from './secrets.ts';
import { OutcomeUnknown } from './tool.ts';

const CAUSE_CHARACTERS = 300;
const TEXT_CHARACTERS = 4000;

const NEVER_SENT = /^(?:connect|getaddrinfo|spawn) E|^Connect Timeout|certificate/;

type Work<Result> = (signal: AbortSignal) => Promise<Result>;

/** The other side answered, and did not do what was asked. */
export class Refused extends Error {}

/** The bounds on whatever comes back from outside. */
export class Guard {
  constructor(
    readonly seconds: number,
    private readonly secrets: readonly string[],
  ) {}

  /** Outside text as it may be stored and shown. PostgreSQL takes no NUL. */
  text(text: string, most = TEXT_CHARACTERS): string {
    const safe = hideSecrets(text, this.secrets).replaceAll('\0', '');
    return (safe.length > most ? `${safe.slice(0, most)}…` : safe).toWellFormed();
  }

  /** For work that can be repeated. It fails with `tool_failed` and no `cause`, as a client's errors can hold a key. */
  ask<Result>(who: string, signal: AbortSignal, work: Work<Result>): Promise<Result> {
    return this.#bound(who, signal, work, (detail) => new ShirabeError('tool_failed', detail));
  }

  /** For work that acts. It has failed for sure only if it was refused, or never got through. */
  act<Result>(who: string, signal: AbortSignal, work: Work<Result>): Promise<Result> {
    return this.#bound(who, signal, work, (detail, error) =>
      error instanceof Refused || NEVER_SENT.test(rootCause(error))
        ? new ShirabeError('tool_failed', detail)
        : new OutcomeUnknown(detail),
    );
  }

  async #bound<Result>(
    who: string,
    signal: AbortSignal,
    work: Work<Result>,
    failure: (detail: string, error: unknown) => Error,
  ): Promise<Result> {
    const late = AbortSignal.timeout(Math.ceil(this.seconds * 1000));
    try {
      return await work(AbortSignal.any([signal, late]));
    } catch (error) {
      signal.throwIfAborted();
      const cause = late.aborted
        ? `it gave no reply in ${this.seconds} seconds. Check it, or raise tools.timeout_seconds`
        : this.text(rootCause(error), CAUSE_CHARACTERS).replace(/\.$/, '');
      throw failure(`${who} failed: ${cause}.`, error);
    }
  }
}
