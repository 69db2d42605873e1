import { indented, inert, print, printJson, styled } from '../output/terminal.ts';
import { JSON_OPTION, type Register } from './command.ts';

const marks = { ok: ['green', '✓'], warning: ['yellow', '!'], failed: ['red', '✗'] } as const;

export const doctor: Register = (program, { settings, signal }) => {
  program
    .command('doctor')
    .description('check the settings, the data folder, the models and the servers, and say what to fix')
    .option(...JSON_OPTION)
    .action(async ({ json }: { json?: boolean }) => {
      const { runChecks } = await import('../doctor/checks.ts');
      const checks = [];
      for await (const check of runChecks(settings, signal)) {
        checks.push(check);
        const [colour, mark] = marks[check.status];
        if (!json)
          print(indented(`${styled(colour, mark)} ${check.name.padEnd(17)}`, inert(check.detail), 19));
      }
      const ok = checks.every(({ status }) => status !== 'failed');
      if (json) printJson({ ok, checks });
      if (!ok) process.exitCode = 1;
    });
};
