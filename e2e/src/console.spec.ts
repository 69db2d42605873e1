import { expect, test } from '@jest/globals';
import { chromiumProgram, describeWith } from '@shirabe/testing';
import { browse, expectAccessible } from './console/browser.ts';
import { deploy } from './harness/deployment.ts';

describeWith(chromiumProgram, 'the console', () => {
  const deployment = deploy('one process');
  const open = browse(deployment.api.url);

  test('says so when a link leads to no view', async () => {
    const page = await open('/nowhere');
    await page.getByText('There is no such page').waitFor();
    await expectAccessible(page, 'not-found');
    expect((await deployment.api.fetch('GET', '/nowhere')).status).toBe(404);
  });
});
