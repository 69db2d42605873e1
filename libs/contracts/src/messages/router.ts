import { z } from 'zod';
import { Agent, AgentRunRequest } from '../api/agents.ts';
import { pageOf, PageQuery } from '../api/fields.ts';
import { Statistics, StatisticsQuery } from '../api/monitoring.ts';
import { RunInspection } from '../api/inspection.ts';
import { AskRequest, ResumeRequest, Run, RunEvent } from '../api/runs.ts';
import { SearchReply, SearchRequest } from '../api/search.ts';
import { Checkpoint, ForkRequest, Thread, ThreadHistory, ThreadSummary } from '../api/threads.ts';
import { Prediction } from '../predictions.ts';
import { explainMessages } from './explain.ts';
import { routerGapMessages } from './gaps.ts';
import { healthMessages } from './health.ts';
import { message, Nothing } from './message.ts';
import { quizMessages } from './quiz.ts';
import { Source } from './rag.ts';
import { Rehearsal, RehearsalRequest } from './releases.ts';

const ofRun = z.object({ run_id: z.string() });

const ofThread = z.object({ thread_id: z.string() });

export const threadMessages = {
  listThreads: message(PageQuery, pageOf(ThreadSummary)),
  getThread: message(ofThread.extend(PageQuery.shape), Thread),
  deleteThread: message(ofThread, Nothing, { repeatable: false }),
  threadHistory: message(ofThread.extend(PageQuery.shape), ThreadHistory),
  getCheckpoint: message(ofThread.extend({ checkpoint_id: z.string() }), Checkpoint),
  /** `run_id` is the new run's. */
  forkThread: message(ofThread.extend({ run_id: z.string(), request: ForkRequest }), Run),
};

export const routerMessages = {
  search: message(SearchRequest, SearchReply),
  /** The gateway mints `run_id`, so sending this twice starts one run. */
  startRun: message(ofRun.extend({ request: AskRequest }), Run),
  startAgentRun: message(ofRun.extend({ name: z.string(), request: AgentRunRequest }), Run),
  listAgents: message(z.object({}), z.array(Agent)),
  getRun: message(ofRun, Run),
  inspectRun: message(ofRun, RunInspection),
  /** Like `getRun`, but waits a few seconds for the run to end. */
  awaitRun: message(ofRun, Run),
  listRuns: message(
    PageQuery.extend({ thread_id: z.string().optional(), agent: z.string().optional() }),
    pageOf(Run),
  ),
  /** What feedback on a run is kept with: the run as its maker may see it now, and the documents behind it. */
  runBasis: message(
    ofRun,
    z.object({
      run: Run,
      standalone: z.string().nullable(),
      sources: z.array(Source),
      predictions: z.array(Prediction).default([]),
    }),
  ),
  /** `after` is the last event before the run went on. */
  resumeRun: message(ofRun.extend({ request: ResumeRequest }), z.object({ run: Run, after: z.int() })),
  cancelRun: message(ofRun, Run),
  /** Waits a few seconds for events past `after`. A stream is a loop of these, so any replica can carry it on. */
  runEvents: message(
    ofRun.extend({ after: z.int() }),
    z.object({ events: z.array(RunEvent), ended: z.boolean() }),
  ),
  statistics: message(StatisticsQuery, Statistics),
  ...healthMessages,
  rehearse: message(RehearsalRequest, Rehearsal, { repeatable: false }),
  ...threadMessages,
  ...explainMessages,
  ...quizMessages,
  ...routerGapMessages,
};

export const ROUTER_ADDRESS = 'router';
