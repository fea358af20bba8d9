// An NVRTC 13.99 that knows the compute capabilities 7.5 and 9.0. Like the real one, it opens its builtins by their
// bare name when it compiles. It then fails, and its log tells whether it found them.
#include <dlfcn.h>

#include <cstring>
#include <string_view>

namespace {

enum Status { success = 0, compilation_failed = 6 };

std::string_view compiler_log() {
  const bool has_builtins = dlopen("libnvrtc-builtins.so.13.99", RTLD_NOW) != nullptr;
  return has_builtins ? "the stand-in has its builtins" : "the stand-in lacks its builtins";
}

}  // namespace

extern "C" {

int nvrtcVersion(int* major, int* minor) {
  *major = 13;
  *minor = 99;
  return success;
}
int nvrtcGetNumSupportedArchs(int* count) {
  *count = 2;
  return success;
}
int nvrtcGetSupportedArchs(int* capabilities) {
  capabilities[0] = 75;
  capabilities[1] = 90;
  return success;
}
int nvrtcGetProgramLogSize(void* /*program*/, std::size_t* size) {
  *size = compiler_log().size() + 1;
  return success;
}
int nvrtcGetProgramLog(void* /*program*/, char* text) {
  std::memcpy(text, compiler_log().data(), compiler_log().size() + 1);
  return success;
}
const char* nvrtcGetErrorString() { return "the stand-in compiles nothing"; }
int nvrtcCreateProgram() { return success; }
int nvrtcDestroyProgram() { return success; }
int nvrtcCompileProgram() { return compilation_failed; }
int nvrtcGetCUBINSize() { return compilation_failed; }
int nvrtcGetCUBIN() { return compilation_failed; }
int nvrtcGetPTXSize() { return compilation_failed; }
int nvrtcGetPTX() { return compilation_failed; }
}
