import { httpUrl } from './embedding-settings.ts';

export const clientSettings = {
  /** Where people reach the gateway, for the links that it gives out. By default, where the request came to. */
  public_url: httpUrl.optional(),
};
