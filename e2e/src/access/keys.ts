import { expect, it } from '@jest/globals';
import type { Deployment } from '../harness/deployment.ts';
import { withKey } from './callers.ts';

export function keys({ api }: Deployment) {
  it('shows a key once, and refuses it from the moment that it is revoked', async () => {
    const reader = await withKey(api, 'reader', { groups: ['hr'] });
    await reader.get('/v1/collections');
    await reader.expect(403, 'GET', '/v1/keys');
    const listed = await api.get('/v1/keys');
    expect(listed.items[0]).toMatchObject({ id: reader.id, role: 'reader', groups: ['hr'] });
    expect(JSON.stringify(listed)).not.toContain(reader.bearer);
    await api.expect(204, 'DELETE', `/v1/keys/${reader.id}`);
    await reader.expect(401, 'GET', '/v1/collections');
    await reader.expect(401, 'POST', '/mcp', {});
  });
}
