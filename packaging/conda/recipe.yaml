# scripts/package builds this with rattler-build, and sets the variables that it reads.
package:
  name: mdaccel
  version: ${{ env.get("MDACCEL_VERSION") }}

source:
  - path: ../..
    target_directory: mdaccel
  - path: ${{ env.get("LAMMPS_SOURCE_DIR") }}
    target_directory: lammps
    use_gitignore: false
    filter:
      exclude: [/bench, /build, /examples, /unittest]
  - path: ${{ env.get("VKFFT_FOLDER") }}
    target_directory: vkfft

build:
  script:
    file: build.sh
    env:
      CCACHE_DIR: ${{ env.get("MDACCEL_CACHE") }}/conda-ccache
      MDACCEL_JOBS: ${{ env.get("MDACCEL_JOBS") }}
      LAMMPS_OPTIONS: ${{ env.get("LAMMPS_OPTIONS", default="") }}

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - ccache
    - cmake
    - gzip
    - ninja
  host:
    - cli11
    - clhpp
    - cuda-cudart-dev
    - cuda-nvrtc-dev
    - eigen 3.4.*
    - libblas
    - libjpeg-turbo
    - liblapack
    - libpng
    - ocl-icd
    - openmpi
    - python
    - voro
    - zlib
  run:
    - gzip
    - numpy
    - python
    # The plugin opens these at run time, and takes any version that suits the driver.
    - cuda-nvrtc >=12
    - libcufft
    # The system's OpenCL drivers, and a device for a machine without a GPU.
    - ocl-icd-system
    - pocl-cpu
  run_constraints:
    # It has an lmp and a Python module of the same names.
    - lammps <0a0
  ignore_run_exports:
    from_package:
      - cuda-cudart-dev
      - cuda-nvrtc-dev
    by_name:
      - cuda-version

tests:
  - script:
      - export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      - mdaccel-devices --check
      - lmp -sf gpu -log none -in "$PREFIX/share/doc/mdaccel/examples/melt.lmp" | grep 'on device. pair lj/cut'
      - python -c "import lammps; assert lammps.lammps().has_style('pair', 'lj/cut/gpu')"

about:
  summary: LAMMPS with mdaccel, a GPU accelerator for molecular dynamics
  license: GPL-2.0-only
  license_file: mdaccel/LICENSE
