import { setTimeout } from 'node:timers/promises';
import { ShirabeError } from '@shirabe/contracts';
import { adminKey, hostAddress, lockHome } from '../host/home.ts';
import { serviceNames } from '../host/services.ts';
import { untilAborted } from '../host/signals.ts';
import type { CliSettings } from '../settings/settings.ts';

export interface Connection {
  url: string;
  key: string;
  /** A server answers by keyword while its model downloads; a single command is better off waiting. */
  modelSettled?: Promise<unknown>;
  close(): Promise<void>;
}

const HOST_START_MS = 60_000;

/**
 * A way to a gateway: SHIRABE_URL, or the process that hosts the data folder,
 * or else this one, which then hosts the services until it closes the connection.
 */
export async function openConnection(settings: CliSettings, signal: AbortSignal): Promise<Connection> {
  const close = () => Promise.resolve();
  if (settings.url) {
    const key = settings.key ?? settings.adminKey;
    if (!key)
      throw new ShirabeError(
        'invalid_settings',
        'SHIRABE_URL is set, so set SHIRABE_KEY to a key of that gateway.',
      );
    return { url: settings.url.replace(/\/+$/, ''), key, close };
  }

  for (const started = Date.now(); Date.now() - started < HOST_START_MS;) {
    const lock = lockHome(settings.home);
    const url = lock ? undefined : hostAddress(settings.home);
    if (url) return { url, key: settings.key ?? adminKey(settings), close };
    if (!lock) {
      await setTimeout(100, undefined, { signal });
      continue;
    }

    if (settings.databaseUrl && (await (await import('@shirabe/database')).isInUse(settings.databaseUrl))) {
      lock.release();
      // It would take their jobs, and index them with this machine's settings.
      throw new ShirabeError(
        'conflict',
        'Other Shirabe processes run on SHIRABE_DATABASE_URL. Set SHIRABE_URL and SHIRABE_KEY to call their gateway.',
      );
    }
    const { startHost } = await import('../host/host.ts');
    const host = await startHost(
      { ...settings, host: '127.0.0.1', port: 0 },
      serviceNames,
      settings.log ?? 'error',
    );
    lock.announce(host.url);
    return {
      url: host.url,
      key: settings.key ?? adminKey(settings),
      modelSettled: Promise.race([host.embedder?.settled(), untilAborted(signal)]),
      close: () =>
        host.close().finally(() => {
          lock.release();
        }),
    };
  }
  throw new ShirabeError(
    'unavailable',
    `Another Shirabe holds ${settings.home} but never started listening. Stop it, then try again.`,
  );
}
