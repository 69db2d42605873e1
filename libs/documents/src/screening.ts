import { hasKnownFormat } from './kinds.ts';

// What is taken from a folder, by `shirabe add` and by the console alike.

/** What is left out of a folder with a word to the user, and the words for it. */
export const reasons = {
  secret: 'may hold a secret',
  dependencies: 'holds dependencies',
  link: 'is a link',
  special: 'is a pipe, socket or device',
  lfs: 'is a Git LFS pointer; install git-lfs to fetch the file',
  submodule: 'is a submodule; sync its repository as a source of its own',
};

export interface LeftOut {
  path: string;
  reason: keyof typeof reasons;
}

const NAMED_PROSE = /^(?:readme|changelog|license|notice)$/i;

/** In a folder, a file with no extension is more often a program or a key than a README. */
export function isDocument(name: string): boolean {
  return NAMED_PROSE.test(name) || hasKnownFormat(name);
}

/** The kinds that `add` has always taken from a folder, whatever git ignores. */
export function isProse(name: string): boolean {
  return NAMED_PROSE.test(name) || /.\.(?:md|markdown|mdx|txt|text|log)$/i.test(name);
}

const DATA = '(?:json|ya?ml|toml|ini|cfg|conf|properties|xml|txt|csv|tsv|xlsx?)';
const SECRET = '(?:secrets?|credentials?|passwords?|token|(?:api|access)[_-]?keys?)';
/** An environment, a year or a copy's number. */
const VARIANT = '[ ._-]+(?:prod(?:uction)?|dev|stag(?:e|ing)|test|local|old|copy|\\(?\\d+\\)?)';
const SECRET_FILES = [
  /^\.env(?:rc$|$|[._-])|\.env$/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)/,
  /\.(?:pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx|gpg|ovpn|creds|keytab|kubeconfig|secrets?)$/,
  /\.(?:tfvars|tfstate)(?:\.json|\.backup)?$/,
  /^[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|vault-token|my\.cnf)$/,
  /^(?:wp-config\.php|auth\.json|local\.settings\.json|kubeconfig(?:\.ya?ml)?)$/,
  // "secrets.md" and "credentials.ts" are about secrets, and "prod-secrets.yaml" holds them.
  new RegExp(`^\\.?(?:${SECRET}|creds)(?:(?:\\.[\\w-]+|${VARIANT})?\\.${DATA})?$`),
  new RegExp(`[ ._-]${SECRET}(?:${VARIANT})?\\.(?!txt$)${DATA}$|_(?:credentials|secret|api_?key)\\.txt$`),
  /^rootkey\.csv$/,
  /^(?:client_secret|service[_-]?account).*\.json$/,
];
const SECRET_FOLDERS = /^\.(?:ssh|aws|gnupg|kube|docker|secrets)$/;

/** Such a folder may also hold code and manuals about secrets. */
const DATA_AMONG_SECRETS = new RegExp(`(?:^|/)(?:secrets|credentials)/[^/]+\\.${DATA}$`);

export function isSecretName(path: string, isFolder: boolean): boolean {
  const lower = path.toLowerCase();
  const name = lower.slice(lower.lastIndexOf('/') + 1);
  if (isFolder) return SECRET_FOLDERS.test(name);
  return DATA_AMONG_SECRETS.test(lower) || SECRET_FILES.some((pattern) => pattern.test(name));
}

const LITTER = [
  // Office's lock and scratch files, and the folders that archivers and file servers add.
  /^~\$|^~.*\.tmp$|~$|^#.*#$/i,
  /^(?:thumbs\.db|desktop\.ini|__MACOSX|\$RECYCLE\.BIN|#recycle|#snapshot|@eaDir|lost\+found)$/i,
  /^(?:System Volume Information|__pycache__)$/,
  /^(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml)$|\.min\.(?:js|css)$/,
];

/** What programs leave behind, and nobody wrote. */
export function isLitter(name: string): boolean {
  return LITTER.some((pattern) => pattern.test(name));
}

const DEPENDENCIES = new Set(['node_modules', 'bower_components', 'jspm_packages', 'site-packages', 'venv']);
/** These names are also plain words, so they count only beside a package manager's file. */
const DEPENDENCIES_BESIDE = new Map([
  ['vendor', ['go.mod', 'composer.json', 'Gemfile', 'Cargo.toml', 'package.json', 'pyproject.toml', '.git']],
  ['target', ['Cargo.toml', 'pom.xml']],
  ['Pods', ['Podfile']],
  ['deps', ['mix.exs']],
]);

export function holdsDependencies(name: string, beside: ReadonlySet<string>): boolean {
  return DEPENDENCIES.has(name) || (DEPENDENCIES_BESIDE.get(name) ?? []).some((file) => beside.has(file));
}

const KEY_FILE = /^\W*(?:BEGIN [A-Z\d ]*PRIVATE KEY|PuTTY-User-Key-File-\d)/;
/** A manual may name the header. A key has its body after it, perhaps quoted in code or JSON. */
const KEY_BODY =
  /^PRIVATE KEY(?: BLOCK)? ?-{4,5}(?:[\s"'`+,>#]|\\[nr]|[A-Z][\w-]+: [^\n]*\n)*[A-Za-z\d+/]{32}/;
const KUBECONFIG_KEY = /^client-key-data"?: "?LS0t[A-Za-z\d+/]{32}/;
/** A file of one long word, with letters and digits, is a token or a password. */
const LONE_TOKEN = /^\s*(?=\S*\d)(?=\S*[a-z]{2})[\w+/=.!#$%&*@^~-]{16,}\s*$/i;
const AROUND = 400;

/** A file as Node's Buffer, or in a browser as its text. */
interface Content {
  length: number;
  indexOf(marker: string, from?: number): number;
  slice(start: number, end: number): { toString(): string };
}

/** Why a file's bytes keep it out, if they do. */
export function reasonIn(bytes: Content): 'secret' | 'lfs' | undefined {
  const start = bytes.slice(0, AROUND).toString();
  if (start.startsWith('version https://git-lfs.github.com/spec/') && bytes.length < 1024) return 'lfs';
  const holds = (marker: string, key: RegExp): boolean => {
    for (let at = bytes.indexOf(marker); at >= 0; at = bytes.indexOf(marker, at + 1))
      if (key.test(bytes.slice(at, at + AROUND).toString())) return true;
    return false;
  };
  const isKey =
    KEY_FILE.test(start) ||
    (bytes.length < AROUND && LONE_TOKEN.test(start)) ||
    holds('PRIVATE KEY', KEY_BODY) ||
    holds('client-key-data', KUBECONFIG_KEY);
  return isKey ? 'secret' : undefined;
}
