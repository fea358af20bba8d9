# Builds the host LAMMPS in the cache. The build ends in a stamp, so an interrupted one is resumed.
# shellcheck shell=bash

# Sets `added_packages` to those of MDACCEL_LAMMPS_PACKAGES, which the source tree $1 must have.
read_added_packages() {
  local package names=${MDACCEL_LAMMPS_PACKAGES:-}
  read -ra added_packages <<<"$(tr 'a-z,;\n' 'A-Z   ' <<<"$names")"
  for package in ${added_packages[@]+"${added_packages[@]}"}; do
    [[ ! $package =~ ^(GPU|KOKKOS|INTEL)$ ]] || fail "MDACCEL_LAMMPS_PACKAGES: $package is an accelerator itself, and cannot be added"
    [[ $package =~ ^[A-Z0-9-]+$ && ! $package =~ ^(MAKE|STUBS)$ && -d $1/src/$package ]] ||
      fail "MDACCEL_LAMMPS_PACKAGES: LAMMPS has no package '$package'"
  done
}

build_host() {
  local source=$1 binary=$2 package stamp options=() undo=()
  read_added_packages "$source"
  for package in ${added_packages[@]+"${added_packages[@]}"}; do
    grep -qis "^PKG_$package:[A-Z]*=on" "$binary/CMakeCache.txt" || undo+=("-DPKG_$package=off")
    options+=("-DPKG_$package=on")
  done
  stamp="$source $(sha256_of "$MDACCEL_ROOT/cmake/default_lammps.cmake")"
  [ "$(cat "$binary/built-with" 2>/dev/null)" != "$stamp" ] || [ ${#undo[@]} -gt 0 ] || return 0
  progress "Building LAMMPS in $binary (once; about 25 CPU-minutes)"
  mkdir -p "$binary"
  rm -f "$binary/built-with"
  # The build outlives this checkout.
  cp "$MDACCEL_ROOT/cmake/default_lammps.cmake" "$binary"
  local configure=(cmake -S "$source/cmake" -B "$binary" -G Ninja --log-level=NOTICE -Wno-dev
    -DCMAKE_PROJECT_lammps_INCLUDE="$binary/default_lammps.cmake")
  if ! { "${configure[@]}" ${options[@]+"${options[@]}"} && cmake --build "$binary" --parallel "$MDACCEL_JOBS"; } >&2; then
    # A package that does not build must not spoil later runs without it.
    [ ${#undo[@]} -eq 0 ] || "${configure[@]}" "${undo[@]}" >/dev/null
    fail "LAMMPS did not build${undo[0]:+ with MDACCEL_LAMMPS_PACKAGES=$MDACCEL_LAMMPS_PACKAGES}; see above"
  fi
  echo "$stamp" >"$binary/built-with"
}

# Runs a command while no other script works on this LAMMPS.
with_host_locked() {
  mkdir -p "$MDACCEL_CACHE"
  local lock
  exec {lock}>"$MDACCEL_CACHE/$HOST_NAME.lock"
  flock -n "$lock" || { progress "Waiting for another build of LAMMPS" && flock "$lock"; }
  "$@"
  exec {lock}>&-
}

# Sets LAMMPS_SOURCE_DIR, and HOST_CACHE to the folder for its builds.
provide_host_source() {
  if [ -n "${LAMMPS_SOURCE_DIR:-}" ]; then
    [ "$(basename "$LAMMPS_SOURCE_DIR")" != src ] || LAMMPS_SOURCE_DIR=$(dirname "$LAMMPS_SOURCE_DIR")
    [ -f "$LAMMPS_SOURCE_DIR/src/lammps.h" ] || fail "LAMMPS_SOURCE_DIR=$LAMMPS_SOURCE_DIR has no src/lammps.h"
    LAMMPS_SOURCE_DIR=$(cd "$LAMMPS_SOURCE_DIR" && pwd)
    HOST_CACHE=$MDACCEL_CACHE/lammps-$(sha256sum <<<"$LAMMPS_SOURCE_DIR" | cut -c1-12)
  else
    HOST_CACHE=$MDACCEL_CACHE/$HOST_NAME
    LAMMPS_SOURCE_DIR=$HOST_CACHE/source
    [ -d "$LAMMPS_SOURCE_DIR" ] || unpack_host "$LAMMPS_SOURCE_DIR"
  fi
}

# Sets LAMMPS_SOURCE_DIR and LAMMPS_BINARY_DIR. A user's own tree is never written to: if it has no build/ with an lmp,
# it is built in the cache.
provide_host() {
  with_host_locked provide_host_source
  [ ! -x "$LAMMPS_SOURCE_DIR/build/lmp" ] || : "${LAMMPS_BINARY_DIR:=$LAMMPS_SOURCE_DIR/build}"
  if [ -n "${LAMMPS_BINARY_DIR:-}" ]; then
    [ -z "${MDACCEL_LAMMPS_PACKAGES:-}" ] || fail "MDACCEL_LAMMPS_PACKAGES cannot change your LAMMPS in $LAMMPS_BINARY_DIR"
    return
  fi
  LAMMPS_BINARY_DIR=$HOST_CACHE/build
  [ "$MDACCEL_TOOLS" != conda ] || LAMMPS_BINARY_DIR+=-conda
  with_host_locked build_host "$LAMMPS_SOURCE_DIR" "$LAMMPS_BINARY_DIR"
}
