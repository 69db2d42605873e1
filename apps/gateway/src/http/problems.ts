import type { Socket } from 'node:net';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import {
  formatBytes,
  messageOf,
  PROBLEM_TYPE,
  ShirabeError,
  toProblem,
  type Problem,
} from '@shirabe/contracts';
import type { Log } from '@shirabe/telemetry';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { speaksOpenAi, toOpenAiError } from '../openai/errors.ts';

function statusOf(error: unknown): number {
  if (error instanceof HttpException) return error.getStatus();
  return typeof error === 'object' && error && 'statusCode' in error ? Number(error.statusCode) : 500;
}

/** Fastify's and Nest's own refusals, in our words. */
function asOurs(error: unknown, { method, url, routeOptions }: FastifyRequest): unknown {
  const status = statusOf(error);
  if (error instanceof ShirabeError || status >= 500) return error;
  if (status === 404)
    return new ShirabeError(
      'not_found',
      `There is no route ${method} ${url.slice(0, 200)}. /docs lists them; a "/" inside an id is written %2F.`,
    );
  if (status === 413)
    return new ShirabeError(
      'too_large',
      `The body is over ${formatBytes(routeOptions.bodyLimit)}. Send less at once.`,
    );
  if (status === 415)
    return new ShirabeError(
      'unsupported_format',
      'Send the body as JSON, with "Content-Type: application/json".',
    );
  return new ShirabeError('invalid_request', messageOf(error).slice(0, 500));
}

export function sendProblem(error: unknown, request: FastifyRequest, reply: FastifyReply): Problem {
  const problem = toProblem(asOurs(error, request));
  if (problem.status === 401 && !reply.hasHeader('www-authenticate'))
    reply.header('www-authenticate', 'Bearer');
  if (problem.status === 503) reply.header('retry-after', '1');
  const [type, body] = speaksOpenAi(request.routeOptions.url ?? request.url)
    ? ['application/json', toOpenAiError(problem)]
    : [PROBLEM_TYPE, problem];
  void reply.status(problem.status).type(type).send(JSON.stringify(body));
  return problem;
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const request = host.switchToHttp().getRequest<FastifyRequest>();
    const { status } = sendProblem(error, request, host.switchToHttp().getResponse<FastifyReply>());
    if (status === 500) this.log.error({ err: error, route: request.routeOptions.url }, 'A request failed');
  }
}

/** For a request so broken that Node's HTTP parser gives up before there is anything to route. */
export function refuseConnection(error: Error, socket: Socket): void {
  if (!socket.writable) {
    socket.destroy();
    return;
  }
  const problem = toProblem(
    new ShirabeError('invalid_request', `The request is not valid HTTP: ${error.message}.`),
  );
  const body = JSON.stringify(problem);
  const head = `HTTP/1.1 400 Bad Request\r\nconnection: close\r\ncontent-type: ${PROBLEM_TYPE}\r\ncontent-length: ${Buffer.byteLength(body)}`;
  socket.end(`${head}\r\n\r\n${body}`, () => socket.destroy());
}
