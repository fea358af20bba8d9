#!/usr/bin/env bash
# Builds LAMMPS and mdaccel inside rattler-build.
set -eo pipefail
read -ra options <<<"$CMAKE_ARGS -G Ninja -Wno-dev -DCMAKE_CXX_COMPILER_LAUNCHER=ccache"
read -ra added_packages <<<"$LAMMPS_OPTIONS"

cmake -S lammps/cmake -B lammps-build "${options[@]}" "${added_packages[@]}" \
  -DCMAKE_PROJECT_lammps_INCLUDE="$PWD/mdaccel/cmake/default_lammps.cmake"
cmake --build lammps-build --parallel "$MDACCEL_JOBS"
"$STRIP" --strip-unneeded lammps-build/lmp lammps-build/liblammps.so

cmake -S mdaccel -B mdaccel-build "${options[@]}" -DMDACCEL_TESTS=off -DLAMMPS_SOURCE_DIR="$PWD/lammps" \
  -DLAMMPS_BINARY_DIR="$PWD/lammps-build" -DVKFFT_HEADERS="$PWD/vkfft" -DMDACCEL_PYTHON_DIR="$SP_DIR" \
  -DCUDA_HEADERS="$(echo "$PREFIX"/targets/*/include)"
cmake --build mdaccel-build --parallel "$MDACCEL_JOBS"
cmake --install mdaccel-build --strip
cmake --install mdaccel-build --component lammps
