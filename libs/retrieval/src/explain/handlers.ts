import type { ragExplainMessages } from '@shirabe/contracts';
import type { Api } from '@shirabe/messaging';
import type { Rag } from '../rag.ts';
import { findDocuments, standingOf } from './standing.ts';

export function explainHandlers({ db, service }: Rag): Api<typeof ragExplainMessages> {
  return {
    findDocuments: ({ name }, { caller }) => findDocuments(db, { caller, service }, name),
    standing: (request, { caller }) => standingOf(db, { caller, service }, request),
  };
}
