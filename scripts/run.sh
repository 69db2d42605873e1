#!/bin/sh
# run.sh [--built] COMMAND... runs a tool at the root of the checkout, on a new enough Node and with the
# dependencies installed, so that every npm script works on a fresh clone. --built brings dist/ up to date too.
set -eu

root=$(CDPATH='' cd -P -- "$(dirname -- "$0")/.." && pwd)
. "$root/bin/lock.sh"
. "$root/bin/node.sh"
. "$root/scripts/checkout.sh"

use_node
if [ "$1" = --built ]; then
  shift
  ensure_built
else
  ensure_installed
fi

cd "$root"
PATH=$root/node_modules/.bin:$PATH
exec "$@"
