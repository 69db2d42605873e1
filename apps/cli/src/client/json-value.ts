import { messageOf } from '@shirabe/contracts';
import { InvalidArgumentError } from 'commander';

/** For an option whose value goes to the gateway as JSON. */
export function jsonValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`Give JSON (${messageOf(error)}).`);
  }
}
