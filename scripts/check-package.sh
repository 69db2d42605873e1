#!/bin/sh
# Packs Shirabe, installs the tarball outside the checkout as a user would, and runs the demo from there.
set -eu

root=$(CDPATH='' cd -P -- "$(dirname -- "$0")/.." && pwd)
. "$root/bin/lock.sh"
. "$root/bin/node.sh"
use_node

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

cd "$root"
npm pack --loglevel=error --pack-destination "$scratch"

cd "$scratch"
# No dependency needs its install script, and onnxruntime-node's would download CUDA libraries.
npm install --global --prefix "$scratch/prefix" --ignore-scripts --no-audit --no-fund "$scratch"/shirabe-*.tgz
SHIRABE_HOME=$scratch/home "$scratch/prefix/bin/shirabe" demo
