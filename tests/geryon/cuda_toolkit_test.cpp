// The layouts in which CUDA's libraries are found.
#ifdef GERYON_WITH_CUDA
#include "geryon/cuda/toolkit.h"

#include <dlfcn.h>
#include <sys/utsname.h>

#include <map>
#include <optional>

#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

class ToolkitLayouts : public testing::Test {
 protected:
  void TearDown() override {
    for (const auto& [variable, value] : saved_)
      value ? setenv(variable.c_str(), value->c_str(), 1) : unsetenv(variable.c_str());
  }

  void set(const std::string& variable, const std::string& value) {
    const char* old = std::getenv(variable.c_str());
    saved_.emplace(variable, old != nullptr ? std::optional<std::string>(old) : std::nullopt);
    setenv(variable.c_str(), value.c_str(), 1);
  }

  // Any library that opens will do.
  static void place(const std::filesystem::path& file) {
    Dl_info library{};
    dladdr(dlsym(RTLD_DEFAULT, "cos"), &library);
    std::filesystem::create_directories(file.parent_path());
    std::filesystem::copy_file(library.dli_fname, file);
  }

  static std::filesystem::path found(const std::string& name) {
    return std::filesystem::canonical(geryon::open_toolkit_library(name, {".13", ".12"}, name).path());
  }

  TemporaryFolder folder_;
  std::filesystem::path top_ = std::filesystem::canonical(folder_.path());
  std::map<std::string, std::optional<std::string>> saved_;
};

TEST_F(ToolkitLayouts, TheNamedToolkitIsUsedHoweverItWasInstalled) {
  utsname system{};
  uname(&system);
  const std::string machine = system.machine;
  struct Layout {
    std::string home, folder, name;
  };
  for (const Layout& layout : std::vector<Layout>{
           {"installer", "installer/lib64", "nvrtc"},
           {"conda", "conda/lib", "nvrtc"},
           {"targets", "targets/targets/" + machine + "-linux/lib", "nvrtc"},
           {"debian/usr", "debian/usr/lib/" + machine + "-linux-gnu", "nvrtc"},
           {"sdk1/cuda/12.4", "sdk1/math_libs/12.4/lib64", "cufft"},
           {"sdk2/cuda", "sdk2/math_libs/lib64", "cufft"},
           {"sdk3", "sdk3/math_libs/lib64", "cufft"},
           {"sdk4", "sdk4/cuda/lib64", "nvrtc"},
           {"wheels1/nvidia", "wheels1/nvidia/cu13/lib", "nvrtc"},
           {"wheels2/nvidia", "wheels2/nvidia/cuda_nvrtc/lib", "nvrtc"},
           {"wheels3/nvidia/cuda_nvrtc", "wheels3/nvidia/cufft/lib", "cufft"},
           {"wheels4/nvidia/cuda_runtime", "wheels4/nvidia/cuda_nvrtc/lib", "nvrtc"},
       }) {
    const std::filesystem::path file = top_ / layout.folder / ("lib" + layout.name + ".so.12");
    place(file);
    std::filesystem::create_directories(top_ / layout.home);
    set("CUDA_HOME", top_ / layout.home / "");
    EXPECT_EQ(found(layout.name), file);
  }
}

TEST_F(ToolkitLayouts, AToolkitThatIsOnlyActiveIsFound) {
  place(top_ / "conda/lib/libfirst.so.13");
  set("CONDA_PREFIX", top_ / "conda");
  EXPECT_EQ(found("first"), top_ / "conda/lib/libfirst.so.13");
  place(top_ / "module/bin/nvcc");
  place(top_ / "module/lib64/libsecond.so");
  set("PATH", top_ / "module/bin");
  EXPECT_EQ(found("second"), top_ / "module/lib64/libsecond.so");
  EXPECT_THAT([] { found("third"); }, fails_saying("point CUDA_HOME at it"));
}

TEST_F(ToolkitLayouts, TheLibraryPathKeepsItsOrderButStubsDoNotCount) {
  for (const char* file : {"stubs/libfourth.so", "old/libfourth.so.12", "new/libfourth.so.13"}) place(top_ / file);
  set("LD_LIBRARY_PATH", (top_ / "stubs/:").string() + (top_ / "old:").string() + (top_ / "new").string());
  EXPECT_EQ(found("fourth"), top_ / "old/libfourth.so.12");
}

}  // namespace
}  // namespace mdaccel::test
#endif
