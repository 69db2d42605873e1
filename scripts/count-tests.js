// Prints the totals in the file that `jest --json` wrote. Exits 1 unless every test ran and passed.
import { readFileSync } from 'node:fs';
import process from 'node:process';

const results = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const skipped = results.numPendingTests + results.numTodoTests;
// A file that fails to load has no tests to count, so it counts as one.
const failed = results.numFailedTests + results.numRuntimeErrorTestSuites;

if (skipped > 0) process.stdout.write(`FAILED: tests skipped: ${skipped}\n`);
process.stdout.write(`${results.numPassedTests} passed, ${failed} failed\n`);
process.exitCode = results.success && skipped === 0 ? 0 : 1;
