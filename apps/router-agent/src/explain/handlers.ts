import type { explainMessages } from '@shirabe/contracts';
import type { Api } from '@shirabe/messaging';
import type { Router } from '../router.ts';

export function explainHandlers(_router: Router): Api<typeof explainMessages> {
  return {};
}
