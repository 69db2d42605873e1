import { Api } from '../harness/api.ts';

/** The gateway as the holder of a key or token sees it. */
export class ApiAs extends Api {
  constructor(
    url: () => string,
    readonly bearer: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(url);
  }

  override fetch(method: string, path: string, body?: unknown, init: RequestInit = {}) {
    const headers = { authorization: `Bearer ${this.bearer}`, ...this.headers, ...init.headers };
    return super.fetch(method, path, body, { ...init, headers });
  }
}

/** A caller with a new key, which `admin` makes. */
export async function withKey(admin: Api, role: string, more = {}) {
  const issued = await admin.expect(201, 'POST', '/v1/keys', { name: `a ${role}`, role, ...more });
  return Object.assign(new ApiAs(admin.url, issued.key), { id: issued.id, subject: issued.subject });
}
