/** @type {import('jest').Config} */
export default {
  roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/e2e'],
  testMatch: ['**/*.spec.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': '@swc/jest' },
  reporters: ['default', '<rootDir>/scripts/skipped-reporter.js'],
  // Only to end a test that hangs: on two busy cores, starting a cluster can take a minute.
  testTimeout: 300_000,
  // Many tests wait for leases to lapse, and each may run a dozen processes.
  maxWorkers: 2,
};
