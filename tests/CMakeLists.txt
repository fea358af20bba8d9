find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(MDACCEL_TEST_KERNELS ${PROJECT_BINARY_DIR}/kernel-cache CACHE PATH "The kernel cache of the tests")

# Stale copies of per-atom arrays hold NaN in every test.
set(environment MDACCEL_POISON=1 MDACCEL_KERNEL_CACHE=${MDACCEL_TEST_KERNELS} OMPI_ALLOW_RUN_AS_ROOT=1
                OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
# Else mpirun may hide the GPU's OpenCL driver from its ranks; see docs/ranks.md.
list(APPEND environment HWLOC_COMPONENTS=-opencl)
# The tests have more ranks than CI has cores.
list(APPEND environment OMPI_MCA_mpi_yield_when_idle=1)
# PoCL would compile every kernel twice: for the cache, and for its block size.
list(APPEND environment POCL_WORK_GROUP_SPECIALIZATION=0)
# Compiling takes longer than running, and a quarter less without vectors.
list(APPEND environment POCL_WORK_GROUP_METHOD=loops)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND environment POCL_KERNELLIB_NAME=sse2)
endif()
if(MDACCEL_SANITIZE)
  # Open MPI and PoCL leak by design; the ManyRuns test watches mdaccel's own heap.
  list(APPEND environment ASAN_OPTIONS=detect_leaks=0:protect_shadow_gap=0)
endif()

# The tests leave the programs that they generate here, and compile-tests then compiles them for GPUs.
set(programs ${PROJECT_BINARY_DIR}/generated-programs)
list(APPEND environment MDACCEL_KEEP_PROGRAMS=${programs})
add_test(NAME forget-programs COMMAND ${CMAKE_COMMAND} -E rm -rf ${programs})
set_tests_properties(forget-programs PROPERTIES FIXTURES_SETUP no-old-programs)

function(add_check name)
  add_test(NAME ${name} COMMAND ${ARGN})
  # Open MPI fails now and then if two programs make or remove the same folder for their sessions at once.
  set(sessions OMPI_MCA_orte_tmpdir_base=${PROJECT_BINARY_DIR}/mpi-sessions/${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment};${sessions}" TIMEOUT 1500)
  if(NOT name MATCHES "^compile-tests")
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED no-old-programs)
  endif()
endfunction()

# The devices are found when a program starts, so CTest runs it whole, split into shards.
function(add_test_program name shards)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE mdaccel geryon GTest::gmock_main)
  target_compile_options(${name} PRIVATE -O1)
  math(EXPR last "${shards} - 1")
  foreach(shard RANGE ${last})
    add_check(${name}.${shard} ${CMAKE_COMMAND} -E env GTEST_TOTAL_SHARDS=${shards} GTEST_SHARD_INDEX=${shard}
              $<TARGET_FILE:${name}> --gtest_brief=1)
  endforeach()
endfunction()

file(GLOB_RECURSE library_tests CONFIGURE_DEPENDS geryon/*.cpp lib/*.cpp)
if(NOT "cuda" IN_LIST back_ends)
  list(FILTER library_tests EXCLUDE REGEX nvrtc_test)
endif()
find_program(CLANG clang)
if(NOT CLANG)
  list(FILTER library_tests EXCLUDE REGEX amd_test)
endif()
add_test_program(library-tests 4 ${library_tests} ${PROJECT_SOURCE_DIR}/bench/workloads.cpp)
target_compile_definitions(library-tests PRIVATE MDACCEL_CLANG="${CLANG}")
if(TARGET geryon-opencl)
  find_package(OpenCL REQUIRED)
  add_test_program(flaky-compiler-tests 1 flaky_compiler_test.cpp)
  target_compile_definitions(flaky-compiler-tests PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_include_directories(flaky-compiler-tests SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_link_libraries(flaky-compiler-tests PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(flaky-compiler-tests PROPERTIES ENABLE_EXPORTS on)
endif()

if("hip" IN_LIST back_ends AND HIP_PLATFORM STREQUAL "amd")
  find_library(HIPRTC hiprtc HINTS ${HIP_HEADERS}/.. PATH_SUFFIXES lib lib64)
  set(has_hiprtc ${HIPRTC})
endif()
if(CLANG OR has_hiprtc OR "cuda" IN_LIST back_ends)
  add_test_program(compile-tests 5 compile/generated_programs_test.cpp compile/hiprtc_test.cpp)
  target_compile_definitions(compile-tests PRIVATE $<$<BOOL:${CLANG}>:MDACCEL_CLANG="${CLANG}">
                                                   $<$<BOOL:${has_hiprtc}>:MDACCEL_WITH_HIPRTC>)
  # A bundle has no use for it.
  set_target_properties(compile-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  function(run_compile_tests_last)
    get_directory_property(others TESTS)
    set(last ${others})
    list(FILTER last INCLUDE REGEX "^compile-tests")
    list(REMOVE_ITEM others ${last})
    set_tests_properties(${last} PROPERTIES DEPENDS "${others}" TIMEOUT 14400)
  endfunction()
  cmake_language(DEFER CALL run_compile_tests_last)
endif()

add_check(tools ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/tools_test.py ${PROJECT_BINARY_DIR})
add_check(set-up ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/set_up_test.py)
# Here it meets the warnings and the linters. The test builds it again, on an installation.
add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
set_target_properties(argon verlet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(NOT MDACCEL_SANITIZE)
  add_check(installation ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/installation_test.py ${PROJECT_BINARY_DIR})
endif()

include(library/tests.cmake)

find_program(OCLGRIND oclgrind)
if(OCLGRIND AND TARGET geryon-opencl AND NOT MDACCEL_SANITIZE)
  foreach(precision single mixed double)
    add_check(oclgrind.${precision} ${CMAKE_CURRENT_SOURCE_DIR}/under-oclgrind ${PROJECT_BINARY_DIR} ${precision})
  endforeach()
  set_tests_properties(oclgrind.mixed oclgrind.double PROPERTIES LABELS repeat)
endif()

if(NOT host_binary)
  return()
endif()

include(stand_ins.cmake)
add_check(first-run ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/first_run_test.py ${PROJECT_BINARY_DIR})
add_check(bench-scripts ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/bench_scripts_test.py ${PROJECT_BINARY_DIR})

if(NOT MDACCEL_SANITIZE AND EXISTS ${PROJECT_BINARY_DIR}/python/lammps)
  add_check(python-module ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/drivers/python_module_test.py ${PROJECT_BINARY_DIR})
  add_check(ase ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/drivers/ase_test.py ${PROJECT_BINARY_DIR})
  # A .deb can depend only on the system's libraries.
  if(DPKG_SHLIBDEPS AND packs_lammps AND CMAKE_CXX_COMPILER MATCHES "^/usr/")
    add_check(deb ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/deb_test.py ${PROJECT_BINARY_DIR})
  endif()
endif()

if(host_BUILD_MPI)
  add_check(replicas ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/drivers/replicas_test.py ${PROJECT_BINARY_DIR})
  add_check(ranks ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/ranks_test.py ${PROJECT_BINARY_DIR})
  add_check(dumps ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/dumps_test.py ${PROJECT_BINARY_DIR})
  if(TEST oclgrind.mixed)
    add_check(oclgrind.two-ranks ${CMAKE_CURRENT_SOURCE_DIR}/under-oclgrind ${PROJECT_BINARY_DIR} mixed 2)
    set_tests_properties(oclgrind.two-ranks PROPERTIES LABELS repeat)
  endif()
endif()

if(EXISTS ${host_binary}/liblammps.so)
  find_package(yaml-cpp REQUIRED)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/conformance ${CMAKE_CURRENT_BINARY_DIR}/conformance SYMBOLIC)
  file(GLOB_RECURSE plugin_tests CONFIGURE_DEPENDS lammps/*.cpp)
  add_test_program(plugin-tests 4 ${plugin_tests} support/lammps_instance.cpp)
  target_link_libraries(plugin-tests PRIVATE lammps-headers yaml-cpp ${PROJECT_BINARY_DIR}/lammps-host/liblammps.so)
  add_dependencies(plugin-tests lammps-plugin)
  if(host_BUILD_MPI)
    add_check(random-systems.two-ranks mpirun --oversubscribe -np 2 $<TARGET_FILE:plugin-tests> --gtest_brief=1
              --gtest_filter=Mixed/RandomSystems.*)
    # This seed's pooled ranks halt on the turn that ended an earlier run's last rebuild.
    add_check(random-systems.reused-turn ${CMAKE_COMMAND} -E env MDACCEL_TEST_SEEDS=113:113 mpirun --oversubscribe -np 2
              $<TARGET_FILE:plugin-tests> --gtest_brief=1 --gtest_filter=Mixed/RandomSystems.*)
  endif()
endif()

# `cases` is a list of files or folders. More arguments go to compare.py.
function(add_conformance name precision cases)
  list(TRANSFORM cases PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/conformance/cases/)
  add_check(conformance.${name}.${precision} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/conformance/compare.py ${cases}
            --precision ${precision} --lmp ${PROJECT_BINARY_DIR}/bin/mdaccel-lmp --source ${host_source} ${ARGN})
endfunction()

foreach(family basic carbon empty fixes granular host learned materials metals molecular particles polarizable reactive rigid sampling)
  add_conformance(${family} double ${family})
  add_conformance(${family} mixed ${family})
endforeach()
# These repeat other tests in a second precision, and CI has no time for them.
set_tests_properties(conformance.learned.mixed conformance.polarizable.mixed PROPERTIES LABELS repeat)
set_tests_properties(conformance.empty.mixed conformance.host.mixed conformance.materials.mixed conformance.metals.mixed
                     conformance.molecular.mixed conformance.granular.mixed conformance.rigid.mixed PROPERTIES LABELS repeat)

# Other vendors' profiles, with every kind of kernel.
set(sample basic/alloy.lmp basic/triclinic.lmp materials/stillinger-weber.lmp molecular/spce.lmp)
add_conformance(amd mixed "${sample}" --accelerate "-sf gpu -pk gpu 0 api opencl device_type amdgpu")
set(without_fp64 --accelerate "-sf gpu -pk gpu 0 device_type nofp64")
add_conformance(nofp64 single "${sample}" ${without_fp64})
add_conformance(nofp64-basic single basic ${without_fp64})
set_tests_properties(conformance.nofp64-basic.single PROPERTIES LABELS repeat)

if(host_BUILD_MPI)
  # Ranks on one device pool their atoms unless they are told not to, which is how they behave on several devices.
  set(apart --accelerate "-sf gpu -pk gpu 0 pool off")
  add_conformance(ranks double ranks ${apart})
  add_conformance(two-ranks mixed "basic/copper.lmp;materials/npt-triclinic.lmp;molecular/ewald.lmp;particles/dpd-sheared.lmp"
                  --ranks 2 ${apart})
  add_conformance(two-ranks double "fixes/indenters.lmp;fixes/host-bond-style.lmp;molecular/no-pair-style.lmp;molecular/coarse-grained.lmp"
                  --ranks 2 ${apart})
  add_conformance(amoeba-valence-ranks double molecular/amoeba-valence.lmp --ranks 2 ${apart})
  add_conformance(deep-subdomains double fixes/deep-subdomains.lmp --ranks 2 ${apart})
  add_conformance(rigid-two-ranks double rigid --ranks 2 ${apart})
  add_conformance(rigid-two-ranks mixed rigid --ranks 2 ${apart})
  set_tests_properties(conformance.rigid-two-ranks.mixed PROPERTIES LABELS repeat)
  add_conformance(four-ranks single basic/triclinic.lmp --ranks 4 --accelerate "-sf gpu -pk gpu 0 device_type nofp64 pool off")
  add_conformance(pooled double "ranks;materials;sampling" --ranks 2)
  add_conformance(pooled-rest double "basic;carbon;empty;fixes;host;metals;molecular;particles;reactive;rigid" --ranks 2)
  set_tests_properties(conformance.pooled-rest.double PROPERTIES LABELS repeat)
  # Under NCCL the hosts run ahead of the devices, which then tell each other of halts.
  add_conformance(ranks-ahead double "ranks;sampling" --ranks 2 ${apart})
  set_property(TEST conformance.ranks-ahead.double APPEND PROPERTY ENVIRONMENT MDACCEL_RUN_AHEAD=1)
  add_conformance(granular-ranks double granular --ranks 2 ${apart})
  add_conformance(granular-ranks mixed granular --ranks 2 ${apart})
  add_conformance(granular-ahead double "granular/every-model.lmp;granular/chute.lmp" --ranks 2 ${apart})
  set_property(TEST conformance.granular-ahead.double APPEND PROPERTY ENVIRONMENT MDACCEL_RUN_AHEAD=1)
  add_conformance(granular-pooled double "granular/chute.lmp;granular/settling.lmp;granular/every-model.lmp" --ranks 2)
  set_tests_properties(conformance.granular-ranks.mixed PROPERTIES LABELS repeat)
  add_conformance(many-body-ranks double "carbon;metals/adp.lmp;metals/meam-slab.lmp;metals/scaled-switching.lmp"
                  --ranks 2 ${apart})
  add_conformance(many-body-ranks mixed "carbon;metals" --ranks 2 ${apart})
  set_tests_properties(conformance.many-body-ranks.mixed PROPERTIES LABELS repeat)
  add_conformance(reactive-ranks double "reactive/acks2.lmp;reactive/bonds.lmp;reactive/crystal.lmp;reactive/species.lmp"
                  --ranks 2 ${apart})
  add_conformance(reactive-ranks mixed reactive --ranks 2 ${apart})
  set_tests_properties(conformance.reactive-ranks.mixed PROPERTIES LABELS repeat)
  # The ranks meet on each iteration of the solver, which takes ten times as long beside another test.
  set_tests_properties(conformance.reactive-ranks.double conformance.reactive-ranks.mixed PROPERTIES RUN_SERIAL on)
  add_conformance(polarizable-ranks double polarizable/amoeba-npt.lmp --ranks 2 ${apart})
  add_conformance(polarizable-ranks mixed polarizable --ranks 2 ${apart})
  add_conformance(polarizable-pooled double polarizable --ranks 2)
  set_tests_properties(conformance.polarizable-ranks.mixed conformance.polarizable-pooled.double PROPERTIES LABELS repeat)
  set_tests_properties(conformance.polarizable-ranks.double conformance.polarizable-ranks.mixed PROPERTIES RUN_SERIAL on)
  add_conformance(learned-ranks double learned --ranks 2 ${apart})
  add_conformance(learned-ranks mixed learned --ranks 2 ${apart})
  set_tests_properties(conformance.learned-ranks.mixed PROPERTIES LABELS repeat)
  add_conformance(mesh-apart double "molecular/pppm-analytic.lmp;molecular/tip4p-npt.lmp;molecular/slab.lmp" --ranks 3
                  --accelerate "-sf gpu -pk gpu 0 fft apart")
  add_conformance(host-fft double "molecular/pppm-analytic.lmp;molecular/tip4p-npt.lmp" --ranks 2 --accelerate
                  "-sf gpu -pk gpu 0 fft host")
endif()
