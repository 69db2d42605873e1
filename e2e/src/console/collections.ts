import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { scratchFolder } from '@shirabe/testing';
import type { Page } from 'playwright-core';
import { withKey } from '../access/callers.ts';
import type { Deployment } from '../harness/deployment.ts';
import { expectAccessible, PHONE, type Open } from './browser.ts';

const PLANTED = '<img src="https://example.invalid/a.png" onerror="throw 1">';

const FILES = {
  'kiln.md':
    '# Kiln\n\n## Firing\n\nThe kiln is fired at 1,200 degrees.\n\n## Cooling\n\nIt cools for 36 hours.',
  '手順/釉薬 #1.md': '# 釉薬の調合\n\n釉薬は前日に調合する。',
  'planted.txt': `${PLANTED} is what the vendor sent.`,
  'broken.pdf': '%PDF-1.7 and nothing else',
  'photo.png': 'not read',
  'prod-secrets.yaml': 'password: hunter2',
  'notes.txt': `-----BEGIN PRIVATE KEY-----\n${'A'.repeat(64)}`,
  '.gitignore': 'drafts/',
  'drafts/old.md': 'An old draft.',
  'venv/readme.md': 'A dependency.',
};

const textFile = (name: string, text: string) => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(text),
});

/** As a file manager does it, through the browser's own drag and drop. */
async function drop(page: Page, ...files: string[]) {
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  const drag = (type) => browser.send('Input.dispatchDragEvent', { type, x: 700, y: 600, data });
  await drag('dragEnter');
  await page.getByText('Let go to add them').waitFor();
  await drag('dragOver');
  await drag('drop');
}

export function collections({ api }: Deployment, open: Open) {
  const folder = join(scratchFolder(), 'studio');
  const ids = async () =>
    (await api.get('/v1/collections/pottery/documents')).items.map(({ id }) => id).sort();

  test('a dropped folder is added without its secrets, and each file that stays out says why', async () => {
    for (const [name, text] of Object.entries(FILES)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    const page = await open('/collections');
    await page.getByRole('link', { name: 'research' }).waitFor();
    await expectAccessible(page, 'collections');
    await page.getByRole('button', { name: 'New collection' }).click();
    await page.getByLabel('Name').fill('pot tery');
    await page.getByLabel('Description').fill('Kilns, clays and glazes.');
    await page.getByRole('button', { name: 'Create' }).click();
    await page.getByRole('alert').getByText('a collection name must').waitFor();
    await expectAccessible(page, 'collection-new');
    await page.getByLabel('Name').fill('pottery');
    await page.keyboard.press('Enter');
    await page.getByText('No documents yet').waitFor();
    await expectAccessible(page, 'collection-empty');

    await drop(page, folder);
    const report = page.getByRole('region', { name: 'Upload' });
    await report.getByText('3 documents added · 1 failed').waitFor();
    await report.getByText('5 left out').click();
    const notes = await report.locator('li > .row').allInnerTexts();
    expect(notes.map((note) => note.replace('\n', ': ')).sort()).toEqual([
      'studio/broken.pdf: Damaged',
      'studio/drafts: In an ignore file',
      'studio/notes.txt: May hold a secret',
      'studio/photo.png: Unsupported format',
      'studio/prod-secrets.yaml: May hold a secret',
      'studio/venv: Holds dependencies',
    ]);
    expect(await ids()).toEqual(['studio/kiln.md', 'studio/planted.txt', 'studio/手順/釉薬 #1.md']);
    await page.getByRole('button', { name: '釉薬の調合', exact: true }).waitFor();
    await expectAccessible(page, 'collection-upload');

    await page.reload();
    await page.getByRole('button', { name: 'Upload history' }).click();
    await page.getByRole('dialog').getByText('studio/broken.pdf', { exact: true }).waitFor();
    await expectAccessible(page, 'collection-history');
  });

  test('a search opens the document at the passage, whose markup stays text, and deleting removes it', async () => {
    const page = await open('/collections/pottery');
    await page.getByRole('searchbox').fill('what the vendor sent');
    await page.keyboard.press('Enter');
    const hit = page.getByRole('listitem').filter({ hasText: PLANTED });
    await hit.waitFor();
    await expectAccessible(page, 'collection-search');
    await hit.getByRole('button').first().click();
    await page.getByRole('dialog').locator('mark').getByText(PLANTED).waitFor();
    await page.keyboard.press('Escape');
    await hit.getByRole('button', { name: /^Delete/ }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await hit.waitFor({ state: 'detached' });
    expect(await ids()).toHaveLength(2);
  });

  test('a writer on a phone picks a folder, in Japanese, and a reader is offered no changes', async () => {
    const { bearer: key } = await withKey(api, 'writer');
    const page = await open('/collections/pottery', { key, locale: 'ja-JP', ...PHONE });
    const chooser = page.waitForEvent('filechooser');
    await page.getByRole('button', { name: 'フォルダーを選択' }).tap();
    await (await chooser).setFiles(folder);
    await page.getByText('1 件を追加 · 2 件は変更なし · 1 件が失敗').waitFor();
    await expectAccessible(page, 'collection-ja');

    const reader = await open('/collections/pottery', { key: (await withKey(api, 'reader')).bearer });
    await reader.getByRole('button', { name: 'Kiln' }).waitFor();
    expect(await reader.getByRole('button', { name: /Delete|Choose|Edit/ }).count()).toBe(0);
  });

  test('a Shift JIS file fails with its remedy, and is read once the collection names the encoding', async () => {
    const page = await open('/collections/pottery');
    const file = {
      name: 'kama.txt',
      mimeType: 'text/plain',
      buffer: Buffer.from('977182f095c282b682e9', 'hex'),
    };
    const choose = () => page.locator('input[multiple]').setInputFiles(file);
    await choose();
    await page.getByText('An admin can name the encoding').waitFor();
    await page.getByRole('button', { name: 'Edit the collection' }).click();
    await page.getByLabel('Encoding').selectOption('shift_jis');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await choose();
    await page.getByText('1 document added').waitFor();
    expect((await api.get('/v1/collections/pottery/documents/kama.txt')).text).toBe('窯を閉じる');
  });

  test('a file whose name can be no id fails alone', async () => {
    const page = await open('/collections/pottery');
    const files = ['tab\there.txt', 'slip.txt'].map((name) => textFile(name, 'Slip is clay and water.'));
    await page.locator('input[multiple]').setInputFiles(files);
    await page.getByText('1 document added · 1 failed').waitFor();
    await page.getByText('Needs another name').waitFor();
    expect(await ids()).toContain('slip.txt');
  });

  test('files that an ended session left unsent are reported to their sender, and to no one else', async () => {
    const [first, second] = await Promise.all(
      [1, 2].map(() => withKey(api, 'writer', { subject: 'potter' })),
    );
    const other = await withKey(api, 'writer');
    const page = await open('/collections/pottery', { key: first.bearer });
    const signIn = async ({ bearer }) => {
      await page.getByLabel('Key').fill(bearer);
      await page.keyboard.press('Enter');
      await page.getByRole('button', { name: 'Kiln', exact: true }).waitFor();
    };
    const revoke = ({ id }) => api.expect(204, 'DELETE', `/v1/keys/${id}`);
    await page.route('**/pottery/documents', async (route) => {
      if (route.request().method() === 'POST') await revoke(first);
      await route.continue();
    });
    await page.locator('input[multiple]').setInputFiles(textFile('late.txt', 'It comes too late.'));
    await signIn(other);
    expect(await page.getByRole('region', { name: 'Upload' }).count()).toBe(0);
    await revoke(other);
    await page.evaluate(() => dispatchEvent(new Event('visibilitychange')));
    await signIn(second);
    await page.getByText('1 left undone').waitFor();
    await page.getByText('Add the same files again').waitFor();
  });

  test('a collection with documents is deleted only once its name is typed', async () => {
    const page = await open('/collections/pottery');
    await page.getByRole('button', { name: 'Delete the collection' }).click();
    await page.keyboard.type('potter\n');
    await expectAccessible(page, 'collection-delete');
    await api.get('/v1/collections/pottery');
    await page.keyboard.type('y\n');
    await page.getByRole('link', { name: 'research' }).waitFor();
    await page.goBack();
    await page.getByText('It may have been deleted').waitFor();
  });
}
