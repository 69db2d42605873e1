import { AsyncResource } from 'node:async_hooks';
import { setTimeout } from 'node:timers/promises';
import { messageOf, ShirabeError } from '@shirabe/contracts';
import type { Log } from '../log.ts';
import { LANGSMITH_SWITCHES, langSmithDestinations, otelDestinations } from './destinations.ts';
import { tracers, type Tracer } from './tracer.ts';

const FLUSH_MS = 2000;
const COMPLAIN_EVERY_MS = 60_000;
const COMPLAINT_CHARACTERS = 500;

/** One warning a minute, however many exports fail. */
function complaints(log: Log, tracer: string): (...said: unknown[]) => void {
  let quietUntil = 0;
  let unlogged = 0;
  // Bound here, or the line would take the ids of whichever question happened to start the batch.
  return AsyncResource.bind((...said: unknown[]) => {
    if (Date.now() < quietUntil) {
      unlogged++;
      return;
    }
    const cause = said.map(messageOf).join(' ').slice(0, COMPLAINT_CHARACTERS);
    log.warn({ tracer, cause, unlogged }, "Traces may be lost. Check the tracer's address and key");
    quietUntil = Date.now() + COMPLAIN_EVERY_MS;
    unlogged = 0;
  });
}

/** Loads and starts the tracers that the environment asks for. Undefined if there are none. */
export async function startTracers(
  service: { name: string; version: string },
  log: Log,
): Promise<{ close(): Promise<void> } | undefined> {
  // Left to itself, LangChain would send the graph and the model calls a second time, as trees of their own.
  for (const name of LANGSMITH_SWITCHES) Reflect.deleteProperty(process.env, name);

  const started: Tracer[] = [];
  const otel = otelDestinations();
  for (const problem of otel.problems) log.error(`An OpenTelemetry exporter is off. ${problem}`);
  try {
    if (otel.exporters.length > 0)
      started.push((await import('./otel.ts')).startOtel(otel, service, complaints(log, 'OpenTelemetry')));
    if (langSmithDestinations())
      started.push(
        (await import('./langsmith.ts')).startLangSmith(service.name, complaints(log, 'LangSmith')),
      );
  } catch (cause) {
    const detail = `Tracing can't start (${messageOf(cause)}). Check the OTEL_* and LANGSMITH_* variables.`;
    throw new ShirabeError('invalid_settings', detail, { cause });
  }
  if (started.length === 0) return undefined;

  for (const tracer of started) tracers.add(tracer);
  return {
    async close() {
      tracers.clear();
      const flushes = started.map((tracer) =>
        Promise.race([
          tracer.close().then(
            () => true,
            () => false,
          ),
          setTimeout(FLUSH_MS, false, { ref: false }),
        ]),
      );
      if ((await Promise.all(flushes)).includes(false))
        log.warn("The last traces could not be sent. Check the tracer's address and key");
    },
  };
}
