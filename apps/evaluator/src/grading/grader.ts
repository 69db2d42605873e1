import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type CheckReply,
  type CheckRequest,
  gradeOf,
  type GradeReply,
  type GradeRequest,
  noUsage,
  type Tuning,
} from '@shirabe/contracts';
import type { ChatModel } from '@shirabe/models';
import workerpool from 'workerpool';
import type { readClaims } from './claims.ts';
import type { confirm, examine } from './examine.ts';
import { excuse } from './excuses.ts';
import { askEmbedder, askEntailer, askChatModel, type Hearing, type LocalModels } from './opinions.ts';

export type { LocalModels };

/** Decides whether a sentence may be shown. Words settle most claims; the models at hand are asked about the rest. */
export interface Grader {
  /** One verdict for each claim, in order, each strictly and on its own. */
  check(request: CheckRequest, signal: AbortSignal): Promise<CheckReply>;
  /** Checks a whole answer, whose markers [n] cite the nth source. It allows for free rewording, as `check` does not. */
  grade(request: GradeRequest, tuning: Tuning, signal: AbortSignal): Promise<GradeReply>;
  close(): Promise<void>;
}

interface Tasks {
  readClaims: typeof readClaims;
  examine: typeof examine;
  confirm: typeof confirm;
}

const WORKER = fileURLToPath(new URL(`./grading.worker${extname(import.meta.url)}`, import.meta.url));

export function createGrader(chat: ChatModel | undefined, { embedder, entailer }: LocalModels = {}): Grader {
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

  async function check(request: CheckRequest, signal: AbortSignal, isLenient = false): Promise<CheckReply> {
    const hearing: Hearing = {
      request,
      standard: { ...request.tuning.grading, isLenient },
      signal,
      usage: noUsage(),
      degraded: [],
      confirm: (findings, backed) => run(signal, 'confirm', request, findings, backed, isLenient),
    };
    let examination = await run(signal, 'examine', request, isLenient);
    if (entailer) examination = await askEntailer(entailer, examination, hearing);
    // Likeness can't tell Osaka from Tokyo, so it never gets a sentence sent, and gives way to a judge.
    if (embedder) examination = await askEmbedder(embedder, examination, hearing, isLenient && !chat);
    if (chat) examination = await askChatModel(chat, examination, hearing);
    const findings = isLenient ? excuse(examination.findings, hearing.standard) : examination.findings;
    const verdicts = findings.map(({ supported, score, objection, support }, at) => ({
      text: request.claims[at]?.text ?? '',
      supported,
      score: Math.round(score * 1000) / 1000,
      objection,
      support,
    }));
    // Only what is plainly off the subject is called irrelevant.
    return {
      verdicts,
      relevant: examination.relevant ?? true,
      usage: hearing.usage,
      degraded: hearing.degraded,
    };
  }

  return {
    check: (request, signal) => check(request, signal),
    async grade({ answer, sources, question }, tuning, signal) {
      const read = await run(signal, 'readClaims', answer, sources);
      const claims = read.map(({ claim }) => claim);
      const request = { claims, sources: sources.map((text) => ({ text })), question, tuning };
      const { verdicts, relevant, degraded } = await check(request, signal, true);
      const saysNothing = verdicts.every(({ supported, support }) => supported && support.length === 0);
      const graded = verdicts.map((verdict, at) => ({ ...verdict, text: read[at]?.written ?? verdict.text }));
      return { ...gradeOf(graded, !question?.trim() || (relevant && !saysNothing)), degraded };
    },
    async close() {
      await pool.terminate();
    },
  };
}
