import type { Register } from './command.ts';

export const audit: Register = () => undefined;
