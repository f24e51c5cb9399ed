#!/usr/bin/env bash
# Checks that oddhand installs on other systems from wheels alone, with no compiler. Needs uv and the package index.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

status=0
check() {
  local platform=$1 python pins
  shift
  for python in 3.11 3.14 3.15; do
    if pins=$(uv pip compile --quiet pyproject.toml --only-binary :all: \
      --python-platform "$platform" --python-version "$python" "$@"); then
      echo "$platform, Python $python: $(grep '^numba==' <<<"$pins" || echo 'without numba')"
    else
      echo "$platform, Python $python: FAILED"
      status=1
    fi
  done
}

for platform in x86_64-pc-windows-msvc {aarch64,x86_64}-apple-darwin {aarch64,x86_64}-unknown-linux-gnu; do
  check "$platform"
done
skipped=$(mktemp)
echo numba >"$skipped"
check x86_64-unknown-linux-musl --excludes "$skipped"
rm "$skipped"
exit $status
