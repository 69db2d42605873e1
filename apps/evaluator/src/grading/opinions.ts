// Each model is asked about what the words left open. One that fails is named, and the rest carries on.
import { type CheckRequest, type Degradation, hasCode, messageOf, type Usage } from '@shirabe/contracts';
import { awaitModel, type ChatModel, type Embedder, type Entailer } from '@shirabe/models';
import { withEntailment, worthReading } from './entailment.ts';
import type { Backing, Examination } from './examine.ts';
import type { Finding } from './finding.ts';
import { askJudge } from './judge.ts';
import { findOriginals, isOnSubject, similarityBy } from './translations.ts';
import type { Standard } from './weighing.ts';

export interface LocalModels {
  /** Used only across languages, and only if it reads both. */
  embedder?: Embedder;
  entailer?: Entailer;
}

/** One request on its way through the models. */
export interface Hearing {
  request: CheckRequest;
  standard: Standard;
  signal: AbortSignal;
  usage: Usage;
  degraded: Degradation[];
  confirm(findings: readonly Finding[], backed: Backing[]): Promise<Examination>;
}

/** Within the minute that the gateway gives a request. */
const CHAT_MS = 45_000;
/** A command that has just started the services finds their models still loading. */
const LOADING_MS = 5000;

function without(component: string, error: unknown, first: Examination, { degraded }: Hearing): Examination {
  if (!hasCode(error, 'unavailable')) throw error;
  degraded.push({ component, code: 'unavailable', detail: messageOf(error) });
  return first;
}

export async function askEntailer(
  entailer: Entailer,
  first: Examination,
  hearing: Hearing,
): Promise<Examination> {
  const { standard, signal, degraded } = hearing;
  if (worthReading(first.findings, ['en', 'ja']).length === 0) return first;
  await awaitModel(entailer, LOADING_MS, signal);
  const state = entailer.state();
  if (state.status === 'off') return first;
  if (state.status !== 'ready') {
    const detail = state.reason ?? 'The entailment model is still loading, so words alone decided.';
    degraded.push({ component: 'entailment_model', code: state.status, detail });
    return first;
  }
  const open = worthReading(first.findings, state.model.languages);
  return withEntailment(first.findings, open, entailer, standard, signal).then(
    (findings) => ({ ...first, findings }),
    (error: unknown) => without('entailment_model', error, first, hearing),
  );
}

export async function askEmbedder(
  embedder: Embedder,
  first: Examination,
  hearing: Hearing,
  mayPass: boolean,
): Promise<Examination> {
  const { request, signal } = hearing;
  const hasTranslations = mayPass && first.findings.some(({ isForeign }) => isForeign);
  if (!hasTranslations && first.relevant !== undefined) return first;
  await awaitModel(embedder, LOADING_MS, signal);
  const state = embedder.state();
  if (state.status !== 'ready' || state.model.languages.length < 2) return first;
  const similarity = similarityBy(embedder, state.model, signal);
  try {
    const { findings, relevant } = hasTranslations
      ? await hearing.confirm(first.findings, await findOriginals(request, first.findings, similarity))
      : first;
    return { findings, relevant: relevant ?? (await isOnSubject(request, findings, similarity)) };
  } catch (error) {
    return without('embedding_model', error, first, hearing);
  }
}

export async function askChatModel(
  chat: ChatModel,
  first: Examination,
  hearing: Hearing,
): Promise<Examination> {
  const { request, signal, usage, degraded } = hearing;
  const { model_ms = CHAT_MS, tuning, question = '' } = request;
  const doubts = first.findings.flatMap(({ excerpts }, at) =>
    excerpts || first.relevant === undefined
      ? [{ at, text: request.claims[at]?.text ?? '', excerpts: excerpts ?? [] }]
      : [],
  );
  if (doubts.length === 0 || model_ms === 0) return first;
  const late = AbortSignal.timeout(model_ms);
  try {
    const call = { signal: AbortSignal.any([signal, late]), usage, prompts: tuning.prompts };
    const { backing, relevant } = await askJudge(chat, doubts, question, call);
    const backed = doubts.map(({ at }, position) => ({ at, excerpts: backing[position] ?? [] }));
    // What the judge has turned down is not to be excused.
    const heard = first.findings.map((one) => (one.excerpts ? { ...one, comparison: undefined } : one));
    const second = await hearing.confirm(heard, backed);
    return { findings: second.findings, relevant: second.relevant ?? first.relevant ?? relevant };
  } catch (error) {
    if (error !== late.reason && !hasCode(error, 'model_failed')) throw error;
    const detail = late.aborted
      ? 'The chat model ran out of time to judge the unsure sentences.'
      : messageOf(error);
    degraded.push({ component: 'chat_model', code: 'model_failed', detail });
    return first;
  }
}
