import type { Program } from './programs.ts';

export const chromiumProgram: Program = { command: 'chromium', install: 'apt-get install chromium' };
