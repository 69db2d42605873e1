import { z } from 'zod';
import { Agent, AgentRunRequest } from '../api/agents.ts';
import { pageOf, PageQuery } from '../api/fields.ts';
import { AskRequest, Run, RunEvent } from '../api/runs.ts';
import { SearchReply, SearchRequest } from '../api/search.ts';
import { explainMessages } from './explain.ts';
import { message } from './message.ts';
import { quizMessages } from './quiz.ts';
import { Source } from './rag.ts';

const ofRun = z.object({ run_id: z.string() });

export const routerMessages = {
  search: message(SearchRequest, SearchReply),
  /** The gateway mints `run_id`, so sending this twice starts one run. */
  startRun: message(ofRun.extend({ request: AskRequest }), Run),
  startAgentRun: message(ofRun.extend({ name: z.string(), request: AgentRunRequest }), Run),
  listAgents: message(z.object({}), z.array(Agent)),
  getRun: message(ofRun, Run),
  /** Like `getRun`, but waits a few seconds for the run to end. */
  awaitRun: message(ofRun, Run),
  listRuns: message(PageQuery.extend({ thread_id: z.string().optional() }), pageOf(Run)),
  /** What feedback on a run is kept with: the run as its maker may see it now, and the documents behind it. */
  runBasis: message(
    ofRun,
    z.object({ run: Run, standalone: z.string().nullable(), sources: z.array(Source) }),
  ),
  cancelRun: message(ofRun, Run),
  /** Waits a few seconds for events past `after`. A stream is a loop of these, so any replica can carry it on. */
  runEvents: message(
    ofRun.extend({ after: z.int() }),
    z.object({ events: z.array(RunEvent), ended: z.boolean() }),
  ),
  ...explainMessages,
  ...quizMessages,
};

export const ROUTER_ADDRESS = 'router';
