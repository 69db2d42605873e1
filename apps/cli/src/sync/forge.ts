/** What stands between a repository's page and a commit in the address of a file. */
const FILE_PAGES = { github: 'blob', gitlab: '-/blob', bitbucket: 'src', gitea: 'src/commit' };
export type Forge = keyof typeof FILE_PAGES;
export const forges = Object.keys(FILE_PAGES);

const HOSTS: [RegExp, Forge][] = [
  [/github|\.ghe\.com$/, 'github'],
  [/gitlab/, 'gitlab'],
  [/^bitbucket\.org$/, 'bitbucket'],
  [/gitea|forgejo|^codeberg\.org$/, 'gitea'],
];
/** Such as ssh.github.com, or github.com-work in an ssh config. */
const ALIAS = /^(?:(?:alt)?ssh\.)?(github\.com|gitlab\.com|bitbucket\.org)(?:-.*)?$/;
const LONGEST_URL = 4000;

export type Linker = (commit: string, path: string) => string | undefined;

/** Gives the pages of a repository's files, if its forge is named or can be told from its host. */
export function linkerFor(web: URL, named?: Forge): Linker | undefined {
  const host = web.host.replace(ALIAS, '$1');
  const forge = named ?? HOSTS.find(([pattern]) => pattern.test(host))?.[1];
  if (!forge) return undefined;
  const base = `${web.protocol}//${host}${web.pathname}/${FILE_PAGES[forge]}`;
  return (commit, path) => {
    const url = `${base}/${commit}/${path.split('/').map(encodeURIComponent).join('/')}`;
    return url.length <= LONGEST_URL ? url : undefined;
  };
}
