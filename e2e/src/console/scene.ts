import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { ChatRequest, Scripted } from '@shirabe/testing';
import type { OidcProvider } from '@shirabe/testing/oidc';
import type { WebServices } from '@shirabe/testing/web-services';
import type { Page } from 'playwright-core';
import { form, type Api } from '../harness/api.ts';
import type { Deployment } from '../harness/deployment.ts';
import type { Open } from './browser.ts';

export interface Scene {
  deployment: Deployment;
  api: Api;
  open: Open;
  web: WebServices;
  issuer: OidcProvider;
  model: (request: ChatRequest) => Scripted;
}

const example = (path: string) =>
  form({ [basename(path)]: readFileSync(new URL(`../../../examples/demo/${path}`, import.meta.url)) });

export const documents = {
  development: example('development/runbooks/billing.md'),
  research: example('research/low-temperature-charging.md'),
};

/** A model that writes these answers in turn, repeats the last, and refuses any other work. */
export function writing(...replies: Scripted[]) {
  return ({ schemaName }: ChatRequest): Scripted =>
    schemaName ? { status: 404 } : replies.length > 1 ? replies.shift() : replies[0];
}

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });

export async function ask(page: Page, question: string) {
  await page.getByRole('textbox').fill(question);
  await page.keyboard.press('Enter');
}
