# Provides the compilers and libraries: from apt, from conda-forge, or as the system has them.
# shellcheck shell=bash

BUILD_PACKAGES=(g++ cmake ninja-build ccache xz-utils curl ca-certificates python3 python3-venv libopenmpi-dev openmpi-bin
  ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd libgtest-dev libgmock-dev libcli11-dev libyaml-cpp-dev
  libeigen3-dev voro++-dev liblapack-dev libjpeg-dev libpng-dev zlib1g-dev)
# shellcheck disable=SC2034
DEB_PACKAGES=(dpkg-dev file)
APT_COMMAND="sudo apt-get install ${BUILD_PACKAGES[*]}"
CONDA_TOOLS=$MDACCEL_CACHE/conda

# Whether this is the distribution $1, or one derived from it.
is_like() { grep -qsE "^ID(_LIKE)?=.*\b$1\b" "$OS_RELEASE"; }

# Clusters have sudo too, and report whoever tries it in vain. Asking for the list of rights is not reported.
can_be_root() {
  [ "$(id -u)" = 0 ] || { has sudo && { id -nG | grep -qwE 'sudo|admin' || sudo -n -l apt-get &>/dev/null; }; }
}

as_root() {
  can_be_root || fail "run this as root, then try again: $*"
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

is_installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }

install_packages() {
  local package missing=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  progress "Installing ${missing[*]}"
  # Finishes an installation that was interrupted.
  as_root env DEBIAN_FRONTEND=noninteractive dpkg --configure -a >&2
  # One unreachable third-party source must not stop the set-up.
  as_root apt-get update -qq >&2 || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends "${missing[@]}" >&2
}

install_from_apt() {
  install_packages "${BUILD_PACKAGES[@]}"
  # Ubuntu 22.04 lacks this one, and provide_vkfft then downloads it.
  is_installed libvkfft-dev || ! apt-cache show libvkfft-dev &>/dev/null || install_packages libvkfft-dev
}

find_conda() {
  local program
  for program in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda "$HOME/.local/bin/micromamba"; do
    ! has "$program" || { echo "$program" && return; }
  done
  return 1
}
# shellcheck disable=SC2016
CONDA_COMMAND='"${SHELL}" <(curl -L micro.mamba.pm/install.sh)'

# Makes the environment $1 of the packages that follow, unless it is there.
create_conda_environment() {
  local prefix=$1 conda
  shift
  [ "$(cat "$prefix/made-of" 2>/dev/null)" != "$*" ] || return 0
  conda=$(find_conda) || fail "missing: micromamba, mamba or conda. This installs micromamba without root:
  $CONDA_COMMAND"
  progress "Installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  echo "$*" >"$prefix/made-of"
}

install_from_conda() {
  local packages
  mapfile -t packages < <(grep -v '^#' "$MDACCEL_ROOT/packaging/conda-tools.txt")
  create_conda_environment "$CONDA_TOOLS" "${packages[@]}"
  # Its compilers write its library folder into what they link, so the results run without activating it.
  export PATH=$CONDA_TOOLS/bin:$PATH CMAKE_PREFIX_PATH=$CONDA_TOOLS CC=$CONDA_TOOLS/bin/gcc CXX=$CONDA_TOOLS/bin/g++
  unset MPI_HOME I_MPI_ROOT
}

has_back_end_headers() {
  has nvcc || [ -n "${CUDA_HOME:-}${CUDA_PATH:-}${CUDA_ROOT:-}${CUDAToolkit_ROOT:-}" ] || [ -d /usr/local/cuda ] ||
    [ -f "${ROCM_PATH:-${HIP_PATH:-/opt/rocm}}/include/hip/hiprtc.h" ] ||
    "${CXX:-c++}" -E -x c++ - <<<'#include <CL/opencl.hpp>' &>/dev/null
}

# Prints what no build can do without, and the system lacks.
missing_tools() {
  local tool missing=()
  for tool in "${CXX:-c++}" cmake ninja mpicxx python3; do has "$tool" || missing+=("$tool"); done
  ! has cmake || printf '3.21\n%s\n' "$(cmake --version | grep -om1 '[0-9][0-9.]*')" | sort -VC || missing+=("cmake 3.21")
  has_back_end_headers || missing+=("the CUDA toolkit or OpenCL's C++ headers")
  [ ${#missing[@]} -eq 0 ] || printf '%s, ' "${missing[@]}" | sed 's/, $//'
}

check_system_tools() {
  local missing
  missing=$(missing_tools)
  [ -z "$missing" ] || fail "missing: $missing. Load your cluster's modules for them, or install them. On Debian and Ubuntu:
  $APT_COMMAND
Without root, the scripts take them from conda-forge if MDACCEL_TOOLS=conda, or once this has installed micromamba:
  $CONDA_COMMAND"
}

best_tools() {
  if is_like debian && can_be_root; then
    echo apt
  # A LAMMPS that is built already needs the compiler and the MPI that it was built with.
  elif [ -z "$(missing_tools)" ] || [ -n "${LAMMPS_BINARY_DIR:-}" ] || [ -x "${LAMMPS_SOURCE_DIR:-/none}/build/lmp" ] ||
    ! find_conda >/dev/null; then
    echo system
  else
    echo conda
  fi
}

# Sets MDACCEL_TOOLS. A build folder cannot change its compiler, so it remembers whether that is conda's.
provide_tools() {
  local earlier=
  if [ -f "$MDACCEL_BUILD/CMakeCache.txt" ]; then
    earlier=system
    [[ $(grep ^CMAKE_CXX_COMPILER: "$MDACCEL_BUILD/CMakeCache.txt") != *"=$CONDA_TOOLS/"* ]] || earlier=conda
  fi
  if [ -z "${MDACCEL_TOOLS:-}" ]; then
    MDACCEL_TOOLS=$(best_tools)
    [ "$earlier" != conda ] || MDACCEL_TOOLS=conda
    [ "$earlier,$MDACCEL_TOOLS" != system,conda ] || MDACCEL_TOOLS=system
  fi
  case $earlier,$MDACCEL_TOOLS in
    system,conda | conda,apt | conda,system)
      fail "$MDACCEL_BUILD was built with other tools than $MDACCEL_TOOLS's. Delete it, or set MDACCEL_BUILD"
      ;;
    *,apt) install_from_apt ;;
    *,conda) install_from_conda ;;
    *,system) check_system_tools ;;
    *) fail "MDACCEL_TOOLS takes apt, conda or system, not '$MDACCEL_TOOLS'" ;;
  esac
}

# Sets TEST_PYTHON, which has the libraries that the tests of the drivers need.
provide_test_python() {
  local environment=$MDACCEL_CACHE/test-python-$MDACCEL_TOOLS
  TEST_PYTHON=$environment/bin/python3
  ! "$TEST_PYTHON" -c 'import ase, mpi4py, nanobind, scikit_build_core' 2>/dev/null || return 0
  progress "Installing ASE, NumPy, mpi4py and the tools for the wheel into $environment"
  { python3 -m venv --clear "$environment" &&
    "$TEST_PYTHON" -m pip install --quiet 'ase>=3.25,<3.31' 'mpi4py>=4.1,<5' \
      'nanobind>=3,<4' 'scikit-build-core>=1,<2'; } >&2 && return
  progress "ASE is missing, so the tests of the Python drivers need it from elsewhere: python3 -m pip install ase"
  TEST_PYTHON=$(command -v python3)
}

# Whether TEST_PYTHON has what it takes to build the Python package.
can_build_python_package() {
  "$TEST_PYTHON" -c 'import nanobind, os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null
}
