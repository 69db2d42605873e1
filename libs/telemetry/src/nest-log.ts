import type { LoggerService } from '@nestjs/common';
import { messageOf } from '@shirabe/contracts';
import type { Log } from './log.ts';

/** Nest announces every module and route that it loads, which is debug detail to an operator. */
export function nestLog(log: Log): LoggerService {
  const at = (level: 'debug' | 'warn' | 'error') => (message: unknown) => {
    log[level](messageOf(message));
  };
  return { log: at('debug'), warn: at('warn'), error: at('error') };
}
