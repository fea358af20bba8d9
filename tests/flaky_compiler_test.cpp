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
  // The loader is not linked, so that this program starts on machines without one.
  static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
  const auto build = reinterpret_cast<decltype(&clBuildProgram)>(dlsym(loader, "clBuildProgram"));
  return build(program, num_devices, device_list, options, pfn_notify, user_data);
}

namespace mdaccel::test {
namespace {

class FlakyCompiler : public OnTarget {
 protected:
  geryon::Kernel compile() {
    return device_.kernel("#define KERNEL __kernel void\nKERNEL idle(const int n) {}", "idle", 1);
  }

  geryon::Device device_{choose_device(GetParam().request()).info, {}};
};

TEST_P(FlakyCompiler, KernelIsBuiltAtTheThirdAttempt) {
  builds_to_fail = 2;
  compile();
  EXPECT_LT(builds_to_fail, 0);
  EXPECT_EQ(device_.counters().programs_compiled, 1);
}

TEST_P(FlakyCompiler, ThirdFailureIsAnError) {
  builds_to_fail = 3;
  EXPECT_THAT([&] { compile(); }, fails_saying("kernel idle does not compile"));
}

TEST_P(FlakyCompiler, TransformIsPlannedAgain) {
  const geryon::FftShape shape{{2, 2, 2}, false};
  Buffer mesh;
  device_.assign(mesh, std::vector<std::complex<float>>(shape.points(), 1));
  builds_to_fail = 1;
  device_.fft(shape, mesh);
  EXPECT_LT(builds_to_fail, 0);
  EXPECT_EQ(device_.read<float>(mesh, 1)[0], 8);
}

std::vector<Target> opencl_targets() {
  const std::vector<Target> all = targets_in({Precision::single});
  return !all.empty() && all.back().api == Api::opencl ? std::vector{all.back()} : std::vector<Target>();
}

INSTANTIATE_TEST_SUITE_P(On, FlakyCompiler, testing::ValuesIn(opencl_targets()), testing::PrintToStringParamName());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(FlakyCompiler);

}  // namespace
}  // namespace mdaccel::test
