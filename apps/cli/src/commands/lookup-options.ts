import { messageOf, type Filter } from '@shirabe/contracts';
import { InvalidArgumentError, type Command } from 'commander';
import { JSON_OPTION, names } from './command.ts';

export interface LookupOptions {
  collections?: string[];
  filter?: Filter;
  json?: boolean;
}

function jsonValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`Give JSON (${messageOf(error)}).`);
  }
}

/** The options that `ask` and `search` share. The gateway checks their values. */
export function withLookupOptions(command: Command): Command {
  return command
    .option('-c, --collections <names>', 'look only in these collections', names)
    .option('--filter <json>', 'as in the API, such as \'{"metadata":{"team":"billing"}}\'', jsonValue)
    .option(...JSON_OPTION);
}
