// Preloaded, it makes a LAMMPS say that it has the GPU package.
#include <cstring>

extern "C" int lammps_config_has_package(const char* name) { return std::strcmp(name, "GPU") == 0 ? 1 : 0; }
