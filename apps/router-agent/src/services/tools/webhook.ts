import { schemaOfFields, type WebhookSettings } from '@shirabe/contracts';
import { Refused, type Guard } from './guard.ts';
import { boundedFetch, endpointOf } from './http.ts';
import type { Tool } from './tool.ts';

/** A proxy's word that it heard nothing, which leaves the outcome open. */
const GATEWAY_TIMEOUT = 504;

/** Posts its input as JSON. The model fills in the declared fields, and has no say in the address or the headers. */
export function webhook(name: string, settings: WebhookSettings, guard: Guard): Tool<unknown, string> {
  const { url, headers } = endpointOf(settings, `tools.webhooks.${name}`);
  return {
    name,
    description: settings.description,
    input: schemaOfFields(settings.input),
    destination: url.origin,
    address: url.href,
    approved: settings.approved,
    repeatable: false,
    run: (input, { id, signal }) =>
      guard.act(`The webhook ${name} at ${url.origin}`, signal, async (bounded) => {
        const response = await boundedFetch(url, {
          method: 'POST',
          headers: { 'content-type': 'application/json', ...headers, 'idempotency-key': id },
          body: JSON.stringify(input),
          signal: bounded,
        });
        // The status tells whether it acted, whatever becomes of the body.
        const said = await response.text().catch(() => '(its reply was too long, or broke off)');
        const reply = `${response.status} ${said}`.trim();
        if (!response.ok)
          throw new (response.status === GATEWAY_TIMEOUT ? Error : Refused)(`it answered ${reply}`);
        return guard.text(reply);
      }),
  };
}
