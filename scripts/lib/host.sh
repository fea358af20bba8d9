# Fetches and builds the host LAMMPS into the cache. Every stage ends in a rename or a stamp, so an
# interrupted one is repeated or resumed, never mistaken for finished.
# shellcheck shell=bash

choose_host() {
  case $1 in
    2025)
      HOST_TITLE="4 Feb 2025" HOST_NAME=lammps-20250204 HOST_DEBIAN_SUITE=trixie HOST_TOP_FOLDERS=1
      HOST_TARBALL=lammps_20250204+dfsg.1.orig.tar.xz
      HOST_SHA256=3671165bd52fad36734e0a9136c5bc5ecb225e03988f8c89aa13366a8b53b1c7
      ;;
    2026)
      HOST_TITLE="4 Jul 2026" HOST_NAME=lammps-20260704 HOST_DEBIAN_SUITE=forky HOST_TOP_FOLDERS=0
      HOST_TARBALL=lammps_20260704+dfsg.orig.tar.gz
      HOST_SHA256=cddbc45a047416bd48a4a0b87f24a5b61b3446982b74d18cafe619c22b17eb62
      ;;
    *) fail "--lammps takes 2025 or 2026, not '$1'" ;;
  esac
}
choose_host 2025

# These hold every style that mdaccel or LAMMPS's GPU package accelerates, and the fixes that mdaccel is tested beside.
HOST_PACKAGES=(PLUGIN KSPACE MOLECULE MANYBODY RIGID ASPHERE CLASS2 COLLOID CORESHELL DIPOLE DPD-BASIC DPD-MESO
  EXTRA-PAIR EXTRA-MOLECULE EXTRA-FIX CG-SPICA FEP SPH AMOEBA GRANULAR MC BROWNIAN COLVARS REACTION
  EXTRA-COMPUTE EXTRA-DUMP)

has_host_checksum() { [ -f "$1" ] && [ "$(sha256sum <"$1" | cut -d' ' -f1)" = "$HOST_SHA256" ]; }

# Uses the system's own Debian mirror through a private source list, so apt's settings stay untouched.
download_host() {
  local tarball=$1 scratch=$1.download mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 2>/dev/null |
    awk '$2 ~ /^(bookworm|trixie|stable|oldstable)$/ && $3 == "main" { print $1; exit }') || true
  [ -n "$mirror" ] || fail "apt knows no Debian mirror to fetch LAMMPS from. Either set LAMMPS_SOURCE_DIR to your own
LAMMPS, or save $HOST_TARBALL from Debian's source package lammps as $tarball"
  progress "Fetching LAMMPS $HOST_TITLE"
  rm -rf "$scratch"
  mkdir -p "$scratch"/{lists/partial,cache,parts}
  # The checksum below vouches for the download, so the suite's signing key is not needed.
  echo "deb-src [trusted=yes] $mirror $HOST_DEBIAN_SUITE main" >"$scratch/sources.list"
  local options=(-q -oDir::Etc::SourceList="$scratch/sources.list" -oDir::Etc::SourceParts="$scratch/parts"
    -oDir::State::Lists="$scratch/lists" -oDir::Cache="$scratch/cache" -oAPT::Sandbox::User="$(id -un)")
  (cd "$scratch" && apt-get "${options[@]}" update && apt-get "${options[@]}" source --download-only --tar-only lammps) >&2
  has_host_checksum "$scratch/$HOST_TARBALL" || fail "the mirror did not deliver $HOST_TARBALL with SHA-256 $HOST_SHA256"
  mv "$scratch/$HOST_TARBALL" "$tarball"
  rm -rf "$scratch"
}

unpack_host() {
  local source=$1 tarball=$MDACCEL_CACHE/$HOST_TARBALL
  has_host_checksum "$tarball" || download_host "$tarball"
  progress "Unpacking LAMMPS into $source"
  rm -rf "$source.partial"
  mkdir -p "$source.partial"
  local folder left_out=()
  for folder in lib/gpu src/GPU src/KOKKOS src/INTEL; do left_out+=(--exclude="$folder"); done
  tar -xf "$tarball" -C "$source.partial" --strip-components="$HOST_TOP_FOLDERS" --no-same-owner "${left_out[@]}"
  mv "$source.partial" "$source"
}

build_host() {
  local source=$1 binary=$2
  # These options keep the binary free of libraries that a GPU machine may lack.
  local options=(-DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' -DBUILD_SHARED_LIBS=on
    -DBUILD_MPI=on -DBUILD_OMP=off -DDOWNLOAD_POTENTIALS=off -DWITH_JPEG=off -DWITH_PNG=off -DFFT=KISS
    -DCMAKE_BUILD_RPATH_USE_ORIGIN=on)
  local package
  for package in "${HOST_PACKAGES[@]}"; do options+=("-DPKG_$package=on"); done
  [ "$(cat "$binary/built-with" 2>/dev/null)" != "$source ${options[*]}" ] || return 0
  progress "Building LAMMPS in $binary (once; about 20 CPU-minutes)"
  cmake -S "$source/cmake" -B "$binary" -G Ninja --log-level=WARNING -Wno-dev "${options[@]}" >&2
  cmake --build "$binary" --parallel "$MDACCEL_JOBS" >&2
  echo "$source ${options[*]}" >"$binary/built-with"
}

# Sets LAMMPS_SOURCE_DIR and LAMMPS_BINARY_DIR. A user's own tree is never written to: if it has no build/ with an lmp,
# it is built in the cache.
provide_host() {
  mkdir -p "$MDACCEL_CACHE"
  local lock default_binary
  exec {lock}>"$MDACCEL_CACHE/$HOST_NAME.lock"
  flock -n "$lock" || { progress "Waiting for another build of LAMMPS" && flock "$lock"; }
  if [ -n "${LAMMPS_SOURCE_DIR:-}" ]; then
    [ "$(basename "$LAMMPS_SOURCE_DIR")" != src ] || LAMMPS_SOURCE_DIR=$(dirname "$LAMMPS_SOURCE_DIR")
    [ -f "$LAMMPS_SOURCE_DIR/src/lammps.h" ] || fail "LAMMPS_SOURCE_DIR=$LAMMPS_SOURCE_DIR has no src/lammps.h"
    LAMMPS_SOURCE_DIR=$(cd "$LAMMPS_SOURCE_DIR" && pwd)
    [ ! -x "$LAMMPS_SOURCE_DIR/build/lmp" ] || : "${LAMMPS_BINARY_DIR:=$LAMMPS_SOURCE_DIR/build}"
    default_binary=$MDACCEL_CACHE/lammps-$(sha256sum <<<"$LAMMPS_SOURCE_DIR" | cut -c1-12)/build
  else
    LAMMPS_SOURCE_DIR=$MDACCEL_CACHE/$HOST_NAME/source
    default_binary=$MDACCEL_CACHE/$HOST_NAME/build
    [ -d "$LAMMPS_SOURCE_DIR" ] || unpack_host "$LAMMPS_SOURCE_DIR"
  fi
  if [ -z "${LAMMPS_BINARY_DIR:-}" ]; then
    LAMMPS_BINARY_DIR=$default_binary
    build_host "$LAMMPS_SOURCE_DIR" "$LAMMPS_BINARY_DIR"
  fi
  exec {lock}>&-
}
