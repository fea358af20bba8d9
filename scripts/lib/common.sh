# Shared by the scripts in scripts/ and .ci/: paths, progress lines and errors.
# shellcheck shell=bash

MDACCEL_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
MDACCEL_CACHE=${MDACCEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mdaccel}
MDACCEL_BUILD=${MDACCEL_BUILD:-$MDACCEL_ROOT/build}
MDACCEL_JOBS=${MDACCEL_JOBS:-$(getconf _NPROCESSORS_ONLN)}

# shellcheck disable=SC2034
OS_RELEASE=/etc/os-release

has() { command -v "$1" >/dev/null; }

progress() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}
