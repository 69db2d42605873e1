import { revealSecret, ShirabeError, type Secret } from '@shirabe/contracts';

// `setting` names a value's place in the config file. No message repeats the value.

export function reveal(secret: Secret, setting: string): string {
  const value = revealSecret(secret, process.env);
  if (value !== undefined) return value;
  throw new ShirabeError(
    'invalid_settings',
    `${setting} names an environment variable that is not set. Set it where router-agent runs, or remove the tool.`,
  );
}

export function revealEach(secrets: Record<string, Secret>, setting: string): Record<string, string> {
  return Object.fromEntries(
    Object.entries(secrets).map(([name, secret]) => [name, reveal(secret, `${setting}.${name}`)]),
  );
}

export function hideSecrets(text: string, secrets: readonly string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
}
