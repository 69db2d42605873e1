import { messageOf, type Degradation } from '@shirabe/contracts';
import type { CollectionRow } from '@shirabe/database';
import { languageNames, languageOf } from '@shirabe/language';
import { awaitModel, type Embedder, type EmbedderState } from '@shirabe/models';
import { embeddingsOperation, observe } from '@shirabe/telemetry';
import { chooseVectors, LOAD_WAIT_MS, modelState } from '../indexes/choice.ts';
import type { Rag } from '../rag.ts';
import type { Found, QueryVector, Search } from './search.ts';

export interface Embedded {
  embedded?: QueryVector;
  /** The model that made it. */
  embedder?: Embedder;
  degraded: Degradation[];
}

function aboutModel(code: string, detail: string): Degradation[] {
  return [{ component: 'embedding_model', code, detail }];
}

function whyNotReady(state: EmbedderState, meanwhile: string): Degradation[] {
  if (state.status === 'loading')
    return aboutModel('loading', `${meanwhile} The embedding model is still loading.`);
  return state.status === 'unavailable' ? aboutModel('unavailable', `${meanwhile} ${state.reason}`) : [];
}

const BY_KEYWORD = 'Searched by keyword alone.';

/** Embeds a query with the model of the index that will be searched: an earlier one, while a new index is built. */
export async function embedQuery(rag: Rag, collection: CollectionRow, query: string): Promise<Embedded> {
  const embedder = rag.embedders.get(collection.embedding_model);
  await awaitModel(embedder, LOAD_WAIT_MS);
  const state = modelState(rag, collection);
  const { wanted, whole } = await chooseVectors(rag, collection);
  const chosen =
    whole ??
    wanted ??
    (embedder && state.status === 'ready' ? { embedder, model: state.model, index: undefined } : undefined);
  if (!chosen) return { degraded: whyNotReady(state, BY_KEYWORD) };

  const { name, languages, similarity } = chosen.model;
  const language = languageOf(query);
  const unread = `${name} does not read ${languageNames[language]}, so the search went mostly by keyword and stays within that language.`;
  try {
    return {
      embedded: {
        vector: await observe(embeddingsOperation(name), () => chosen.embedder.embedQuery(query)),
        index: chosen.index,
        name,
        languages,
        similarity,
      },
      embedder: chosen.embedder,
      degraded: [
        ...whyNotReady(state, `Searched with the earlier model, ${name}.`),
        ...(languages.includes(language) ? [] : aboutModel('unsupported_language', unread)),
      ],
    };
  } catch (error) {
    return { degraded: aboutModel('unavailable', `${BY_KEYWORD} ${messageOf(error)}`) };
  }
}

/** What a search's reply says of its query's embedding. */
export function aboutEmbedding(
  embedded: QueryVector | undefined,
  { query, with_embedding }: Pick<Search, 'query' | 'with_embedding'>,
): Pick<Found, 'model' | 'embedding'> {
  if (!embedded?.index) return {};
  const { name, index, vector, similarity, languages } = embedded;
  if (!with_embedding || !languages.includes(languageOf(query))) return { model: name };
  return { model: name, embedding: { model: index.made_by, vector: [...vector], similarity } };
}
