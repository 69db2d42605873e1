import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import type { Probes } from '@shirabe/telemetry';

/** Serves /openapi.json, made from the contracts' schemas, and a page at /docs that loads nothing from outside. */
export function serveOpenApi(app: INestApplication, version: string, probes: Probes): void {
  const about = new DocumentBuilder()
    .setTitle('Shirabe')
    .setDescription(
      "Cited and checked answers from a team's documents. Replies may gain fields, and enums may grow.",
    )
    .setVersion(version)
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
    });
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
