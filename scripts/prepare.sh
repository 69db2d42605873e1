#!/bin/sh
# The package's `prepare`: builds what `npm pack`, or an install from a git URL, is about to pack.
set -eu

scripts/run.sh --built true

# To prepare a git URL, npm runs a second npm in a temporary clone. Under --global that one inherits the flag, and puts
# a link to the clone where the package belongs, so the package would be unpacked into the clone and deleted with it.
# This runs once under each npm, and the last run gives the folder back. Nothing else is unpacked there meanwhile,
# because npm does a package with `bundleDependencies` first and alone: that is why package.json bundles one.
installed=${npm_config_global_prefix:-}/lib/node_modules/shirabe
case $PWD in
  */_cacache/tmp/git-clone*)
    if [ -z "${_PACOTE_NO_PREPARE_:-}" ] && [ -L "$installed" ] && [ "$(cd -P "$installed" && pwd)" = "$(pwd -P)" ]; then
      rm "$installed"
      mkdir "$installed"
    fi
    ;;
esac
