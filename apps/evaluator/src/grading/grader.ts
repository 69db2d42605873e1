import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type CheckReply,
  type CheckRequest,
  type Degradation,
  gradeOf,
  type GradeReply,
  type GradeRequest,
  hasCode,
  messageOf,
  noUsage,
  type Tuning,
} from '@shirabe/contracts';
import type { ChatCall, ChatModel } from '@shirabe/models';
import workerpool from 'workerpool';
import type { readClaims } from './claims.ts';
import type { confirm, Examination, examine } from './examine.ts';
import { askJudge } from './judge.ts';

/** Decides whether a sentence may be shown. Word overlap settles most claims; a chat model is asked about the rest. */
export interface Grader {
  /** One verdict for each claim, in order. */
  check(request: CheckRequest, signal: AbortSignal): Promise<CheckReply>;
  /** Checks a whole answer, whose markers [n] cite the nth source. */
  grade(request: GradeRequest, tuning: Tuning, signal: AbortSignal): Promise<GradeReply>;
  close(): Promise<void>;
}

interface Tasks {
  readClaims: typeof readClaims;
  examine: typeof examine;
  confirm: typeof confirm;
}

/** Within the minute that the gateway gives a request. */
const MODEL_MS = 45_000;
const WORKER = fileURLToPath(new URL(`./grading.worker${extname(import.meta.url)}`, import.meta.url));

export function createGrader(chat: ChatModel | undefined): Grader {
  // The second thread starts only when the first is busy, so one huge request holds up no streamed answer.
  const pool = workerpool.pool(WORKER, { workerType: 'thread', maxWorkers: 2 });

  async function run<Name extends keyof Tasks>(
    signal: AbortSignal,
    name: Name,
    ...input: Parameters<Tasks[Name]>
  ): Promise<ReturnType<Tasks[Name]>> {
    signal.throwIfAborted();
    const output = (await pool.exec(name, input)) as ReturnType<Tasks[Name]>;
    signal.throwIfAborted();
    return output;
  }

  async function settle(model: ChatModel, request: CheckRequest, first: Examination, call: ChatCall) {
    const doubts = first.findings.flatMap(({ excerpts }, at) =>
      excerpts || first.relevant === undefined
        ? [{ at, text: request.claims[at]?.text ?? '', excerpts: excerpts ?? [] }]
        : [],
    );
    if (doubts.length === 0) return first;
    const { backing, relevant } = await askJudge(model, doubts, request.question ?? '', call);
    const backed = doubts.map(({ at }, position) => ({ at, excerpts: backing[position] ?? [] }));
    const second = await run(call.signal, 'confirm', request, first.findings, backed);
    return { findings: second.findings, relevant: second.relevant ?? relevant };
  }

  async function check(request: CheckRequest, signal: AbortSignal): Promise<CheckReply> {
    const usage = noUsage();
    const degraded: Degradation[] = [];
    let examination = await run(signal, 'examine', request);
    const { model_ms = MODEL_MS, tuning } = request;
    const late = AbortSignal.timeout(model_ms);
    try {
      const call = { signal: AbortSignal.any([signal, late]), usage, prompts: tuning.prompts };
      if (chat && model_ms > 0) examination = await settle(chat, request, examination, call);
    } catch (error) {
      if (error !== late.reason && !hasCode(error, 'model_failed')) throw error;
      const detail = late.aborted
        ? 'The chat model ran out of time to judge the unsure sentences.'
        : messageOf(error);
      degraded.push({ component: 'chat_model', code: 'model_failed', detail });
    }
    const verdicts = examination.findings.map(({ supported, score, objection, support }, at) => ({
      text: request.claims[at]?.text ?? '',
      supported,
      score: Math.round(score * 1000) / 1000,
      objection,
      support,
    }));
    // Only what is plainly off the subject is called irrelevant.
    return { verdicts, relevant: examination.relevant ?? true, usage, degraded };
  }

  return {
    check,
    async grade({ answer, sources, question }, tuning, signal) {
      const read = await run(signal, 'readClaims', answer);
      const claims = read.map(({ claim }) => claim);
      const request = { claims, sources: sources.map((text) => ({ text })), question, tuning };
      const { verdicts, relevant, degraded } = await check(request, signal);
      const saysNothing = verdicts.every(({ supported, support }) => supported && support.length === 0);
      const graded = verdicts.map((verdict, at) => ({ ...verdict, text: read[at]?.written ?? verdict.text }));
      return { ...gradeOf(graded, !question?.trim() || (relevant && !saysNothing)), degraded };
    },
    async close() {
      await pool.terminate();
    },
  };
}
