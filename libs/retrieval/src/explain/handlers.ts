import type { ragExplainMessages } from '@shirabe/contracts';
import type { Api } from '@shirabe/messaging';
import type { Rag } from '../rag.ts';

export function explainHandlers(_rag: Rag): Api<typeof ragExplainMessages> {
  return {};
}
