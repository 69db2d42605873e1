import type { Register } from './command.ts';

export const resume: Register = () => undefined;
