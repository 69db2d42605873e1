import type { quizMessages } from '@shirabe/contracts';
import type { Api } from '@shirabe/messaging';
import type { Router } from '../router.ts';

export function quizHandlers(_router: Router): Api<typeof quizMessages> {
  return {};
}
