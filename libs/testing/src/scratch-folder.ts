import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type * as jest from '@jest/globals';

declare const afterAll: typeof jest.afterAll;

/** A folder that goes when the enclosing suite ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'shirabe-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
