# Tools that only CI needs, kept in the cache.
# shellcheck shell=bash

PYTHON_TOOLS=$MDACCEL_CACHE/python-tools

provide_python_tools() {
  [ -x "$PYTHON_TOOLS/bin/pip" ] || python3 -m venv "$PYTHON_TOOLS"
  "$PYTHON_TOOLS/bin/pip" install --quiet --disable-pip-version-check ruff==0.8.4 mypy==1.13.0
  PATH=$PATH:$PYTHON_TOOLS/bin
}

# Without a toolkit, NVIDIA's wheels give the headers and the compiler, so every kernel still meets NVRTC.
provide_nvrtc() {
  [ ! -f "${CUDA_HOME:-/usr/local/cuda}/include/nvrtc.h" ] || return 0
  local wheels=$MDACCEL_CACHE/nvrtc
  if [ ! -e "$wheels/nvidia/cu13/lib64" ]; then
    "$PYTHON_TOOLS/bin/pip" install --quiet --disable-pip-version-check --upgrade --target "$wheels" \
      'nvidia-cuda-nvrtc==13.0.*' 'nvidia-cuda-runtime==13.0.*'
    ln -s lib "$wheels/nvidia/cu13/lib64"
  fi
  export CUDA_HOME=$wheels/nvidia/cu13
}

# Without ROCm, conda-forge gives hipRTC, which compiles for AMD's cards without one. That package has no headers, so
# those come from Debian's. It is only unpacked, since its own hipRTC is too old for gfx942 and gfx1100.
provide_hiprtc() {
  [ ! -f "${ROCM_PATH:-/opt/rocm}/include/hip/hiprtc.h" ] || return 0
  local rocm=$MDACCEL_CACHE/hip scratch
  create_conda_environment "$rocm" hip-runtime-amd=6.3
  if [ ! -d "$rocm/include/hip" ]; then
    scratch=$(mktemp -d)
    apt-cache show libamdhip64-dev &>/dev/null || as_root apt-get update -qq
    (cd "$scratch" && apt-get download -qq libamdhip64-dev && dpkg -x ./*.deb .)
    mv "$scratch/usr/include/hip" "$rocm/include"
    rm -rf "$scratch"
  fi
  export ROCM_PATH=$rocm
}
