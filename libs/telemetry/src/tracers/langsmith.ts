import type { TraceContext } from '@shirabe/contracts';
import { Client, RunTree } from 'langsmith';
import { errorType, type Correction, type Operation, type Report, type Tracer } from './tracer.ts';

/** The client's own limits, 1 GB and 90 seconds, would let an outage of LangSmith become one of ours. */
const QUEUE_BYTES = 16 * 2 ** 20;
const TIMEOUT_MS = 10_000;
const INFO_TIMEOUT_MS = 2000;

/**
 * Until GET /info has been answered, the client holds every run outside its bounded queue, and asks again.
 * So a server that won't say what it supports is taken to support only the defaults.
 */
const fetchOrDefaultInfo: typeof fetch = async (url, init) => {
  if (typeof url !== 'string' || !url.endsWith('/info')) return fetch(url, init);
  const info = await fetch(url, { ...init, signal: AbortSignal.timeout(INFO_TIMEOUT_MS) })
    .then((response) => (response.ok ? response.json() : {}))
    .catch(() => ({}));
  return Response.json(info);
};

const HIDING = ['LANGSMITH', 'LANGCHAIN'].flatMap((prefix) => [
  `${prefix}_HIDE_INPUTS`,
  `${prefix}_HIDE_OUTPUTS`,
]);

/** The client hides a run's words when it is told to, but sends feedback as it is. */
function wordsOf({ answer, documents = [] }: Correction = {}): { comment?: string; correction?: object } {
  const isHidden = HIDING.some((name) => process.env[name] === 'true');
  return isHidden || (!answer && documents.length === 0)
    ? {}
    : { comment: answer, correction: { answer, documents } };
}

export function startLangSmith(service: string, complain: (...said: unknown[]) => void): Tracer {
  // The client has no other way to report, and prints a paragraph for each batch or run that it loses.
  const { warn, error } = console;
  Object.assign(console, { warn: complain, error: complain });
  const client = new Client({
    maxIngestMemoryBytes: QUEUE_BYTES,
    timeout_ms: TIMEOUT_MS,
    fetchImplementation: fetchOrDefaultInfo,
    tracingMode: 'langsmith',
  });
  // Settings that a run would throw at are refused now, and not in every question.
  new RunTree({ name: 'settings', client });

  const sending = new Set<Promise<unknown>>();
  const send = (work: Promise<unknown>): void => {
    const sent: Promise<unknown> = work.catch(complain).finally(() => sending.delete(sent));
    sending.add(sent);
  };

  let project: Promise<{ id: string }> | undefined;
  async function giveFeedback(
    run: RunTree,
    scores: Report['scores'] = {},
    words: { comment?: string; correction?: object } = {},
  ): Promise<void> {
    const { id: runId, trace_id: traceId, start_time: startTime, address, project_name = '' } = run;
    for (const [key, score] of Object.entries(scores)) {
      const feedback = { runId, traceId, startTime, key, score, ...words };
      if (address) {
        await client.createFeedback({ ...feedback, address });
        continue;
      }
      // Feedback names the project by its id, and the project may not exist until its first run has arrived.
      project ??= client
        .createProject({ projectName: project_name, upsert: true })
        .catch((cause: unknown) => {
          project = undefined;
          throw cause;
        });
      await client.createFeedback({ ...feedback, sessionId: (await project).id });
    }
  }

  function open({ run, durable, metadata }: Operation, parent?: TraceContext): RunTree | undefined {
    if (!run) return undefined;
    const config = {
      name: run.name,
      run_type: run.type,
      inputs: run.inputs,
      metadata: { ...metadata, service },
    };
    if (durable) return new RunTree({ ...config, client, id: durable.id, start_time: durable.startedAt });
    return parent?.langsmith && RunTree.fromHeaders(parent.langsmith, { client })?.createChild(config);
  }

  return {
    record(operation, parent) {
      const run = open(operation, parent);
      if (!run) return undefined;
      // A run can be created only once, which for a durable one is left to the replica that ends it.
      const posted = operation.durable ? undefined : run.postRun();
      return {
        trace: { langsmith: run.toHeaders() },
        end({ outputs = {}, metadata, scores }, failure) {
          const ended = run.end(
            outputs,
            failure === undefined ? undefined : errorType(failure),
            undefined,
            metadata,
          );
          send(
            Promise.all([ended, posted])
              .then(() => (posted ? run.patchRun() : run.postRun()))
              .then(() => giveFeedback(run, scores)),
          );
        },
      };
    },
    score({ id, startedAt }, scores, correction) {
      const run = new RunTree({ name: 'scored', client, id, start_time: startedAt });
      send(giveFeedback(run, scores, wordsOf(correction)));
    },
    async close() {
      // Runs first, so that they do not wait for the request that feedback needs.
      await Promise.all([client.awaitPendingTraceBatches(), ...sending]);
      await client.flush();
      await client.awaitPendingTraceBatches();
      Object.assign(console, { warn, error });
    },
  };
}
