#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

#include "tests/support/targets.h"
#include "tests/support/variable_in_environment.h"

namespace mdaccel::test {
namespace {

class DeviceMemory : public OnTarget {
 protected:
  geryon::Device open() const { return {info_, {}}; }

  geryon::DeviceInfo info_ = choose_device(GetParam().request()).info;
};

TEST_P(DeviceMemory, FreshBuffersArePoisonedOnRequest) {
  const VariableInEnvironment poison("MDACCEL_POISON", "1");
  geryon::Device device = open();
  constexpr std::size_t count = 500'001;
  const Buffer buffer = device.allocate(count * sizeof(double));
  const auto is_nan = [](auto value) { return std::isnan(value); };
  const std::vector<double> doubles = device.read<double>(buffer, count);
  EXPECT_TRUE(std::all_of(doubles.begin(), doubles.end(), is_nan));
  EXPECT_TRUE(is_nan(device.read<float>(buffer, 1).front()));
  EXPECT_GT(device.read<int>(buffer, 1).front(), 1 << 30);
}

TEST_P(DeviceMemory, ABufferPastTheLimitNamesItAndSlackNeverPassesIt) {
  const VariableInEnvironment limit("MDACCEL_BUFFER_LIMIT", "3000000");
  geryon::Device device = open();
  Buffer buffer;
  device.reserve(buffer, 2'999'999);
  EXPECT_EQ(buffer.bytes(), 3'000'000U);
  const auto overdo = [&] { device.reserve(buffer, 5'000'000); };
  EXPECT_THAT(overdo, fails_saying("an array of 5000000 bytes exceeds the limit of 3000000 for one buffer"));
  EXPECT_THAT(overdo, testing::Not(fails_saying("the device has")));
}

TEST_P(DeviceMemory, ALimitThatIsNoNumberIsRefused) {
  for (const char* text : {"3e6", "-1", "0", "many", "99999999999999999999999"}) {
    const VariableInEnvironment limit("MDACCEL_BUFFER_LIMIT", text);
    EXPECT_THAT([&] { open(); }, fails_saying("MDACCEL_BUFFER_LIMIT must be")) << text;
  }
}

TEST_P(DeviceMemory, ACpuDevicesOwnLimitIsNamed) {
  geryon::Device device = open();
  if (info_.is_gpu || !device.has_room(device.buffer_limit() + 1)) GTEST_SKIP() << "the limit may not be enforced";
  EXPECT_THAT([&] { device.allocate(device.buffer_limit() + 1); }, fails_saying("CL_DEVICE_MAX_MEM_ALLOC_SIZE"));
}

// The sanitizer's allocator ends the process instead of failing.
#ifndef __SANITIZE_ADDRESS__

/// As `ulimit -v` does, until the end of the scope.
class AddressSpaceLeft {
 public:
  explicit AddressSpaceLeft(std::size_t bytes) {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &earlier_);
    const rlimit limit{pages * sysconf(_SC_PAGESIZE) + bytes, earlier_.rlim_max};
    setrlimit(RLIMIT_AS, &limit);
  }
  AddressSpaceLeft(const AddressSpaceLeft&) = delete;
  AddressSpaceLeft& operator=(const AddressSpaceLeft&) = delete;
  ~AddressSpaceLeft() { setrlimit(RLIMIT_AS, &earlier_); }

 private:
  rlimit earlier_{};
};

constexpr const char* idle_kernel = "#define KERNEL __kernel void\nKERNEL idle(const int n) {}";

TEST_P(DeviceMemory, ACpuDeviceRunsOutWithAnError) {
  if (info_.is_gpu) GTEST_SKIP() << "its buffers are not in the process's memory";
  geryon::Device device = open();
  {
    const AddressSpaceLeft limit(20'000'000);
    EXPECT_THAT([&] { device.allocate(128'000'000); }, fails_saying("needed 128 MB more"));
    const auto compile = [&] { device.kernel(idle_kernel, "idle", 32); };
    EXPECT_THAT(compile, fails_saying("out of memory on the host"));
  }
  EXPECT_EQ(device.allocate(64).bytes(), 64U);
}

TEST_P(DeviceMemory, ACpuDeviceCompilesWithoutRoomToStoreTheResult) {
  if (info_.is_gpu) GTEST_SKIP() << "its driver may need any amount of address space";
  const TemporaryFolder cache;
  geryon::Device device(info_, {cache.path(), {}});
  // The first compilation loads the compiler's library.
  device.kernel(idle_kernel, "idle", 32);
  const AddressSpaceLeft limit(240'000'000);
  device.kernel(std::string(idle_kernel) + "\n", "idle", 32);
  EXPECT_EQ(device.counters().programs_compiled, 2);
}

#endif

MDACCEL_ON_EVERY_API(DeviceMemory);

}  // namespace
}  // namespace mdaccel::test
