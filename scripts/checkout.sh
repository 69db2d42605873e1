# shellcheck shell=sh disable=SC2154
# Keeps a checkout installed and built. The caller sets $root, and has sourced bin/lock.sh.

# The stamps live in node_modules so that they go when it does.
stamps=node_modules/.cache/shirabe

# unchanged_since STAMP PATH... A folder's own time counts, which catches a deleted file.
unchanged_since() (
  cd "$root" || exit
  stamp=$stamps/$1
  shift
  [ -f "$stamp" ] &&
    changed=$(find "$@" -name node_modules -prune -o -newer "$stamp" ! -name '*.spec.ts' -print 2>&1) &&
    [ -z "$changed" ]
)

is_installed() {
  unchanged_since installed package-lock.json node_modules/.package-lock.json
}

is_built() {
  [ -f "$root/dist/main.js" ] &&
    unchanged_since built apps libs scripts/build.ts scripts/build-console.ts .swcrc package.json package-lock.json
}

install_packages() {
  is_installed && return
  if ! node scripts/matches-lockfile.js; then
    echo 'shirabe: installing dependencies'
    # npm writes this file last, so without it an interrupted install is never taken for a whole one.
    rm -f node_modules/.package-lock.json
    # The last two flags undo what an outer npm command, such as `npm pack --dry-run`, passes down.
    npm ci --loglevel=error --ignore-scripts --include=dev --include=optional --no-audit --no-fund --no-dry-run --no-global
  fi
  mkdir -p "$stamps"
  touch "$stamps/installed"
}

build_bundle() {
  is_built && return
  echo 'shirabe: building'
  # Stamped with the time of the start, so that a file saved during the build is still stale after it.
  rm -f "$stamps/built"
  touch "$stamps/building"
  node scripts/build.ts
  mv "$stamps/building" "$stamps/built"
}

ensure_installed() {
  is_installed || with_lock "$root" install_packages
}

ensure_built() {
  ensure_installed
  is_built || with_lock "$root" build_bundle
}
