import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';

const boundary = '@nx/enforce-module-boundaries';
const layer = 'no-restricted-imports';
const router = 'apps/router-agent/src';

const refused = [
  ['apps/gateway/src/a.ts', `import '@shirabe/evaluator';`, boundary],
  ['apps/gateway/src/a.ts', `import '../../evaluator/src/index.ts';`, boundary],
  ['apps/gateway/src/a.ts', `import '@shirabe/retrieval';`, boundary],
  ['apps/gateway/src/a.ts', `import '@shirabe/testing';`, boundary],
  ['apps/gateway/src/a.spec.ts', `await import('@shirabe/evaluator');`, boundary],
  ['apps/dev-rag/src/a.ts', `import '@shirabe/research-rag';`, boundary],
  ['libs/contracts/src/a.ts', `import '@shirabe/language';`, boundary],
  ['libs/models/src/a.ts', `import '@shirabe/gateway';`, boundary],
  ['libs/models/src/a.ts', `export enum A { B }`, 'no-restricted-syntax'],
  [`${router}/graphs/a.ts`, `export { a } from '../agents/a.ts';`, layer],
  [`${router}/graphs/deep/a.ts`, `export { a } from '../../services/a.ts';`, layer],
  [`${router}/graphs/a.ts`, `export { a } from '@shirabe/models';`, layer],
  [`${router}/graphs/a.ts`, `await import('../agents/a.ts');`, 'no-restricted-syntax'],
  [`${router}/nodes/a.ts`, `export { a } from '../graphs/a.ts';`, layer],
  [`${router}/nodes/a.ts`, `export { Command } from '@langchain/langgraph';`, layer],
  [`${router}/agents/a.ts`, `export type { A } from '../state/a.ts';`, layer],
  [`${router}/agents/a.ts`, `export { a } from '@shirabe/messaging';`, layer],
  [`${router}/services/a.ts`, `export { a } from '../agents/a.ts';`, layer],
];

const allowed = [
  ['apps/dev-rag/src/a.ts', `import '@shirabe/retrieval';`],
  ['apps/cli/src/a.ts', `await import('@shirabe/gateway');`],
  ['libs/contracts/src/a.spec.ts', `import '@shirabe/testing';`],
  [`${router}/graphs/a.ts`, `export { a } from '../nodes/a.ts';`],
  [`${router}/graphs/a.ts`, `export type { A } from '../services/a.ts';`],
  [`${router}/nodes/a.ts`, `export { a } from '../agents/a.ts';`],
  [`${router}/nodes/a.ts`, `export { interrupt } from '@langchain/langgraph';`],
];

// The files don't exist, so the rules that need TypeScript's program are off.
const lintAll = `
  import { ESLint } from 'eslint';
  import ts from 'typescript-eslint';
  const eslint = new ESLint({ overrideConfig: ts.configs.disableTypeChecked });
  const broken = {};
  for (const [filePath, code] of JSON.parse(process.argv[1])) {
    const [{ messages }] = await eslint.lintText(code, { filePath });
    broken[filePath + code] = messages.map((message) => message.ruleId);
  }
  console.log(JSON.stringify(broken));
`;

let broken: Record<string, string[]>;

beforeAll(() => {
  // An empty folder stands for a fresh clone, where Nx has no cached graph.
  const nxData = mkdtempSync(join(tmpdir(), 'shirabe-nx-'));
  try {
    const args = ['--input-type=module', '--eval', lintAll, JSON.stringify([...refused, ...allowed])];
    const env = { ...process.env, NX_WORKSPACE_DATA_DIRECTORY: nxData };
    broken = JSON.parse(execFileSync(process.execPath, args, { env, encoding: 'utf8' }));
  } finally {
    rmSync(nxData, { recursive: true });
  }
});

test.each(refused)('lint refuses in %s: %s', (path, code, rule) => {
  expect(broken[path + code]).toContain(rule);
});

test.each(allowed)('lint allows in %s: %s', (path, code) => {
  expect(broken[path + code]).toEqual([]);
});
