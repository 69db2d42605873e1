import type { Agent } from '@shirabe/contracts';
import { upperFirst } from 'es-toolkit';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStrings } from '../i18n/strings.ts';
import { Button } from '../ui/Button.tsx';
import { Field, textIn } from '../ui/Field.tsx';
import { ErrorNotice } from '../ui/states.tsx';
import { useStart } from './start.ts';
import { strings } from './strings.ts';

/** As much of JSON Schema as an agent's fields use. */
interface Schema {
  type?: string;
  description?: string;
  enum?: string[];
  items?: Schema;
  maxLength?: number;
  properties?: Record<string, Schema>;
  required?: string[];
}

function valueOf(text: string, { type }: Schema = {}): unknown {
  if (type === 'boolean') return text === 'true';
  // What is not a number goes as typed, for the gateway to name.
  return (type === 'number' || type === 'integer') && !Number.isNaN(Number(text)) ? Number(text) : text;
}

function inputOf(form: FormData, { properties = {}, required = [] }: Schema): Record<string, unknown> {
  const entries = Object.entries(properties).flatMap(([name, field]): [string, unknown][] => {
    const text = textIn(form, name);
    if (text === '' && !required.includes(name)) return [];
    if (field.type !== 'array') return [[name, valueOf(text, field)]];
    const lines = text.split('\n').map((line) => line.trim());
    return [[name, lines.filter(Boolean).map((line) => valueOf(line, field.items))]];
  });
  return Object.fromEntries(entries);
}

function SchemaField({
  name,
  field,
  isRequired,
}: {
  name: string;
  field: Schema;
  isRequired: boolean;
}): ReactNode {
  const t = useStrings(strings);
  const { type, description, items, maxLength } = field;
  const known = new Map(Object.entries(t.fields)).get(name) ?? upperFirst(name.replaceAll('_', ' '));
  const label = isRequired ? known : t.optional(known);
  const hint = [description, type === 'array' && t.oneALine, items?.enum?.join(', ')]
    .filter(Boolean)
    .join(' ');
  const choices = type === 'boolean' ? Object.entries(t.booleans) : field.enum?.map((one) => [one, one]);
  const shared = { name, required: isRequired && type !== 'array' };
  return (
    <Field label={label} hint={hint}>
      {choices ? (
        <select {...shared}>
          <option />
          {choices.map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </select>
      ) : type === 'number' || type === 'integer' ? (
        <input {...shared} type="number" step={type === 'integer' ? 1 : 'any'} />
      ) : (
        <textarea {...shared} rows={2} maxLength={maxLength} />
      )}
    </Field>
  );
}

export function InputForm({ agent }: { agent: Agent }): ReactNode {
  const t = useStrings(strings);
  const start = useStart(agent.name);
  const schema: Schema = agent.input_schema;
  return (
    <form
      className="card stack agent-form"
      onSubmit={(event) => {
        event.preventDefault();
        start.mutate(inputOf(new FormData(event.currentTarget), schema));
      }}
    >
      {Object.entries(schema.properties ?? {}).map(([name, field]) => (
        <SchemaField
          key={name}
          name={name}
          field={field}
          isRequired={schema.required?.includes(name) ?? false}
        />
      ))}
      <ErrorNotice error={start.error} />
      <div className="row end">
        <Button type="submit" variant="primary" icon={Play} busy={start.isPending}>
          {t.start}
        </Button>
      </div>
    </form>
  );
}
