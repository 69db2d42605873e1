import { inspect } from 'node:util';
import { messageOf, toProblem } from '@shirabe/contracts';
import { Command } from 'commander';
import { add } from './commands/add.ts';
import { ask } from './commands/ask.ts';
import { audit } from './commands/audit.ts';
import { backup, restore } from './commands/backup.ts';
import { collections, jobs, remove, sources } from './commands/catalogue.ts';
import { consoleLink } from './commands/console.ts';
import { demo } from './commands/demo.ts';
import { doctor } from './commands/doctor.ts';
import { evaluate } from './commands/eval.ts';
import { explain } from './commands/explain.ts';
import { feedback } from './commands/feedback.ts';
import { gaps } from './commands/gaps.ts';
import { graph } from './commands/graph.ts';
import { keys } from './commands/keys.ts';
import { mcp } from './commands/mcp.ts';
import { quiz } from './commands/quiz.ts';
import { reindex } from './commands/reindex.ts';
import { optimize, releases } from './commands/releases.ts';
import { resume } from './commands/resume.ts';
import { run } from './commands/run.ts';
import { search } from './commands/search.ts';
import { sync } from './commands/sync.ts';
import { threads } from './commands/threads.ts';
import { serve, up } from './commands/up.ts';
import { interruption } from './host/signals.ts';
import { printJson, tell } from './output/terminal.ts';
import { version } from './package.ts';
import { loadSettings } from './settings/settings.ts';

const signal = interruption();
const program = new Command('shirabe')
  .description("Cited and checked answers from a team's documents, in English and Japanese.")
  .version(version)
  .showHelpAfterError('Add --help to see how it is used.');
for (const register of [
  demo,
  add,
  sync,
  ask,
  search,
  run,
  resume,
  quiz,
  threads,
  feedback,
  gaps,
  optimize,
  releases,
  up,
  consoleLink,
  serve,
  mcp,
  collections,
  sources,
  remove,
  jobs,
  reindex,
  evaluate,
  explain,
  keys,
  audit,
  backup,
  restore,
  graph,
  doctor,
]) {
  register(program, { settings: loadSettings, signal });
}

// A reader such as `head` may leave before the output ends, which is no failure of ours.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = signal.aborted ? 130 : 1;
  if (signal.aborted) tell('Interrupted.');
  else tell(`shirabe: ${process.env.SHIRABE_LOG === 'debug' ? inspect(error) : messageOf(error)}`);
  if (process.argv.includes('--json')) printJson({ error: toProblem(error) });
}

// Neither tracing SDK can call off its retries, which would keep the process alive long after its command.
process.stdout.write('', () => setTimeout(() => process.exit(), 100).unref());
