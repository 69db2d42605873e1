import { messageOf, ShirabeError, type Caller, type OidcSettings, type Role } from '@shirabe/contracts';
import { Repeater } from '@shirabe/database';
import type { Log } from '@shirabe/telemetry';
import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload, type JWTVerifyGetKey } from 'jose';
import { z } from 'zod';

export interface Oidc {
  callerOf(token: string): Promise<Caller>;
  close(): Promise<void>;
}

const FETCH_MS = 5000;
/** How long the signing keys last fetched stay good while the issuer is down. */
const OUTAGE_MS = 86_400_000;
/** A token under an unknown key has the keys fetched again, but no more often than this. */
const COOLDOWN_MS = 1000;
const CLOCK_SKEW_SECONDS = 5;

const Discovery = z.object({ issuer: z.string(), jwks_uri: z.url({ protocol: /^https?$/ }) });

async function discoverKeys(issuer: string): Promise<string> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const response = await fetch(url, { signal: AbortSignal.timeout(FETCH_MS) });
  if (!response.ok) throw new Error(`its discovery document gave status ${response.status}`);
  const found = Discovery.parse(await response.json());
  if (found.issuer !== issuer) throw new Error(`it calls itself ${found.issuer}`);
  return found.jwks_uri;
}

function groupsIn(payload: JWTPayload, claim: string): string[] {
  const inner = (value: unknown, name: string): unknown => (Object(value) as Record<string, unknown>)[name];
  // A claim's own name may hold dots, as Auth0's, which are URLs, do.
  const value = payload[claim] ?? claim.split('.').reduce(inner, payload);
  return [value].flat().flatMap((name) => (typeof name === 'string' ? name.normalize('NFC') : []));
}

/** The refusal of a user whose token is good. */
export class NoRole extends ShirabeError {
  constructor(readonly subject: string) {
    super('forbidden', 'None of your groups has a role here. Ask an admin about oidc.roles.');
  }
}

function roleOf(groups: string[], roles: OidcSettings['roles']): Role | undefined {
  return (['admin', 'writer', 'reader'] as const).find(
    (one) => roles[one]?.some((name) => groups.includes(name)) ?? true,
  );
}

/** Checks an issuer's tokens against its published keys. The gateway starts, and keys work, while the issuer is down. */
export function startOidc(settings: OidcSettings, log: Log): Oidc {
  const { issuer, audience, jwks_uri, groups_claim, roles } = settings;
  const options = { timeoutDuration: FETCH_MS, cacheMaxAge: OUTAGE_MS, cooldownDuration: COOLDOWN_MS };
  const open = async () => createRemoteJWKSet(new URL(jwks_uri ?? (await discoverKeys(issuer))), options);
  let opened: ReturnType<typeof open> | undefined;
  const keySet = () =>
    (opened ??= open().catch((error: unknown) => {
      opened = undefined;
      throw error;
    }));
  const refresher = new Repeater(async () => (await keySet()).reload(), settings.refresh_seconds * 1000, log);
  refresher.start();

  const signingKey: JWTVerifyGetKey = async (header, token) => {
    try {
      return await (
        await keySet()
      )(header, token);
    } catch (cause) {
      const faultsOfToken = [
        errors.JWKSNoMatchingKey,
        errors.JWKSMultipleMatchingKeys,
        errors.JOSENotSupported,
      ];
      if (faultsOfToken.some((fault) => cause instanceof fault)) throw cause;
      const detail = `The OIDC issuer's keys can't be fetched (${messageOf(cause)}). Try again shortly; if it lasts, check oidc.issuer.`;
      throw new ShirabeError('unavailable', detail, { cause });
    }
  };
  const refusal = (cause: string) =>
    new ShirabeError('unauthorized', `The token is not valid: ${cause}. Sign in again, or send a key.`);

  return {
    async callerOf(token) {
      const checks = { issuer, audience, requiredClaims: ['exp'], clockTolerance: CLOCK_SKEW_SECONDS };
      const { payload } = await jwtVerify(token, signingKey, checks).catch((error: unknown) => {
        throw error instanceof ShirabeError ? error : refusal(messageOf(error).slice(0, 200));
      });
      if (!payload.sub) throw refusal('it has no "sub" claim');
      const groups = groupsIn(payload, groups_claim);
      const subject = `oidc:${issuer}#${payload.sub}`;
      const role = roleOf(groups, roles);
      if (!role) throw new NoRole(subject);
      return { subject, role, groups };
    },
    close: () => refresher.stop(),
  };
}
