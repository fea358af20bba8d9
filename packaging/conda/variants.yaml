c_compiler: [gcc]
c_compiler_version: ["14"]
cxx_compiler: [gxx]
cxx_compiler_version: ["14"]
# The C library of RHEL 8, which many clusters run.
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
python: ["3.12"]
