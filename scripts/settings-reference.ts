// Writes docs/settings-reference.md from the schemas that check the settings. With --check, fails if it is out of date.
import { readFile, writeFile } from 'node:fs/promises';
import { Environment } from '@shirabe/cli/environment';
import { ConfigFile } from '@shirabe/contracts';
import { format, resolveConfig } from 'prettier';
import { stringify } from 'yaml';
import { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

const PAGE = 'docs/settings-reference.md';
const WORDS: Record<string, string> = { string: 'text', boolean: '`true`, `false`' };

function schemaOf(value: unknown): Schema | undefined {
  return typeof value === 'object' && value !== null ? (value as Schema) : undefined;
}

function rangeOf({ minimum, exclusiveMinimum, maximum }: Schema): string {
  const least = minimum === undefined || minimum < -1e15 ? '' : ` from ${minimum}`;
  const most = maximum === undefined || maximum > 1e15 ? '' : ` to ${maximum}`;
  return (typeof exclusiveMinimum === 'number' ? ` over ${exclusiveMinimum}` : least) + most;
}

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((choice) => `\`${String(choice)}\``).join(', ');
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(' or ');
  if (schema.format === 'uri') return 'URL';
  if (schema.properties?.env) return '`{env: VARIABLE}`';
  if (schema.type === 'object') return 'map';
  if (schema.type === 'array')
    return `list of ${typeOf(schemaOf(schema.items) ?? {}).replace('map', 'maps')}`;
  const types = [schema.type ?? []].flat().map((type) => WORDS[type] ?? type);
  return types.join(' or ') + rangeOf(schema);
}

function defaultOf({ default: value }: Schema, isRequired: boolean): string {
  if (isRequired) return 'required';
  const written = stringify(value ?? '', { collectionStyle: 'flow', flowCollectionPadding: false }).trim();
  return ['""', '{}', '[]'].includes(written) ? '' : `\`${written}\``;
}

function meaningOf(key: string, { description }: Schema): string {
  if (!description) throw new Error(`The setting ${key} needs a .describe() in its schema.`);
  return description;
}

/** The keys under a section. Those of a map's entries go under NAME, unless they are described elsewhere. */
function keysOf(schema: Schema): { prefix: string; of: Schema } | undefined {
  if (schema.properties) return { prefix: '', of: schema };
  const entry = schemaOf(schema.additionalProperties);
  const isOwn = entry?.properties && !entry.properties.choices && !entry.properties.pooling;
  return isOwn ? { prefix: 'NAME.', of: entry } : undefined;
}

function rowsOf(section: Schema, path = ''): string[] {
  const keys = keysOf(section);
  return Object.entries(keys?.of.properties ?? {}).flatMap(([name, value]) => {
    const schema = schemaOf(value) ?? {};
    const key = `${path}${keys?.prefix ?? ''}${name}`;
    const below = rowsOf(schema, `${key}.`);
    const isRequired = keys?.of.required?.includes(name) ?? false;
    const kind = below.length > 0 ? ['', ''] : [typeOf(schema), defaultOf(schema, isRequired)];
    return [`| \`${key}\` | ${kind.join(' | ')} | ${meaningOf(key, schema)} |`, ...below];
  });
}

function tableOf(section: Schema, heading: string): string {
  const rows = rowsOf(section);
  return rows.length > 0
    ? [`| ${heading} | takes | default | meaning |`, '|-|-|-|-|', ...rows].join('\n')
    : '';
}

function sectionOf(name: string, schema: Schema): string {
  const body =
    name === 'tuning'
      ? `\`\`\`yaml\n${stringify(ConfigFile.parse({}).tuning)}\`\`\``
      : tableOf(schema, 'key');
  return `## ${name}\n\n${meaningOf(name, schema)}\n\n${body}`;
}

const { properties = {} } = z.toJSONSchema(ConfigFile, { io: 'input' });
const page = await format(
  [
    '# Settings reference',
    'Every variable, and every key of the config file. [Settings](settings.md) shows them in use. `npm run docs` writes this page from the schemas.',
    '## Environment',
    'It overrides the config file. For `OTEL_*` and `LANGSMITH_*`, see [Observability](observability.md).',
    tableOf(z.toJSONSchema(Environment, { io: 'input' }), 'variable'),
    ...Object.entries(properties).map(([name, schema]) => sectionOf(name, schemaOf(schema) ?? {})),
  ].join('\n\n'),
  { ...(await resolveConfig(PAGE)), filepath: PAGE },
);

if (!process.argv.includes('--check')) await writeFile(PAGE, page);
else if (page !== (await readFile(PAGE, 'utf8'))) {
  console.error(`${PAGE} is out of date. Run: npm run docs`);
  process.exitCode = 1;
}
