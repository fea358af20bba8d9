# Stand-ins for NVIDIA's libraries and for other LAMMPS installations, which the tests of whole processes meet.
add_loader(foreign-loader 19990101)
set_target_properties(foreign-loader PROPERTIES OUTPUT_NAME foreignplugin LIBRARY_OUTPUT_DIRECTORY
                                                                           ${CMAKE_CURRENT_BINARY_DIR}/foreign)
add_check(processes ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/process_test.py ${PROJECT_BINARY_DIR})
