// Pure, and free of what Node's type stripping can't run, so that bench/ scores its peers as `shirabe eval` scores Shirabe.
export * from './answers.ts';
export * from './halves.ts';
export * from './intervals.ts';
export * from './ranking.ts';
