import process from 'node:process';

/** A Jest reporter that names the skipped suites at the end of the run, where they cannot scroll away. */
export default class SkippedReporter {
  onRunComplete(_contexts, { testResults }) {
    const suites = testResults
      .flatMap((file) => file.testResults)
      .flatMap((test) => test.ancestorTitles)
      .filter((title) => title.startsWith('SKIPPED '));
    if (suites.length > 0) process.stderr.write(`\n${[...new Set(suites)].join('\n')}\n\n`);
  }
}
