import {
  messageOf,
  revealSecret,
  ShirabeError,
  type Credentials,
  type OidcAttempt,
  type OidcFinish,
  type OidcSettings,
  type OidcStart,
} from '@shirabe/contracts';
import * as openid from 'openid-client';

type ClientSettings = NonNullable<OidcSettings['console']>;

const FETCH_SECONDS = 10;

/** A refusal ends a session, while an outage must not. */
function explain(error: unknown): never {
  if (error instanceof ShirabeError) throw error;
  if (error instanceof openid.WWWAuthenticateChallengeError)
    throw new ShirabeError(
      'unauthorized',
      "The OIDC issuer doesn't accept the console as its client. An admin can check oidc.console.client_id and client_secret.",
    );
  const isRefusal =
    error instanceof openid.AuthorizationResponseError || error instanceof openid.ResponseBodyError;
  if (isRefusal) {
    const cause = [error.error, error.error_description].filter(Boolean).join(': ').slice(0, 300);
    throw new ShirabeError('unauthorized', `The OIDC issuer refused the sign-in (${cause}). Sign in again.`);
  }
  const detail = `The OIDC issuer gave no usable reply (${messageOf(error)}). Try again; if it lasts, check oidc.issuer and oidc.console.`;
  throw new ShirabeError('unavailable', detail, { cause: error });
}

async function discover(
  issuer: string,
  { client_id, client_secret }: ClientSettings,
): Promise<openid.Configuration> {
  const secret = client_secret && revealSecret(client_secret, process.env);
  if (client_secret && !secret)
    throw new ShirabeError(
      'invalid_settings',
      'oidc.console.client_secret names a variable that is not set where the gateway runs.',
    );
  return openid.discovery(
    new URL(issuer),
    client_id,
    undefined,
    secret ? openid.ClientSecretBasic(secret) : openid.None(),
    {
      timeout: FETCH_SECONDS,
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- The operator chose the scheme.
      execute: issuer.startsWith('http:') ? [openid.allowInsecureRequests] : [],
    },
  );
}

/**
 * The authorization code flow with PKCE, on the console's behalf. The browser keeps all state, so any replica
 * can finish a sign-in, and the gateway makes the calls, so the page needs no other origin and the issuer no CORS.
 */
export class OidcClient {
  #configuration: openid.Configuration | undefined;

  constructor(
    private readonly issuer: string,
    private readonly settings: ClientSettings,
  ) {}

  start({ redirect_uri, fresh }: OidcStart): Promise<OidcAttempt> {
    const { scope, parameters } = this.settings;
    const checks = {
      verifier: openid.randomPKCECodeVerifier(),
      state: openid.randomState(),
      nonce: openid.randomNonce(),
    };
    return this.#call(async (configuration) => {
      const url = openid.buildAuthorizationUrl(configuration, {
        ...(fresh && { prompt: 'login' }),
        ...parameters,
        redirect_uri,
        scope,
        state: checks.state,
        nonce: checks.nonce,
        code_challenge: await openid.calculatePKCECodeChallenge(checks.verifier),
        code_challenge_method: 'S256',
      });
      return { url: url.href, checks };
    });
  }

  finish({ url, checks: { verifier, state, nonce } }: OidcFinish): Promise<Credentials> {
    const callback = new URL(url);
    if (callback.searchParams.get('state') !== state)
      throw new ShirabeError('unauthorized', 'This sign-in was not begun in this tab. Sign in again.');
    const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce };
    return this.#call(async (configuration) =>
      this.#credentials(
        await openid.authorizationCodeGrant(configuration, callback, checks, this.#resource()),
      ),
    );
  }

  renew(refreshToken: string): Promise<Credentials> {
    return this.#call(async (configuration) => {
      const renewed = this.#credentials(
        await openid.refreshTokenGrant(configuration, refreshToken, this.#resource()),
      );
      return { ...renewed, refresh_token: renewed.refresh_token ?? refreshToken };
    });
  }

  /** RFC 8707 has it repeated to the token endpoint. */
  #resource(): Record<string, string> {
    const { resource } = this.settings.parameters;
    return resource ? { resource } : {};
  }

  #credentials(tokens: openid.TokenEndpointResponse): Credentials {
    const token = tokens[this.settings.token];
    if (token?.split('.').length === 3) return { token, refresh_token: tokens.refresh_token };
    throw new ShirabeError(
      'unauthorized',
      `The OIDC issuer gave no ${this.settings.token} that is a JWT. An admin can ask it for one with oidc.console.parameters, or change oidc.console.token.`,
    );
  }

  async #call<Reply>(use: (configuration: openid.Configuration) => Promise<Reply>): Promise<Reply> {
    this.#configuration ??= await discover(this.issuer, this.settings).catch(explain);
    return use(this.#configuration).catch(explain);
  }
}
