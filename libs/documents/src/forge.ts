import type { Range } from '@shirabe/contracts';

interface Forge {
  /** Matches the host and path of a file's page. */
  page: RegExp;
  anchor: string;
  /** Between the first line and the last. */
  to: string;
  /** The parameter that shows the source of a file that is rendered otherwise. */
  source?: [string, string];
}

const FORGES: Forge[] = [
  { page: /\/-\/blob\//, anchor: 'L', to: '-', source: ['plain', '1'] }, // GitLab
  { page: /^(?:[^/]+\/){3}blob\/[^/]+\/./, anchor: 'L', to: '-L', source: ['plain', '1'] }, // GitHub
  { page: /^bitbucket\.org\/(?:[^/]+\/){2}src\//, anchor: 'lines-', to: ':' },
  { page: /\/src\/(?:commit|branch|tag)\//, anchor: 'L', to: '-L', source: ['display', 'source'] }, // Gitea
];
const RENDERED = /\.(?:md|markdown|mdx|rst|adoc|csv|tsv)$/i;

/** The address of some lines, if `url` is a file's page on a forge. Any other stays as it is. */
export function linkToLines(url: string | null, lines: Range | undefined): string | null {
  const link = lines && url ? URL.parse(url) : null;
  const forge = link && FORGES.find(({ page }) => page.test(link.host + link.pathname));
  if (!lines || !link || !forge) return url;
  if (forge.source && RENDERED.test(link.pathname)) link.searchParams.set(...forge.source);
  link.hash = `${forge.anchor}${lines.first}${lines.last > lines.first ? `${forge.to}${lines.last}` : ''}`;
  return link.href;
}
