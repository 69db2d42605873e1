import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

function projectAt(root, workspaceRoot) {
  const typed = existsSync(join(workspaceRoot, root, 'tsconfig.json'));
  return {
    targets: {
      test: { command: `npm test -- --passWithNoTests --roots ${root} --testPathPatterns .` },
      lint: { command: `eslint --max-warnings 0 --no-error-on-unmatched-pattern ${root}` },
      ...(typed && { typecheck: { command: `tsc --project ${root}` } }),
    },
  };
}

/** An Nx plugin that gives every workspace the same targets, so that none has to repeat them. */
export const createNodes = [
  '{apps/*,libs/*,e2e,bench}/package.json',
  (manifests, _options, { workspaceRoot }) =>
    manifests.map((manifest) => {
      const root = dirname(manifest);
      return [manifest, { projects: { [root]: projectAt(root, workspaceRoot) } }];
    }),
];
