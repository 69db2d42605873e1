import js from '@eslint/js';
import { createProjectGraphAsync } from '@nx/devkit';
import nx from '@nx/eslint-plugin';
import { defineConfig, globalIgnores } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import ts from 'typescript-eslint';

// The boundary rule reads Nx's cached graph, and passes everything when there is none.
await createProjectGraphAsync();

const libs = ['type:contracts', 'type:lib'];
const services = ['type:service', 'type:rag-service'];

/** What a project with each tag (in its package.json) may import. */
const mayImport = {
  'type:contracts': [],
  'type:lib': libs,
  // Exempt from the cycle check below, its own relative imports reach this one.
  'type:testing': [...libs, 'type:testing'],
  'type:retrieval': libs,
  'type:service': libs,
  'type:console': ['type:contracts'],
  'type:rag-service': [...libs, 'type:retrieval'],
  'type:host': [...libs, 'type:retrieval', ...services],
  'type:e2e': [...libs, 'type:retrieval', 'type:testing', 'type:host', ...services],
};

function boundaries(alsoAllowed) {
  return {
    '@nx/enforce-module-boundaries': [
      'error',
      {
        // A library's specs may use libs/testing, which may in turn use that library.
        ignoredCircularDependencies: [['@shirabe/testing', '*']],
        // The CLI loads a library lazily in one command and eagerly in another that is itself lazy.
        checkDynamicDependenciesExceptions: ['@shirabe/**'],
        // Made for the browser too, so that a dropped folder is screened as the command screens one.
        allow: ['@shirabe/documents/screening'],
        depConstraints: Object.entries(mayImport).map(([sourceTag, tags]) => ({
          sourceTag,
          onlyDependOnLibsWithTags: [...tags, ...alsoAllowed],
        })),
      },
    ],
  };
}

const folders = (...names) => `^\\..*/(${names.join('|')})(/|\\.ts$)`;
const packages = (...names) => `^(${names.join('|')})(/|$)`;

/** What each layer of router-agent may not import, and why. */
const layers = {
  graphs: {
    message: 'A graph only wires nodes and decides branches. Do the work in a node.',
    banned: [
      { regex: folders('agents', 'services'), allowTypeImports: true },
      {
        regex: packages('@shirabe/models', '@shirabe/messaging', '@shirabe/database'),
        allowTypeImports: true,
      },
    ],
  },
  nodes: {
    message: 'A node returns an update and never knows the next node. Branch in the graph.',
    banned: [
      { regex: folders('graphs') },
      {
        regex: packages('@langchain/langgraph'),
        importNames: ['Command', 'Send', 'START', 'END', 'StateGraph'],
        allowTypeImports: true,
      },
    ],
  },
  agents: {
    message: 'An agent maps typed input to typed output. Have the node hand it what it needs.',
    banned: [
      { regex: folders('state', 'nodes', 'graphs', 'services') },
      { regex: packages('@langchain/langgraph', '@shirabe/messaging', '@shirabe/database') },
    ],
  },
  services: {
    message: 'A service talks to the outside and knows nothing of agents or graph state.',
    banned: [{ regex: folders('agents', 'state', 'nodes', 'graphs') }],
  },
};

const tests = ['**/*.spec.ts', 'e2e/**/*.ts'];

export default defineConfig(
  globalIgnores(['dist', 'coverage', '.nx']),
  js.configs.recommended,
  ts.configs.strict,
  {
    plugins: { '@nx': nx },
    rules: {
      ...boundaries([]),
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: tests,
    extends: [ts.configs.strictTypeCheckedOnly],
    // One program for the whole tree is several times quicker than one a workspace.
    languageOptions: { parserOptions: { project: 'tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // Nest declares its option bags as classes.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      // Spreading a string is how text is walked by code point.
      '@typescript-eslint/no-misused-spread': ['error', { allow: ['string'] }],
      '@typescript-eslint/no-unnecessary-condition': ['error', { allowConstantLoopConditions: true }],
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowAny: false, allowNullish: false, allowRegExp: false },
      ],
    },
  },
  {
    files: ['apps/console/**/*.{ts,tsx}'],
    ignores: tests,
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { parserOptions: { project: 'apps/console/tsconfig.json' } },
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'JSXAttribute[name.name="dangerouslySetInnerHTML"]',
          message: 'Document and model text stays text. Render it as elements, as Markdown does.',
        },
      ],
    },
  },
  { files: tests, rules: boundaries(['type:testing']) },
  {
    // Workers run these files through Node's type stripping, which has neither construct.
    files: ['libs/**/*.ts'],
    rules: {
      '@typescript-eslint/parameter-properties': 'error',
      'no-restricted-syntax': [
        'error',
        { selector: 'TSEnumDeclaration', message: 'Node cannot strip an enum. Use a union of strings.' },
      ],
    },
  },
  Object.entries(layers).map(([layer, { message, banned }]) => ({
    files: [`apps/router-agent/src/${layer}/**/*.ts`],
    ignores: tests,
    rules: {
      'no-restricted-imports': ['error', { patterns: banned.map((pattern) => ({ ...pattern, message })) }],
      'no-restricted-syntax': [
        'error',
        { selector: 'ImportExpression', message: 'Import statically, so that the layers can be checked.' },
      ],
    },
  })),
);
