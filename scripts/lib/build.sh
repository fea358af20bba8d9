# The set-up and the build that scripts/build, test, demo, bundle and package share.
# shellcheck shell=bash

# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/lib/packages.sh
. "$MDACCEL_ROOT/scripts/lib/packages.sh"
# shellcheck source=scripts/lib/sources.sh
. "$MDACCEL_ROOT/scripts/lib/sources.sh"
# shellcheck source=scripts/lib/host.sh
. "$MDACCEL_ROOT/scripts/lib/host.sh"

# A script's arguments may start with --lammps YEAR. The rest are left in `arguments`.
read_arguments() {
  if [ "${1:-}" = --lammps ]; then
    choose_host "${2:-}"
    [ "$2" = 2025 ] || [ "$MDACCEL_BUILD" != "$MDACCEL_ROOT/build" ] || MDACCEL_BUILD+=-$2
    shift 2
  fi
  # shellcheck disable=SC2034
  arguments=("$@")
}

# Configures with the given CMake options and builds $1, a target.
build_mdaccel() {
  local target=$1 options=()
  shift
  provide_tools
  provide_host
  if [ "$MDACCEL_TOOLS" = conda ] || [ ! -f /usr/include/vkFFT.h ]; then
    provide_vkfft
    options+=(-DVKFFT_HEADERS="$VKFFT_FOLDER")
  fi
  if [[ " $* " = *" -DMDACCEL_TESTS=on "* ]]; then
    provide_test_python
    options+=(-DPython3_EXECUTABLE="$TEST_PYTHON")
    ! can_build_python_package || options+=(-DMDACCEL_PYTHON=on)
  fi
  progress "Building mdaccel in $MDACCEL_BUILD"
  [ -f "$MDACCEL_BUILD/CMakeCache.txt" ] || options+=(-G Ninja)
  ! has ccache || options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  cmake -S "$MDACCEL_ROOT" -B "$MDACCEL_BUILD" --log-level=WARNING "${options[@]}" \
    -DLAMMPS_SOURCE_DIR="$LAMMPS_SOURCE_DIR" -DLAMMPS_BINARY_DIR="$LAMMPS_BINARY_DIR" "$@" >&2
  cmake --build "$MDACCEL_BUILD" --parallel "$MDACCEL_JOBS" --target "$target" >&2
}
