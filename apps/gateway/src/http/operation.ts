import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiBearerAuth, ApiOperation, ApiResponse } from '@nestjs/swagger';
import { PROBLEM_TYPE } from '@shirabe/contracts';
import type { z } from 'zod';

/** Gives a route under /v1 its status and its entry in the OpenAPI document. */
export function Operation(summary: string, status: number, reply?: z.ZodType): MethodDecorator {
  return applyDecorators(
    HttpCode(status),
    ApiBearerAuth(),
    ApiOperation({ summary }),
    ApiResponse({ status, description: summary, standardSchema: reply }),
    ApiResponse({
      status: 'default',
      description: 'A problem document',
      content: { [PROBLEM_TYPE]: { schema: { $ref: '#/components/schemas/Problem' } } },
    }),
  );
}
