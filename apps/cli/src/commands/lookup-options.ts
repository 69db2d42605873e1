import type { Filter } from '@shirabe/contracts';
import type { Command } from 'commander';
import { jsonValue } from '../client/json-value.ts';
import { JSON_OPTION, names } from './command.ts';

export interface LookupOptions {
  collections?: string[];
  filter?: Filter;
  json?: boolean;
}

/** The options that `ask` and `search` share. The gateway checks their values. */
export function withLookupOptions(command: Command): Command {
  return command
    .option('-c, --collections <names>', 'look only in these collections', names)
    .option('--filter <json>', 'as in the API, such as \'{"metadata":{"team":"billing"}}\'', jsonValue)
    .option(...JSON_OPTION);
}
