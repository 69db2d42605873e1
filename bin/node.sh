# shellcheck shell=sh

# Whether the given node is 22.18 or later, as `engines` in package.json asks.
is_new_node() {
  case $("$1" --version 2>/dev/null) in
    v22.1[89].* | v22.[2-9][0-9].* | v2[3-9].* | v[3-9][0-9].*) return 0 ;;
    *) return 1 ;;
  esac
}

# Runs under the cache's lock. The marker is written last, so an interrupted install is done again.
install_node() {
  [ -f "$node_prefix/.complete" ] && is_new_node "$node_prefix/bin/node" && return
  echo "shirabe: installing Node 24 from conda-forge into $node_prefix (once)"
  rm -rf "$node_prefix"
  if ! "$1" create --yes --quiet --prefix "$node_prefix" --override-channels --channel conda-forge nodejs=24; then
    echo "shirabe: $1 could not install Node. Run this again, or put Node 22.18 or later on PATH."
    exit 1
  fi
  : >"$node_prefix/.complete"
}

# Leaves a new enough node first on PATH, or exits saying what to install.
use_node() {
  is_new_node node && return

  if [ -n "${XDG_CACHE_HOME:-}" ]; then
    node_cache=$XDG_CACHE_HOME/shirabe
  elif [ "$(uname)" = Darwin ]; then
    node_cache=$HOME/Library/Caches/shirabe
  else
    node_cache=$HOME/.cache/shirabe
  fi
  node_prefix=$node_cache/node-24

  if ! { [ -f "$node_prefix/.complete" ] && is_new_node "$node_prefix/bin/node"; }; then
    if ! node_installer=$(command -v micromamba || command -v mamba || command -v conda); then
      echo "shirabe: Node 22.18 or later is needed, and PATH has $(node --version 2>/dev/null || echo none)." >&2
      echo "Install Node 24 (https://nodejs.org/en/download), or micromamba, mamba or conda for Shirabe to fetch it with." >&2
      exit 1
    fi
    mkdir -p "$node_cache"
    with_lock "$node_cache" install_node "$node_installer"
  fi
  PATH=$node_prefix/bin:$PATH
  export PATH
}
