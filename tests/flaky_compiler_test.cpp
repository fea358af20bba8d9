// A program of its own, since it stands between the library and the OpenCL driver.
#include <CL/cl.h>
#include <dlfcn.h>

#include <complex>

#include "tests/support/targets.h"

namespace {
int builds_to_fail = 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list, const char* options,
                      void (*pfn_notify)(cl_program, void*), void* user_data) {
  if (builds_to_fail-- > 0) return CL_BUILD_PROGRAM_FAILURE;
  const auto build = reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"));
  return build(program, num_devices, device_list, options, pfn_notify, user_data);
}

namespace mdaccel::test {
namespace {

class FlakyCompiler : public testing::Test {
 protected:
  geryon::Kernel compile() {
    return device_.kernel("#define KERNEL __kernel void\nKERNEL idle(const int n) {}", "idle", 1);
  }

  geryon::Device device_{choose_device(Target{Api::opencl, Precision::single}.request()).info, {}};
};

TEST_F(FlakyCompiler, KernelIsBuiltAtTheThirdAttempt) {
  builds_to_fail = 2;
  compile();
  EXPECT_LT(builds_to_fail, 0);
  EXPECT_EQ(device_.counters().programs_compiled, 1);
}

TEST_F(FlakyCompiler, ThirdFailureIsAnError) {
  builds_to_fail = 3;
  EXPECT_THAT([&] { compile(); }, fails_saying("kernel idle does not compile"));
}

TEST_F(FlakyCompiler, TransformIsPlannedAgain) {
  const geryon::FftShape shape{{2, 2, 2}, false};
  Buffer mesh;
  device_.assign(mesh, std::vector<std::complex<float>>(shape.points(), 1));
  builds_to_fail = 1;
  device_.fft(shape, mesh);
  EXPECT_LT(builds_to_fail, 0);
  EXPECT_EQ(device_.read<float>(mesh, 1)[0], 8);
}

}  // namespace
}  // namespace mdaccel::test
