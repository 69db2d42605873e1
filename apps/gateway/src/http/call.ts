import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { ShirabeError } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { traceFrom } from '@shirabe/telemetry';
import type { FastifyReply, FastifyRequest } from 'fastify';

const DEADLINE_MS = 60_000;

/** The same call with its full time again, for a request that is made of many. */
export function renewed(call: Call): Call {
  return { ...call, deadline: Date.now() + DEADLINE_MS };
}

/** The same call, which the client's leaving does not cancel: a run that no one knows of could not be stopped. */
export function steady(call: Call): Call {
  return { ...renewed(call), signal: new AbortController().signal };
}

/** The request as a `Call`, which is cancelled if the client goes away. */
export const CurrentCall: () => ParameterDecorator = createParamDecorator(
  (_: unknown, context: ExecutionContext): Call => {
    const { caller, trace = traceFrom() } = context.switchToHttp().getRequest<FastifyRequest>();
    const response = context.switchToHttp().getResponse<FastifyReply>().raw;
    if (!caller) throw new ShirabeError('unauthorized', 'This route needs a key.');
    const controller = new AbortController();
    const drop = (): void => {
      controller.abort(new ShirabeError('cancelled', 'The client went away.'));
    };
    if (response.destroyed) drop();
    else response.once('close', drop);
    return {
      caller,
      deadline: Date.now() + DEADLINE_MS,
      trace,
      signal: controller.signal,
    };
  },
);
