#!/bin/sh
# check-package.sh [tarball|git] installs Shirabe outside the checkout with the README's command, then runs its demo
# and fetches its console. `git` installs the last commit, and costs a second install, for the build.
set -eu

root=$(CDPATH='' cd -P -- "$(dirname -- "$0")/.." && pwd)
scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server" || :; wait; rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

fail() {
  echo "check-package: $1" >&2
  exit 1
}

# What `npm run` passes down includes the checkout's .npmrc, which a user's install lacks.
unset npm_config_onnxruntime_node_install ONNXRUNTIME_NODE_INSTALL

case ${1:-tarball} in
  tarball)
    (cd "$root" && npm pack --loglevel=error --pack-destination "$scratch")
    package=$(echo "$scratch"/shirabe-*.tgz)
    ;;
  git) package=git+file://$root ;;
  *) fail "give tarball or git, not $1" ;;
esac

cd "$scratch"
npm install --global --prefix "$scratch/prefix" --prefer-offline --loglevel=error --no-audit --no-fund "$package"
# On an open network the download would have gone unnoticed.
[ -z "$(find prefix -name 'libonnxruntime_providers_cuda*')" ] || fail 'the install downloaded CUDA libraries'

shirabe=$scratch/prefix/bin/shirabe
export SHIRABE_HOME="$scratch/home" SHIRABE_PORT=0
"$shirabe" demo

"$shirabe" up >up.log 2>&1 &
server=$!
tries=120
until url=$(grep -om1 'http://127[.0-9]*:[0-9]*' up.log); do
  [ $((tries -= 1)) -gt 0 ] || fail "shirabe up did not start: $(cat up.log)"
  sleep 1
done
node --input-type=module - "$url" <<'JS'
async function read(path) {
  const response = await fetch(new URL(path, process.argv[2]), { headers: { accept: 'text/html,*/*' } });
  if (!response.ok) throw new Error(`${path} gave ${response.status}`);
  return response.text();
}
const files = [...(await read('/')).matchAll(/(?:src|href)="([^"]*assets\/[^"]+)"/g)].map(([, path]) => path);
if (!files.some((path) => path.endsWith('.js'))) throw new Error('The page at / is not the console.');
await Promise.all(files.map(read));
console.log(`The console and its ${files.length} files are served.`);
JS
