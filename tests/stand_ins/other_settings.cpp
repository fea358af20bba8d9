// Preloaded, it makes a LAMMPS say that it has the MPI library that STAND_IN_MPI names, and FFTs in single precision.
#include <dlfcn.h>

#include <cstdlib>
#include <string_view>

extern "C" int MPI_Get_library_version(char* text, int* length) {  // NOLINT(readability-identifier-naming)
  const char* name = std::getenv("STAND_IN_MPI");
  if (name == nullptr) return reinterpret_cast<int (*)(char*, int*)>(dlsym(RTLD_NEXT, __func__))(text, length);
  *length = static_cast<int>(std::string_view(name).copy(text, std::string_view::npos));
  text[*length] = 0;
  return 0;
}

namespace LAMMPS_NS {  // NOLINT(readability-identifier-naming)

struct Info {
  static bool has_fft_single_support();
};

bool Info::has_fft_single_support() { return true; }

}  // namespace LAMMPS_NS
