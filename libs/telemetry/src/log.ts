import { destination, pino, stdTimeFunctions, type DestinationStream, type Logger } from 'pino';
import { describeError, withoutSecrets } from './redaction.ts';
import { currentTrace, traceIdOf } from './trace.ts';

export type Log = Logger;

export type LogLevel = 'silent' | 'error' | 'warn' | 'info' | 'debug';

function traceFields(): object {
  const trace = currentTrace();
  return trace ? { trace_id: traceIdOf(trace), run_id: trace.run_id } : {};
}

/** JSON lines on standard error, which leaves standard output to a command's own result. None shows a secret. */
export function createLog(
  level: LogLevel,
  secrets: readonly (string | undefined)[] = [],
  stream: DestinationStream = destination({ fd: 2, sync: true }),
): Log {
  return pino(
    {
      level,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (name) => ({ level: name }) },
      mixin: traceFields,
      serializers: { err: describeError },
      hooks: { streamWrite: withoutSecrets(secrets) },
    },
    stream,
  );
}
