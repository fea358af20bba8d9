# A new potential or kernel is picked up without editing a list.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ${PROJECT_SOURCE_DIR}/potentials/*.cpp)
file(GLOB_RECURSE device_code CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/* ${PROJECT_SOURCE_DIR}/potentials/*.cl)

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/kernel_files.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${device_code}" -DOUTPUT=${embedded} -P
          ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
  DEPENDS ${device_code} ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
  VERBATIM)

add_library(mdaccel SHARED ${sources} ${embedded})
add_library(mdaccel::mdaccel ALIAS mdaccel)
target_include_directories(mdaccel PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(mdaccel PUBLIC cxx_std_17)
target_link_libraries(mdaccel PRIVATE geryon)
if(TARGET geryon-hip)
  add_dependencies(mdaccel geryon-hip)
endif()
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(core/device_choice.cpp PROPERTIES COMPILE_DEFINITIONS MDACCEL_DEFAULT_PRECISION="${GPU_PREC}")
