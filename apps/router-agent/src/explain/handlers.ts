import {
  documentFinder,
  noUsage,
  requireRole,
  ShirabeError,
  type explainMessages,
  type ExplainRequest,
  type Explanation,
} from '@shirabe/contracts';
import { findCollections, liveRelease, type CollectionRow } from '@shirabe/database';
import type { Api, Call } from '@shirabe/messaging';
import type { Router } from '../router.ts';
import { underRelease } from '../runs/release.ts';
import { lostInAnswering, ranksIn } from './answering.ts';
import { lostInParsing, notIngested, notPermitted, type Finding } from './ingestion.ts';
import { blameLanguage } from './language.ts';
import { tryQuestion } from './trial.ts';

interface Located {
  holder: CollectionRow;
  document: NonNullable<Explanation['document']>;
}

const LISTED = 5;

/** Looks only where the caller may read, so a hidden document and an absent one take the same path. */
async function locate(router: Router, request: ExplainRequest, call: Call): Promise<Located | undefined> {
  const { expect: name, collection } = request;
  const collections = await findCollections(router.db, call.caller, collection ? [collection] : undefined);
  const services = new Set(collections.map(({ service }) => service));
  const candidates = await Promise.all(
    [...services].map((service) => router.clients(service).findDocuments({ name }, call)),
  );
  const holders = new Map(collections.map((row) => [row.name, row]));
  const found = documentFinder(candidates.flat().filter((one) => holders.has(one.collection)))(name);
  if (found.length > 1) {
    const some = found.slice(0, LISTED).map((one) => `${one.document_id} in ${one.collection}`);
    throw new ShirabeError(
      'invalid_request',
      `${found.length} documents go by "${name}", such as ${some.join(', ')}. Give a whole id, or its collection too.`,
    );
  }
  const [document] = found;
  const holder = document && holders.get(document.collection);
  return holder && { holder, document };
}

function untried(finding: Finding, document: Explanation['document'] = null): Explanation {
  return { ...finding, document, searches: [], trial: null, usage: noUsage(), degraded: [] };
}

async function explain(router: Router, request: ExplainRequest, call: Call): Promise<Explanation> {
  const { question, as, phrase, filter } = request;
  if (as) requireRole(call.caller, 'admin');
  await findCollections(router.db, call.caller, request.collections);
  const located = await locate(router, request, call);
  if (!located) return untried(notIngested(request.expect));

  const { holder, document } = located;
  const rag = router.clients(holder.service);
  const asker = { ...call, caller: { ...call.caller, ...as } };
  const standing = await rag.standing({ ...document, phrase, filter }, asker);
  if (!standing.indexed && !standing.unfinished) {
    // Without `as`, it was deleted or closed a moment ago.
    if (!as) return untried(notIngested(request.expect));
    const open = await findCollections(router.db, asker.caller);
    const isCollectionOpen = open.some(({ id }) => id === holder.id);
    return untried(notPermitted(as, holder.name, isCollectionOpen), document);
  }
  if (!standing.indexed?.passage_ids.length) return untried(lostInParsing(standing), document);

  const release = await liveRelease(router.db);
  const { tuning } = await underRelease(router.db, { tuning: router.settings.tuning, release }, asker.caller);
  const trial = await tryQuestion(router, request, asker, release);
  const target = {
    collection: holder.name,
    passages: new Set(standing.indexed.passage_ids),
    passesFilter: standing.indexed.passes_filter,
  };
  const finding = lostInAnswering(trial, target, request, tuning);
  const canCross = async () => {
    const shares = await rag.languages({ query: question, collections: [holder.name] }, asker);
    return shares.every(({ beyond_reach }) => beyond_reach === 0);
  };
  const { status, answer, citations, route, usage, degraded } = trial.transcript.outcome;
  return {
    ...(await blameLanguage(finding, trial, { question, language: standing.indexed.language }, canCross)),
    document,
    searches: ranksIn(trial, target),
    trial: { status, answer, citations, route, steps: trial.steps },
    usage,
    degraded,
  };
}

export function explainHandlers(router: Router): Api<typeof explainMessages> {
  // A trial is no job, so no queue holds it back.
  let running = 0;
  return {
    async explain(request, call) {
      if (running >= router.settings.overload.running_runs)
        throw new ShirabeError(
          'overloaded',
          'Too many explanations are under way. Try again shortly, or raise overload.running_runs.',
        );
      running++;
      return explain(router, request, call).finally(() => running--);
    },
  };
}
