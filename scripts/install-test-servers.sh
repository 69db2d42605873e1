#!/bin/sh
# Installs what the tests need beyond PostgreSQL and nats-server into the user's cache, where findProgram looks.
# A set that is already there at these versions is skipped.
set -eu

tools=${XDG_CACHE_HOME:-$HOME/.cache}/shirabe/tools
mkdir -p "$tools/bin"

python_packages='chromadb==1.5.9 qdrant-client==1.21.0'
conda_packages='kubernetes-server=1.34 kubernetes-client=1.34 kubernetes-helm=4 etcd=3 docker-compose=5'

# The stamp is written last, so an interrupted install is started afresh.
is_installed() {
  [ -f "$tools/$1/stamp" ] && [ "$(cat "$tools/$1/stamp")" = "$2" ]
}

# shellcheck disable=SC2086
install_vector_stores() {
  is_installed python "$python_packages" && return
  echo "Installing $python_packages"
  python3 -m venv --clear "$tools/python"
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check $python_packages
  # Not "chroma", which in an npm script is the npm package's server, and that needs a newer glibc than Debian 12's.
  ln -sf "$tools/python/bin/chroma" "$tools/bin/chroma-server"
  # Python finds its environment from the path that it was called by, which a link would change.
  printf '#!/bin/sh\nexec "$(dirname "$0")/../python/bin/python" "$@"\n' >"$tools/bin/python-with-qdrant"
  chmod +x "$tools/bin/python-with-qdrant"
  echo "$python_packages" >"$tools/python/stamp"
}

# shellcheck disable=SC2086
install_chart_tools() {
  is_installed conda "$conda_packages" && return
  if ! command -v micromamba >/dev/null; then
    echo "Skipping the chart's tools, as micromamba is not installed: $conda_packages" >&2
    return
  fi
  echo "Installing $conda_packages"
  rm -rf "$tools/conda"
  micromamba create --quiet --yes --prefix "$tools/conda" --override-channels --channel conda-forge $conda_packages
  for program in kube-apiserver kube-controller-manager kubectl helm etcd docker-compose; do
    ln -sf "$tools/conda/bin/$program" "$tools/bin/$program"
  done
  echo "$conda_packages" >"$tools/conda/stamp"
}

# conda-forge's prometheus has no promtool, and installing Debian's would start a server, so it is only unpacked.
install_promtool() {
  if [ -x "$tools/bin/promtool" ] || command -v promtool >/dev/null; then return; fi
  if ! command -v apt-get >/dev/null; then
    echo 'Skipping promtool, which comes with Prometheus.' >&2
    return
  fi
  echo 'Installing promtool'
  scratch=$(mktemp -d)
  (cd "$scratch" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" prometheus && dpkg-deb -x ./*.deb .)
  mv "$scratch/usr/bin/promtool" "$tools/bin/promtool"
  rm -r "$scratch"
}

install_vector_stores
install_chart_tools
install_promtool
