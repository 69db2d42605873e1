import {
  addUsage,
  messageOf,
  type CheckReply,
  type CheckRequest,
  type evaluatorMessages,
  type Tuning,
} from '@shirabe/contracts';
import type { Api, Call } from '@shirabe/messaging';
import type { Chat } from './chat.ts';
import type { Transcript } from './transcript.ts';

/** The evaluator service as one run sees it. Once it has failed, the run goes on without it. */
export class Evaluator {
  #isAvailable = true;

  constructor(
    private readonly api: Api<typeof evaluatorMessages>,
    private readonly call: Call,
    private readonly tuning: Tuning,
    private readonly transcript: Transcript,
    private readonly chat: Chat,
  ) {}

  isAvailable(): boolean {
    return this.#isAvailable;
  }

  async check(request: Omit<CheckRequest, 'tuning'>): Promise<CheckReply | undefined> {
    if (!this.#isAvailable) return undefined;
    try {
      const started = Date.now();
      const reply = await this.api.check(
        { ...request, tuning: this.tuning, model_ms: this.chat.timeLeft() },
        this.call,
      );
      if (reply.degraded.some(({ component }) => component === 'chat_model')) this.chat.failed(started);
      addUsage(this.transcript.outcome.usage, reply.usage);
      this.transcript.degrade(...reply.degraded);
      return reply;
    } catch (error) {
      this.call.signal.throwIfAborted();
      this.#isAvailable = false;
      this.transcript.degrade({ component: 'evaluator', code: 'unavailable', detail: messageOf(error) });
      return undefined;
    }
  }
}
