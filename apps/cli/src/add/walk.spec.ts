import { execFileSync } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { scratchFolder } from '@shirabe/testing';
import { isSecretName, reasonIn } from '@shirabe/documents/screening';
import { walkFolder } from './walk.ts';

const scratch = scratchFolder();

function folderOf(files: Record<string, string | Buffer>) {
  const root = join(scratch, randomUUID());
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, 'Text.']));

test('a folder ignores what git would, at every level and from above it', async () => {
  const root = folderOf({
    '.gitignore': '\ufeff*.log\r\nbuild/\r\n/docs/draft.md\r\n資料/\r\n',
    'docs/.gitignore': '!keep.log\n!build/\n/top.md\nsub/**/deep.md\n',
    'docs/sub/.gitignore': '*\n!*/\n!*.md\n',
    ...empty(
      'docs/a.md',
      'docs/draft.md',
      'docs/top.md',
      'docs/keep.log',
      'docs/other.log',
      'docs/資料/a.md',
    ),
    ...empty('docs/build/b.md', 'docs/build/b.log', 'docs/local.md', 'docs/UPPER.LOG'),
    ...empty('docs/sub/top.md', 'docs/sub/c.txt', 'docs/sub/x/deep.md', 'docs/sub/x/d.md'),
  });
  execFileSync('git', ['init', '-q', root]);
  writeFileSync(join(root, '.git/info/exclude'), 'local.md\n');
  const kept = execFileSync('git', ['-C', join(root, 'docs'), 'ls-files', '-oz', '--exclude-standard'])
    .toString()
    .split('\0')
    .filter((path) => path && !path.endsWith('.gitignore'));

  expect(kept).toHaveLength(7);
  expect((await walkFolder(join(root, 'docs'))).files.sort()).toEqual(kept.sort());
});

test('a folder that its repository ignores can still be asked for', async () => {
  const root = folderOf({ '.git/HEAD': '', '.gitignore': '*\n', 'notes/a.md': 'Text.' });
  expect((await walkFolder(join(root, 'notes'))).files).toEqual(['a.md']);
});

test('a .shirabeignore holds whatever git says, as Windows saves it, and for names in NFD', async () => {
  const root = folderOf({
    '.gitignore': '!private.md\n',
    '.shirabeignore': Buffer.from('\ufeffprivate.md\r\nガイド.md\r\n', 'utf16le'),
    ...empty('private.md', 'ガイド.md'.normalize('NFD'), 'a.md'),
  });
  expect((await walkFolder(root, { takesAllProse: true })).files).toEqual(['a.md']);
});

test('a folder whose ignore file is unreadable is not read without it', async () => {
  const root = folderOf({
    'hr/.shirabeignore': Buffer.from([0x8b, 0x8b, 0x97, 0x5e]),
    ...empty('hr/a.md', 'b.md'),
  });
  expect(await walkFolder(root)).toMatchObject({ files: ['b.md'], unreadable: [{ path: 'hr' }] });
});

test('links, loops, pipes, secrets and dependencies are left out by name, and litter without a word', async () => {
  const outside = folderOf(empty('far.md'));
  const root = folderOf({
    ...empty(
      'a.md',
      'Makefile',
      '.env',
      'credentials.json',
      'go.mod',
      'vendor/lib.go',
      'legal/vendor/terms.md',
    ),
    ...empty('node_modules/x/README.md', 'py/pyvenv.cfg', 'py/lib.py', '~$report.docx', 'package-lock.json'),
    'app/__init__.py': '',
  });
  symlinkSync(join(outside, 'far.md'), join(root, 'far.md'));
  symlinkSync(root, join(root, 'loop'));
  execFileSync('mkfifo', [join(root, 'pipe.txt')]);

  const { files, skipped, leftOut } = await walkFolder(root);
  expect(files).toEqual(['Makefile', 'a.md', 'legal/vendor/terms.md']);
  expect(skipped).toEqual(['go.mod']);
  expect(Object.fromEntries(leftOut.map(({ path, reason }) => [path, reason]))).toEqual({
    '.env': 'secret',
    'credentials.json': 'secret',
    'far.md': 'link',
    loop: 'link',
    'pipe.txt': 'special',
    node_modules: 'dependencies',
    py: 'dependencies',
    vendor: 'dependencies',
  });
});

test('add still takes the prose that git ignores or a dependency holds, and none of the code', async () => {
  const root = folderOf({
    '.gitignore': 'build/\n*.log\nlocal.yaml\n',
    ...empty(
      'go.mod',
      'run.log',
      'local.yaml',
      'build/notes.md',
      'build/out.js',
      'vendor/README',
      'vendor/lib.go',
    ),
    ...empty('node_modules/x/README.md', 'secrets.md'),
  });
  expect((await walkFolder(root, { takesAllProse: true })).files).toEqual([
    'build/notes.md',
    'run.log',
    'secrets.md',
    'vendor/README',
  ]);
});

test('a name tells a file that holds secrets from one that is about them', () => {
  const holding =
    '.env.production prod.env id_ed25519 server.KEY cert.pem .npmrc secrets.yaml secrets.prod.json db-credentials.yml passwords.txt client_secret_12.json terraform.tfvars.json ci_accessKeys.csv secrets/db_password.txt deploy/credentials/aws.json client_secret.txt aws_credentials.txt secrets-prod.yaml credentials_dev.json slack-token.json rootkey.csv';
  const about =
    'secrets.md credentials.ts password-policy.txt rotating-secrets.txt tokenizer.json keys.py environment.yml secrets/README.md secrets/store.go design-tokens.json reset-password.txt';
  expect(holding.split(' ').filter((name) => !isSecretName(name, false))).toEqual([]);
  const spaced = ['credentials (1).json', 'Chrome Passwords.csv', 'Passwords 2024.xlsx'];
  expect(spaced.filter((name) => !isSecretName(name, false))).toEqual([]);
  expect(about.split(' ').filter((name) => isSecretName(name, false))).toEqual([]);
});

test('a private key is found in any file, and a manual that names its header is kept', () => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const plain = privateKey.export({ type: 'pkcs8', format: 'pem' }) as string;
  const locked = privateKey.export({ type: 'sec1', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'x' });
  const holders = [
    plain,
    `Deploy with this:\r\n${String(locked).replaceAll('\n', '\r\n')}`,
    `user:\n  client-key-data: ${btoa(plain)}`,
    JSON.stringify({ type: 'service_account', private_key: plain }),
    `tls:\n  key: |\n${plain.replace(/^/gm, '    ')}`,
  ];
  expect(holders.map((text) => reasonIn(Buffer.from(text)))).toEqual(holders.map(() => 'secret'));
  const [header] = plain.split('\n');
  expect(reasonIn(Buffer.from(`The file starts with ${header} and must stay private.`))).toBeUndefined();
});

test('a file that is only a token is a secret, and a short note or an address is not', () => {
  expect(reasonIn(Buffer.from(`${randomUUID()}\n`))).toBe('secret');
  for (const text of ['Release 12 is due in March.', 'https://example.com/releases/12', '1.12.0'])
    expect(reasonIn(Buffer.from(text))).toBeUndefined();
});
