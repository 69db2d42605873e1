#!/bin/sh
# Starts a gateway on loopback with a scratch data folder, and has schemathesis look for 500s in every route of its
# OpenAPI document. EXAMPLES and SEED widen the search, and arguments go to "schemathesis run".
set -eu

root=$(CDPATH='' cd -P -- "$(dirname -- "$0")/.." && pwd)
version=4.32.5
tools=${XDG_CACHE_HOME:-$HOME/.cache}/shirabe/tools/schemathesis-$version
if [ ! -f "$tools/stamp" ]; then
  python3 -m venv --clear "$tools"
  "$tools/bin/pip" install --quiet --disable-pip-version-check "schemathesis==$version"
  touch "$tools/stamp"
fi

scratch=$(mktemp -d)
host=
trap '[ -z "$host" ] || { kill "$host"; wait "$host" || :; }; rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM
cd "$scratch"

# None of the developer's own settings, so that no real store or model is reached.
echo 'embedding: { model: none }' >config.yaml
shirabe() {
  exec env -i PATH="$PATH" HOME="$HOME" XDG_CACHE_HOME="${XDG_CACHE_HOME:-}" SHIRABE_HOME="$scratch/home" \
    SHIRABE_CONFIG="$scratch/config.yaml" SHIRABE_PORT=0 SHIRABE_LOG=error "$root/bin/shirabe" "$@"
}
shirabe up >host.log 2>&1 &
host=$!
until [ -s home/host.url ]; do
  kill -0 "$host" 2>/dev/null || { host=; cat host.log; exit 1; }
  sleep 0.2
done
url=$(cat home/host.url)

mkdir notes
echo 'A failed charge is retried 5 times. The wait doubles after each try.' >notes/billing.md
(shirabe add research notes >add.log 2>&1) || { cat add.log; exit 1; }

# Most requests name things that exist, or they would all end at a 404.
cat >schemathesis.toml <<END
[dictionaries.collections]
values = ["research"]
[dictionaries.ids]
values = ["notes/billing.md"]
[dictionaries.sources]
values = ["notes"]

[parameters]
"path.name" = { dictionary = "collections", probability = 0.8 }
"path.id" = { dictionary = "ids", probability = 0.5 }
"path.source" = { dictionary = "sources", probability = 0.8 }
END

fuzz() {
  SCHEMATHESIS_TELEMETRY=false "$tools/bin/schemathesis" run "$url/openapi.json" --url "$url" \
    --header "Authorization: Bearer $(cat home/admin.key)" --checks not_a_server_error,response_schema_conformance \
    --phases fuzzing --mode all --max-examples "${EXAMPLES:-10}" --seed "${SEED:-1}" --generation-database none \
    --suppress-health-check all --warnings off "$@" || { cat host.log; exit 1; }
}
# Deletions go last, so that the rest have something to work on.
fuzz --exclude-method DELETE "$@"
fuzz --include-method DELETE "$@"
