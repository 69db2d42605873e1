import { hasCode, messageOf, type LearnedPrompt, type Tuning } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { Recorder, type ChatCall, type ChatModel } from '@shirabe/models';
import type { Transcript } from './transcript.ts';

/** The share of a run's time that the model may use. The rest is kept to answer with quotes instead. */
const TIME_SHARE = 0.7;
/** A model that took this long to fail is not waited for again in the same run. */
const SLOW_FAILURE_MS = 1000;

/** The chat model as one run sees it: possibly absent, and never a reason for the run to fail. */
export class Chat {
  readonly recorder = new Recorder();
  #model: ChatModel | undefined;
  readonly #call: ChatCall;
  readonly #until: number;
  readonly #outOfTime: AbortSignal;
  #cap: { tokens: number; onReached(): void } | undefined;

  constructor(
    model: ChatModel | undefined,
    call: Call,
    tuning: Tuning,
    private readonly transcript: Transcript,
    learned: readonly LearnedPrompt[] = [],
  ) {
    this.#model = model;
    this.#until = Date.now() + Math.floor((call.deadline - Date.now()) * TIME_SHARE);
    this.#outOfTime = AbortSignal.timeout(this.timeLeft());
    this.#call = {
      signal: AbortSignal.any([call.signal, this.#outOfTime]),
      usage: transcript.outcome.usage,
      prompts: tuning.prompts,
      learned,
      recorder: this.recorder,
    };
  }

  isAvailable(): boolean {
    return this.#model !== undefined && !this.#isSpent();
  }

  /** During `work`, there is no model once the run has used this many tokens. */
  async within<Result>(tokens: number, onReached: () => void, work: () => Promise<Result>): Promise<Result> {
    this.#cap = { tokens, onReached };
    try {
      return await work();
    } finally {
      this.#cap = undefined;
    }
  }

  #isSpent(): boolean {
    const { input_tokens, output_tokens } = this.transcript.outcome.usage;
    if (!this.#cap || input_tokens + output_tokens < this.#cap.tokens) return false;
    this.#cap.onReached();
    return true;
  }

  /** The milliseconds that the model may still take, here or in the evaluator. */
  timeLeft(): number {
    return this.isAvailable() ? Math.max(0, this.#until - Date.now()) : 0;
  }

  /** Notes that a call which began at `started` has failed. */
  failed(started: number): void {
    if (this.timeLeft() === 0 || Date.now() - started >= SLOW_FAILURE_MS) this.#model = undefined;
  }

  /** Undefined if there is no model or it fails, in which case `degraded` says why. */
  async attempt<Result>(
    use: (model: { chat: ChatModel; call: ChatCall }) => Promise<Result>,
  ): Promise<Result | undefined> {
    if (!this.#model || this.#isSpent()) return undefined;
    const started = Date.now();
    this.transcript.used({ role: 'chat', name: this.#model.name });
    try {
      return await use({ chat: this.#model, call: this.#call });
    } catch (error) {
      const isLate = error === this.#outOfTime.reason;
      if (!isLate && !hasCode(error, 'model_failed')) throw error;
      const detail = isLate
        ? 'The chat model was too slow for the deadline. Raise answer.deadline_seconds, or use a faster one.'
        : messageOf(error);
      this.transcript.degrade({ component: 'chat_model', code: 'model_failed', detail });
      this.failed(started);
      return undefined;
    }
  }
}
