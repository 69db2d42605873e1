import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, type SwaggerDocumentOptions } from '@nestjs/swagger';
import type { Probes } from '@shirabe/telemetry';
import { z } from 'zod';
import { addMediaTypes } from './media-types.ts';

/** Nest's own conversion is for OpenAPI 3.0, which can't say that a named schema may be null. */
const toJsonSchema: SwaggerDocumentOptions['standardSchemaConverter'] = (schema) => {
  // Replies too are described as input, which leaves them open to the fields that they may gain.
  const { $schema, $defs, ...converted } = z.toJSONSchema(schema as z.ZodType, { io: 'input' });
  return { schema: converted, components: $defs };
};

/** Serves /openapi.json, made from the contracts' schemas, and a page at /docs that loads nothing from outside. */
export function serveOpenApi(app: INestApplication, version: string, probes: Probes): void {
  const about = new DocumentBuilder()
    .setTitle('Shirabe')
    .setDescription(
      "Cited and checked answers from a team's documents. Replies may gain fields, and enums may grow.",
    )
    .setVersion(version)
    .setOpenAPIVersion('3.1.0')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'key' })
    .build();
  const probePaths = Object.entries(probes).map(
    ([path, { summary }]) =>
      [path, { get: { summary, responses: { 200: { description: summary } } } }] as const,
  );
  const build = () => {
    const document = SwaggerModule.createDocument(app, about, {
      operationIdFactory: (_, method) => method,
      autoTagControllers: false,
      standardSchemaConverter: toJsonSchema,
    });
    addMediaTypes(document);
    return { ...document, paths: { ...document.paths, ...Object.fromEntries(probePaths) } };
  };
  SwaggerModule.setup('docs', app, build, {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: 'Shirabe API',
    // Swagger UI would otherwise send the document's address to a public validator.
    swaggerOptions: { validatorUrl: null },
  });
}
