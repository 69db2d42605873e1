import { httpUrl } from './embedding-settings.ts';

export const clientSettings = {
  public_url: httpUrl
    .optional()
    .describe(
      'Where people reach the gateway, for the links that it gives out. By default, where the request came to.',
    ),
};
