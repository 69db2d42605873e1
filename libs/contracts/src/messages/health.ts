import { z } from 'zod';
import { Backlog, PartHealth } from '../api/monitoring.ts';
import { message, Nothing } from './message.ts';

/** Every service behind the gateway answers this. A silent replica is the finding, so it is not sent again. */
export const healthMessages = {
  health: message(Nothing, z.object({ parts: z.array(PartHealth), jobs: Backlog.nullable() }), {
    repeatable: false,
  }),
};
