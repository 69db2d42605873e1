import { messageOf } from '@shirabe/contracts';
import type { Log } from '@shirabe/telemetry';

/** Runs a task now and then, and sooner when woken; never twice at once. A failure is logged and the next turn tries again. */
export class Repeater {
  readonly #stopping = new AbortController();
  readonly #task: (signal: AbortSignal) => Promise<void>;
  readonly #everyMs: number;
  readonly #log: Log;
  #woken = Promise.withResolvers<undefined>();
  #loop: Promise<void> | undefined;

  constructor(task: (signal: AbortSignal) => Promise<void>, everyMs: number, log: Log) {
    this.#task = task;
    this.#everyMs = everyMs;
    this.#log = log;
  }

  start(): void {
    this.#loop ??= this.#repeat();
  }

  wake(): void {
    this.#woken.resolve(undefined);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.wake();
    await this.#loop;
  }

  async #repeat(): Promise<void> {
    const { signal } = this.#stopping;
    let lastFailure: string | undefined;
    while (!signal.aborted) {
      const woken = (this.#woken = Promise.withResolvers());
      try {
        await this.#task(signal);
        lastFailure = undefined;
      } catch (error) {
        // An outage would otherwise fill the log with one line, several times a second.
        if (!this.#stopping.signal.aborted && messageOf(error) !== lastFailure)
          this.#log.warn({ err: error }, 'Background work failed and will be tried again');
        lastFailure = messageOf(error);
      }
      const timer = setTimeout(woken.resolve, this.#everyMs, undefined);
      await woken.promise;
      clearTimeout(timer);
    }
  }
}
