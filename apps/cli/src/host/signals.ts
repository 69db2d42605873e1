import { once } from 'node:events';

/**
 * Aborts at the first Ctrl-C or SIGTERM, so that a command can stop in good order.
 * A second one ends the process at once, which loses nothing: jobs and runs resume.
 */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) {
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(130);
      controller.abort();
    });
  }
  return controller.signal;
}

export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}
