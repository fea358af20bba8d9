#include <atomic>
#include <chrono>
#include <complex>
#include <cstring>
#include <fstream>
#include <numeric>
#include <sstream>
#include <thread>

#include "lib/core/context.h"
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

constexpr const char* scale_kernel = R"(
KERNEL scale(const int count, const float factor, GLOBAL float* values) {
  if (thread_index() < count) values[thread_index()] *= factor;
})";

class Device : public OnTarget {
 protected:
  geryon::Device open(const std::filesystem::path& cache = {}) const { return {info_, {cache, {}}}; }

  geryon::Kernel compile(geryon::Device& device, const std::string& code = scale_kernel) const {
    const geryon::VendorProfile profile = geryon::profile_for(info_);
    const std::string prelude = kernel_source(defines_for(profile, {Precision::single, 1}), {"kernels/core/prelude.h"});
    return device.kernel(prelude + code, "scale", profile.block_size);
  }

  /// Compiles or loads the kernel on a fresh device, checks that it works, and gives the counters.
  geryon::Counters use_kernel(const std::filesystem::path& cache) const {
    geryon::Device device = open(cache);
    Buffer values;
    device.assign(values, std::vector<float>{1, 2, 3});
    compile(device)({3}, 3, 2.0F, values);
    EXPECT_THAT(device.read<float>(values, 3), testing::ElementsAre(2, 4, 6));
    return device.counters();
  }

  geryon::DeviceInfo info_ = choose_device(GetParam().request()).info;
  TemporaryFolder folder_;
};

TEST_P(Device, OnStandbyHoldsWritesBackAndDropsTheRest) {
  geryon::Device device = open();
  Buffer values;
  device.assign(values, std::vector<float>{1, 2, 3, 4});
  const geryon::Counters before = device.counters();

  device.set_standby(true);
  const std::array<float, 2> news{7, 8};
  device.upload(values, news.data(), sizeof(news), sizeof(float));
  device.fill(values, 0, 2 * sizeof(float), 2 * sizeof(float));
  device.grow(values, 4096);
  Buffer freed = device.allocate(8);
  device.fill(freed, 1, 8);
  freed = Buffer();
  geryon::Kernel scale = compile(device);
  scale({4}, 4, 10.0F, values);
  EXPECT_THAT(device.read<float>(values, 2), testing::ElementsAre(0, 0));
  EXPECT_EQ(device.counters().programs_compiled, 0);
  EXPECT_EQ(device.counters().waits, before.waits);

  device.set_standby(false);
  scale({4}, 4, 2.0F, values);
  EXPECT_THAT(device.read<float>(values, 4), testing::ElementsAre(2, 14, 0, 0));
}

TEST_P(Device, TransformsEachOfSeveralMeshes) {
  geryon::Device device = open();
  ASSERT_EQ(device.fft_unsupported_reason(), "");
  const geryon::FftShape shape{{8, 9, 10}, false};
  std::array<Buffer, 3> meshes;
  // A spike one step along an axis becomes one period along that axis.
  const std::array<int, 3> strides{1, 8, 72};
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<std::complex<float>> spike(shape.points());
    spike[strides[axis]] = 1;
    device.assign(meshes[axis], spike);
    device.fft(shape, meshes[axis]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const auto wave = device.read<std::complex<float>>(meshes[axis], shape.points());
    for (int k = 0; k < static_cast<int>(wave.size()); ++k) {
      const int index = k / strides[axis] % shape.size[axis];
      ASSERT_LT(std::abs(std::complex<double>(wave[k]) - std::polar(1.0, -2 * M_PI * index / shape.size[axis])), 1e-6);
    }
  }
}

TEST_P(Device, CopiesManyPiecesBothWaysAndCountsThem) {
  geryon::Device device(open().info(), {{}, {}, 3});
  std::vector<int> sent(1'500'001);
  std::iota(sent.begin(), sent.end(), 7);
  Buffer buffer;
  device.assign(buffer, sent);
  EXPECT_EQ(device.read<int>(buffer, sent.size()), sent);
  EXPECT_EQ(device.counters().bytes_uploaded, sent.size() * sizeof(int));
  EXPECT_EQ(device.counters().bytes_downloaded, sent.size() * sizeof(int));
  buffer = Buffer();
  EXPECT_EQ(device.counters().bytes_allocated, 0U);
}

TEST_P(Device, CountsOnlyTheCallsThatWait) {
  geryon::Device device = open();
  Buffer buffer = device.allocate(sizeof(int));
  geryon::HostBuffer result;
  device.reserve(result, sizeof(int));
  const std::size_t before = device.counters().waits;
  device.fill(buffer, 0, sizeof(int));
  device.start_download(result, buffer, sizeof(int));
  device.mark();
  EXPECT_EQ(device.counters().waits, before);
  device.wait_for_mark();
  device.finish();
  EXPECT_EQ(device.read<int>(buffer, 1).at(0), 0);
  EXPECT_EQ(device.counters().waits, before + 3);
}

TEST_P(Device, SmallUploadsDoNotWaitForEachOtherUntilTheirRoomIsFull) {
  geryon::Device device = open();
  // Together they are several times the room, and the size is odd.
  constexpr int count = 25'001;
  constexpr int uploads = 60;
  Buffer buffer = device.allocate(sizeof(int) * count * uploads);
  std::vector<int> all(std::size_t{count} * uploads);
  std::iota(all.begin(), all.end(), 0);
  for (std::size_t k = 0; k < uploads; ++k) {
    device.upload(buffer, &all[k * count], sizeof(int) * count, sizeof(int) * count * k);
    if (k == 10) {
      EXPECT_EQ(device.counters().waits, 0U);
    }
  }
  EXPECT_LT(device.counters().waits, 5U);
  EXPECT_EQ(device.read<int>(buffer, all.size()), all);
}

TEST_P(Device, WorkSideBySideFollowsWhatCameBeforeAndPrecedesTheRest) {
  geryon::Device device = open();
  // With the addition, the result depends on the order of the launches.
  geryon::Kernel scale = compile(device, R"(
KERNEL scale(const int count, const float factor, GLOBAL float* values) {
  if (thread_index() < count) values[thread_index()] = values[thread_index()] * factor + 1;
})");
  // Long enough for launches to overtake each other, if they may.
  constexpr int count = 1 << 22;
  std::array<Buffer, 4> buffers;
  for (Buffer& buffer : buffers) device.assign(buffer, std::vector<float>(count, 1));
  const auto times = [&](int which, float factor) {
    return [&, which, factor] {
      for (int launch = 0; launch < 3; ++launch) scale({count}, count, factor, buffers.at(which));
    };
  };
  for (const int which : {0, 1, 2, 3}) times(which, 2)();
  // The innermost pair finds no branch left.
  const auto two = [&] { device.side_by_side(times(0, 3), times(1, 3)); };
  device.side_by_side([&] { device.side_by_side(two, times(2, 3)); }, times(3, 3));
  for (const int which : {3, 2, 1, 0}) times(which, 5)();
  float expected = 1;
  for (const int factor : {2, 2, 2, 3, 3, 3, 5, 5, 5}) expected = expected * static_cast<float>(factor) + 1;
  for (const Buffer& buffer : buffers) {
    const std::vector<float> values = device.read<float>(buffer, count);
    EXPECT_EQ(std::count(values.begin(), values.end(), expected), count);
  }
}

TEST_P(Device, WorkSideBySideMayHaveAGraphOfItsOwnWithinAGraph) {
  geryon::Device device = open();
  geryon::Kernel scale = compile(device, R"(
KERNEL scale(GLOBAL int* value) {
  if (thread_index() == 0) *value *= 2;
})");
  std::array<Buffer, 2> values;
  for (Buffer& value : values) device.assign(value, std::vector<int>{1});
  const auto inner = [&] { device.as_graph([&] { scale({1}, values[0]); }); };
  // A sequence becomes a graph when it comes again.
  constexpr int rounds = 6;
  for (int round = 0; round < rounds; ++round)
    device.as_graph([&] { device.side_by_side(inner, [&] { scale({1}, values[1]); }); });
  for (const Buffer& value : values) EXPECT_EQ(device.read<int>(value, 1).at(0), 1 << rounds);
}

TEST_P(Device, RefusesACopyPastTheEnd) {
  geryon::Device device = open();
  const Buffer buffer = device.allocate(16);
  EXPECT_THAT([&] { device.read<int>(buffer, 5); }, fails_saying("overruns"));
}

TEST_P(Device, SaysHowMuchMemoryWasNeededAndHowMuchThereIs) {
  geryon::Device device = open();
  EXPECT_THAT([&] { device.allocate(4'000'000'000'000); }, fails_saying("needed 4000000 MB"));
  EXPECT_THAT([&] { device.allocate(4'000'000'000'000); }, fails_saying("the device has"));
  EXPECT_EQ(device.allocate(64).bytes(), 64U);
}

TEST_P(Device, WrongArgumentsNameTheKernel) {
  geryon::Device device = open();
  geryon::Kernel kernel = compile(device);
  const Buffer values = device.allocate(16);
  EXPECT_THAT([&] { kernel({1}, 1, values); }, fails_saying("kernel scale"));
  EXPECT_THAT([&] { kernel({1}, 1, values); }, fails_saying("takes 3 arguments, not 2"));
  EXPECT_THAT([&] { kernel({1}, 1, 2, values); }, fails_saying("factor has the wrong type"));
  EXPECT_THAT([&] { kernel({1}, 1, 2.0, values); }, fails_saying("argument 2 has the wrong size"));
}

TEST_P(Device, ACompileErrorCarriesTheLog) {
  geryon::Device device = open();
  const auto broken = [&] { compile(device, "KERNEL scale(const int count) { no_such_name; }"); };
  EXPECT_THAT(broken, fails_saying("kernel scale does not compile for " + info_.name));
  EXPECT_THAT(broken, fails_saying("no_such_name"));
}

TEST_P(Device, ARehearsalBuildsKernelsTogetherAndLaunchesNone) {
  geryon::DeviceOptions options;
  options.compile_threads = 2;
  geryon::Device device(info_, options);
  Buffer values;
  std::vector<geryon::Kernel> kernels;
  device.rehearse([&] {
    device.assign(values, std::vector<float>{1, 2, 3});
    for (const char* ending : {"", "\n", "\n\n", ""})
      kernels.emplace_back(compile(device, std::string(scale_kernel) + ending))({3}, 3, 5.0F, values);
    EXPECT_THAT(device.read<float>(values, 3), testing::Each(0));
    EXPECT_EQ(device.counters().programs_compiled, 0);
  });
  EXPECT_EQ(device.counters().programs_compiled, 3);
  EXPECT_EQ(device.counters().bytes_uploaded + device.counters().bytes_downloaded + device.counters().waits, 0U);
  for (geryon::Kernel& kernel : kernels) kernel({3}, 3, 2.0F, values);
  EXPECT_THAT(device.read<float>(values, 3), testing::ElementsAre(16, 32, 48));
  EXPECT_EQ(device.counters().programs_compiled, 3);

  const auto broken = [&] { compile(device, "KERNEL scale(const int count) { no_such_name; }"); };
  EXPECT_THAT([&] { device.rehearse(broken); }, fails_saying("no_such_name"));
  EXPECT_THAT(broken, fails_saying("kernel scale does not compile for " + info_.name));
}

TEST_P(Device, TheDiskCacheSparesTheSecondCompilation) {
  EXPECT_EQ(use_kernel(folder_.path()).programs_compiled, 1);
  const geryon::Counters second = use_kernel(folder_.path());
  EXPECT_EQ(second.programs_compiled, 0);
  EXPECT_EQ(second.programs_loaded, 1);
}

TEST_P(Device, ADamagedCacheEntryCostsOneCompilation) {
  use_kernel(folder_.path());
  for (const auto& entry : std::filesystem::directory_iterator(folder_.path())) {
    std::filesystem::resize_file(entry, entry.file_size() - 9);
  }
  EXPECT_EQ(use_kernel(folder_.path()).programs_compiled, 1);
  EXPECT_EQ(use_kernel(folder_.path()).programs_compiled, 0);
}

// PoCL hands out such code if another process is replacing a file in its own cache, and aborts when it loads it.
TEST_P(Device, PoclCodeWithoutItsProgramCostsOneCompilation) {
  use_kernel(folder_.path());
  std::ostringstream contents;
  contents << std::ifstream(std::filesystem::directory_iterator(folder_.path())->path(), std::ios::binary).rdbuf();
  const std::string entry = contents.str();
  const std::size_t start = entry.find("poclbin");
  if (start != std::string::npos) {
    const std::string key = entry.substr(0, entry.rfind(scale_kernel, start) + std::strlen(scale_kernel));
    const geryon::DiskCache cache(folder_.path());
    std::string code = cache.find(key).value();
    // The file's record follows its own size, which PoCL then gives as 0.
    const std::size_t record = code.find("/program.bc") - sizeof(std::uint32_t);
    std::uint64_t size = 0;
    std::memcpy(&size, &code[record - sizeof(size)], sizeof(size));
    code.replace(record - sizeof(size), sizeof(size) + size, sizeof(size), '\0');
    cache.store(key, code);
  }
  EXPECT_EQ(use_kernel(folder_.path()).programs_compiled, start != std::string::npos ? 1 : 0);
}

TEST_P(Device, ACacheThatCannotBeWrittenIsNoError) {
  std::ofstream(folder_.path() / "file") << "not a folder";
  EXPECT_EQ(use_kernel(folder_.path() / "file" / "cache").programs_compiled, 1);
}

MDACCEL_ON_EVERY_API(Device);

TEST(DiskCache, ReadersNeverSeeAHalfWrittenEntry) {
  const TemporaryFolder folder;
  const geryon::DiskCache cache(folder.path());
  const std::string value(200'000, 'x');
  cache.store("key", value);
  std::vector<std::thread> ranks;
  ranks.reserve(8);
  for (int rank = 0; rank < 8; ++rank) {
    ranks.emplace_back([&] {
      for (int round = 0; round < 20; ++round) {
        cache.store("key", value);
        EXPECT_TRUE(cache.find("key") == value);
      }
    });
  }
  for (std::thread& rank : ranks) rank.join();
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  EXPECT_FALSE(cache.find("other key"));
}

TEST(DiskCache, OnlyTheFirstOfManyBuildersFindsNoEntry) {
  const TemporaryFolder folder;
  const geryon::DiskCache cache(folder.path() / "new");
  std::atomic<int> builds = 0;
  const auto build_if_missing = [&] {
    if (cache.find("key")) return;
    ++builds;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    cache.store("key", "value");
  };
  std::vector<std::thread> ranks(4);
  for (std::thread& rank : ranks) rank = std::thread([&] { cache.alone_with("key", build_if_missing); });
  for (std::thread& rank : ranks) rank.join();
  EXPECT_EQ(builds, 1);

  geryon::DiskCache("/dev/null/no-folder").alone_with("key", [&] { ++builds; });
  EXPECT_EQ(builds, 2);
}

TEST(Source, AFileIsIncludedOnceAndLinesKeepTheirNumbers) {
  const std::map<std::string, std::string> files{{"a", "#include \"b\"\n#include \"b\"\nlast"}, {"b", "inner"}};
  const std::string text = geryon::assemble(
      {{"N", "2"}}, {"a"}, [&](const std::string& path) -> std::string_view { return files.at(path); });
  EXPECT_EQ(text, "#define N 2\n#line 1 \"a\"\n#line 1 \"b\"\ninner\n#line 2 \"a\"\n#line 3 \"a\"\nlast\n");
}

}  // namespace
}  // namespace mdaccel::test
