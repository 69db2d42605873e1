/** How a language's definitions are found: by a grammar of tree-sitter's, or by the line that opens one. */
export interface Language {
  grammar?: string;
  /** Its first group that matches is the name. */
  opening?: RegExp;
}

const MODIFIERS = String.raw`^ {0,4}(?:(?:abstract|case|data|enum|final|inline|internal|open|override|private|protected|public|sealed|static|suspend) ){0,5}`;

const languages: [string, Language][] = [
  ['.py .pyi', { grammar: 'python' }],
  ['.js .jsx .mjs .cjs', { grammar: 'javascript' }],
  ['.ts .mts .cts', { grammar: 'typescript' }],
  ['.tsx', { grammar: 'tsx' }],
  ['.java', { grammar: 'java' }],
  ['.go', { grammar: 'go' }],
  ['.rs', { grammar: 'rust' }],
  ['.c .h .cc .cpp .cxx .hh .hpp .cu', { grammar: 'cpp' }],
  ['.cs', { grammar: 'c-sharp' }],
  ['.rb .rake', { grammar: 'ruby' }],
  ['.php', { grammar: 'php' }],
  ['.sh .bash .zsh', { opening: /^(?:function +([\w:.-]+)|([\w:.-]+) ?\(\))/ }],
  ['.ps1 .psm1', { opening: /^function +([\w:-]+)/i }],
  [
    '.kt .kts .swift .scala .groovy .gradle .dart',
    {
      opening: new RegExp(
        String.raw`${MODIFIERS}(?:class|def|enum|extension|func?|interface|object|protocol|struct|trait) ([\w.]+)(?![\w.]| =)`,
      ),
    },
  ],
  ['.lua .pl .pm .jl .ex .exs', { opening: /^(?:local | {2})?(?:function|sub|defmodule|defp?) +([\w.:]+)/ }],
  ['.r', { opening: /^([\w.]+) ?(?:<-|=) ?function/ }],
  [
    '.sql',
    {
      opening:
        /^create (?:\w+ ){0,4}?(?:function|index|procedure|table|trigger|type|view) (?:if not exists )?["`[]?([\p{L}\w."]*[\p{L}\w])/iu,
    },
  ],
  ['.proto .graphql .gql', { opening: /^(?:enum|input|interface|message|service|type) (\w+)/ }],
  ['.tf .hcl', { opening: /^(?:data|module|output|provider|resource|variable) "(.+)" \{/ }],
  ['.toml .ini .cfg .conf', { opening: /^\[\[?([^[\]]+)\]/ }],
  ['.mk', { opening: /^(?!\.[A-Z])([\w%./$()-]+)[^:=]*:(?![:]?=)/ }],
  ['.dockerfile', { opening: /^FROM (?:\S+ +){1,2}[Aa][Ss] (\S+)|^FROM (\S+)/ }],
  ['.bat .cmake .css .less .properties .scss .svelte .tex .vue .xml', {}],
];

export const languageByExtension: ReadonlyMap<string, Language> = new Map(
  languages.flatMap(([extensions, language]) => extensions.split(' ').map((one) => [one, language] as const)),
);

/** Files that are known by their names, such as Dockerfile.dev, with the extension of their kind. */
export const namedFiles: readonly [RegExp, string][] = [
  [/^(?:docker|container)file(?:\.[\w-]+)?$/i, '.dockerfile'],
  [/^(?:gnu)?makefile(?:\.[\w-]+)?$|^justfile$/i, '.mk'],
  [/^(?:gem|rake|vagrant)file$/i, '.rb'],
  [/^jenkinsfile$/i, '.groovy'],
];
