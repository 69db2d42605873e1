import { Param } from '@nestjs/common';
import { label } from '@shirabe/contracts';

/** A name in the path, normalised as it was when it was stored. */
export function PathName(name: string): ParameterDecorator {
  return Param(name, { schema: label(1000) });
}
