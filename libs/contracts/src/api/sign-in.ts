import { z } from 'zod';

export const SignInLink = z
  .object({
    path: z.string().describe("Goes after the gateway's address. It works once."),
    expires_at: z.string(),
  })
  .meta({ id: 'SignInLink' });
export type SignInLink = z.infer<typeof SignInLink>;

// The rest passes between the console and its own gateway, and is not part of the public API.

export interface SignInOptions {
  oidc: boolean;
}

const Token = z.string().min(1).max(16_384);
const PageUrl = z.url({ protocol: /^https?$/ }).max(16_384);

export const LinkRedemption = z.strictObject({ code: Token });
export type LinkRedemption = z.infer<typeof LinkRedemption>;

/** `fresh` has the issuer ask who is there, even if it remembers someone. */
export const OidcStart = z.strictObject({ redirect_uri: PageUrl, fresh: z.boolean() });
export type OidcStart = z.infer<typeof OidcStart>;

/** What the tab that began a sign-in keeps, so that no other can finish it. */
const OidcChecks = z.strictObject({ verifier: Token, state: Token, nonce: Token });

export interface OidcAttempt {
  url: string;
  checks: z.infer<typeof OidcChecks>;
}

/** `url` is where the issuer sent the browser back to. */
export const OidcFinish = z.strictObject({ url: PageUrl, checks: OidcChecks });
export type OidcFinish = z.infer<typeof OidcFinish>;

export const OidcRenewal = z.strictObject({ refresh_token: Token });
export type OidcRenewal = z.infer<typeof OidcRenewal>;

export interface Credentials {
  token: string;
  refresh_token?: string;
  /** Of a key that was made for this browser, and is revoked when it signs out. */
  key_id?: string;
}
