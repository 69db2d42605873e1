import type { ConfigFile } from '@shirabe/contracts';
import type { Tool } from './tool.ts';

/** The outside tools of one replica. */
export interface Toolbox {
  list(signal: AbortSignal): Promise<Tool[]>;
  close(): Promise<void>;
}

export function openToolbox(_settings: ConfigFile): Toolbox {
  return { list: () => Promise.resolve([]), close: () => Promise.resolve() };
}
