# Fetches the sources of LAMMPS and VkFFT into the cache. Every stage ends in a rename, so an interrupted one is
# repeated, never mistaken for finished.
# shellcheck shell=bash

# shellcheck disable=SC2034
choose_host() {
  case $1 in
    2025)
      HOST_TITLE="4 Feb 2025" HOST_NAME=lammps-20250204 HOST_TAG=patch_4Feb2025
      HOST_SHA256=a4cb0a58451d47ac31ee3e1f148d92f445298d6e27f2d06f161b9b4168d79eb1
      HOST_DEBIAN_SUITE=trixie HOST_DEBIAN_ARCHIVE=lammps_20250204+dfsg.1.orig.tar.xz
      HOST_DEBIAN_SHA256=3671165bd52fad36734e0a9136c5bc5ecb225e03988f8c89aa13366a8b53b1c7
      ;;
    2026)
      HOST_TITLE="4 Jul 2026" HOST_NAME=lammps-20260704 HOST_TAG=patch_4Jul2026
      HOST_SHA256=be9deffba169d140c337fd29570d3f5469332ece7e77280cce998f6caaad5534
      HOST_DEBIAN_SUITE=forky HOST_DEBIAN_ARCHIVE=lammps_20260704+dfsg.orig.tar.gz
      HOST_DEBIAN_SHA256=cddbc45a047416bd48a4a0b87f24a5b61b3446982b74d18cafe619c22b17eb62
      ;;
    *) fail "--lammps takes 2025 or 2026, not '$1'" ;;
  esac
}
choose_host 2025

VKFFT_URL=https://raw.githubusercontent.com/DTolm/VkFFT/v1.2.26/vkFFT/vkFFT.h
VKFFT_SHA256=4612d4fae8e0c5d51a4273ae5b6631ad12043f85a3ca525fafd038851197a98c

sha256_of() { sha256sum <"$1" | cut -d' ' -f1; }

download() {
  has curl || fail "missing: curl. On Debian and Ubuntu: sudo apt-get install curl"
  curl --fail --location --silent --show-error --connect-timeout 20 --output "$2" --url "$1"
}

is_host_archive() {
  [ -f "$1" ] && [[ " $HOST_SHA256 $HOST_DEBIAN_SHA256 ${MDACCEL_LAMMPS_SHA256:-} " = *" $(sha256_of "$1") "* ]]
}

debian_mirror() {
  grep -qsx ID=debian "$OS_RELEASE" || return 0
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 2>/dev/null |
    awk '$2 ~ /^(bookworm|trixie|forky|stable|oldstable)$/ && $3 == "main" && !found++ { print $1 }' || true
}

# Uses the system's own Debian mirror through a private source list, so apt's settings stay untouched.
fetch_from_debian() {
  local archive=$MDACCEL_CACHE/$HOST_DEBIAN_ARCHIVE mirror scratch
  mirror=$(debian_mirror)
  [ -n "$mirror" ] || return 1
  progress "Fetching LAMMPS $HOST_TITLE from Debian"
  scratch=$archive.download
  rm -rf "$scratch"
  mkdir -p "$scratch"/{lists/partial,cache,parts}
  # The checksum below vouches for the download, so the suite's signing key is not needed.
  echo "deb-src [trusted=yes] $mirror $HOST_DEBIAN_SUITE main" >"$scratch/sources.list"
  local options=(-q -oDir::Etc::SourceList="$scratch/sources.list" -oDir::Etc::SourceParts="$scratch/parts"
    -oDir::State::Lists="$scratch/lists" -oDir::Cache="$scratch/cache" -oAPT::Sandbox::User="$(id -un)")
  (cd "$scratch" && apt-get "${options[@]}" update && apt-get "${options[@]}" source --download-only --tar-only lammps) >&2
  ! is_host_archive "$scratch/$HOST_DEBIAN_ARCHIVE" || mv "$scratch/$HOST_DEBIAN_ARCHIVE" "$archive"
  rm -rf "$scratch"
  [ -f "$archive" ]
}

fetch_release_archive() {
  local archive=$1 url=${MDACCEL_LAMMPS_URL:-https://github.com/lammps/lammps/archive/$HOST_TAG.tar.gz}
  progress "Fetching LAMMPS $HOST_TITLE from $url"
  download "$url" "$archive.partial" || fail "could not download $url. Save that file as $archive, or set
MDACCEL_LAMMPS_URL to a mirror of it, or LAMMPS_SOURCE_DIR to a LAMMPS of your own"
  is_host_archive "$archive.partial" || fail "$url has the SHA-256 $(sha256_of "$archive.partial"), but LAMMPS
$HOST_TITLE has $HOST_SHA256. If you trust that file, set MDACCEL_LAMMPS_SHA256 to its sum"
  mv "$archive.partial" "$archive"
}

unpack_host() {
  local source=$1 archive=$MDACCEL_CACHE/$HOST_DEBIAN_ARCHIVE release=$MDACCEL_CACHE/lammps-$HOST_TAG.tar.gz
  if is_host_archive "$release"; then
    archive=$release
  elif ! is_host_archive "$archive"; then
    rm -f "$archive"
    if [ -n "${MDACCEL_LAMMPS_URL:-}" ] || ! fetch_from_debian; then
      archive=$release
      fetch_release_archive "$archive"
    fi
  fi
  progress "Unpacking LAMMPS into $source"
  rm -rf "$source.partial"
  mkdir -p "$source.partial"
  local folder top left_out=()
  for folder in lib/gpu lib/kokkos src/GPU src/KOKKOS src/INTEL; do left_out+=(--exclude="$folder"); done
  tar -xf "$archive" -C "$source.partial" --no-same-owner "${left_out[@]}"
  # Not every archive has a folder at its top.
  top=$(find "$source.partial" -maxdepth 3 -path '*/src/lammps.h' -print -quit)
  [ -n "$top" ] || fail "$archive does not hold LAMMPS's source"
  mv "${top%/src/lammps.h}" "$source"
  rm -rf "$source.partial"
}

# Sets VKFFT_FOLDER, which holds vkFFT.h and nothing else, if the header can be had. conda-forge does not have it.
provide_vkfft() {
  VKFFT_FOLDER=$MDACCEL_CACHE/vkfft
  local header=$VKFFT_FOLDER/vkFFT.h
  mkdir -p "$VKFFT_FOLDER"
  [ ! -f "$header" ] || return 0
  if [ -f /usr/include/vkFFT.h ] && [ "$(sha256_of /usr/include/vkFFT.h)" = "$VKFFT_SHA256" ]; then
    cp /usr/include/vkFFT.h "$header.partial"
  elif ! has curl || ! download "$VKFFT_URL" "$header.partial" || [ "$(sha256_of "$header.partial")" != "$VKFFT_SHA256" ]; then
    rm -f "$header.partial"
    progress "missing: VkFFT, so PPPM runs on the host under OpenCL. To get it: curl -Lo $header $VKFFT_URL"
    return 0
  fi
  mv "$header.partial" "$header"
}
