import type { Operation } from '@shirabe/telemetry';

/** One side of a message, as a span. */
export function messageOperation(kind: 'client' | 'server', address: string, name: string): Operation {
  const method = `${address}/${name}`;
  return { name: method, kind, attributes: { 'rpc.system.name': 'shirabe', 'rpc.method': method } };
}
