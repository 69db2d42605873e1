# shellcheck shell=sh

# with_lock FOLDER COMMAND... runs the command in the folder, one at a time, leaving stdin and stdout to
# the caller's program. The kernel frees the lock when the last process that inherited it ends, so a killed
# launcher leaves neither a stale lock nor an unguarded npm.
with_lock() (
  cd "$1" || exit
  shift
  exec 9<. </dev/null >&2
  if command -v flock >/dev/null; then
    flock 9
  else
    perl -e 'flock(STDIN, 2) or die "shirabe: cannot lock: $!\n"' <&9 # macOS has no flock(1).
  fi
  "$@"
)
