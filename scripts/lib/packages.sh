# Installs missing system packages on Debian 12, and says what to install elsewhere.
# shellcheck shell=bash

BUILD_PACKAGES=(g++ cmake ninja-build ccache xz-utils python3 libopenmpi-dev openmpi-bin ocl-icd-opencl-dev
  opencl-clhpp-headers pocl-opencl-icd libvkfft-dev libgtest-dev libgmock-dev libcli11-dev libyaml-cpp-dev)

is_debian_12() {
  [ -r /etc/os-release ] && grep -qx 'ID=debian' /etc/os-release && grep -qx 'VERSION_ID="12"' /etc/os-release
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    fail "run this as root, then try again: $*"
  fi
}

install_packages() {
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  progress "Installing ${missing[*]}"
  # Finishes an installation that was interrupted.
  as_root env DEBIAN_FRONTEND=noninteractive dpkg --configure -a
  # One unreachable third-party source must not stop the set-up.
  as_root apt-get update -qq || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends "${missing[@]}"
}

install_build_packages() {
  if is_debian_12; then
    install_packages "${BUILD_PACKAGES[@]}"
    return
  fi
  local tool missing=()
  for tool in c++ cmake ninja mpicxx python3 xz; do
    command -v "$tool" >/dev/null || missing+=("$tool")
  done
  [ ${#missing[@]} -eq 0 ] || fail "missing: ${missing[*]}. Packages are installed automatically only on Debian 12.
Install a C++17 compiler, CMake 3.21, Ninja, MPI, Python 3, CLI11, GoogleTest, yaml-cpp, and either the CUDA toolkit or
the OpenCL ICD loader with Khronos's C++ headers and a driver such as PoCL. Debian and Ubuntu call them:
  ${BUILD_PACKAGES[*]}"
}
