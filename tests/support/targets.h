// Runs a test on every back end and precision that the machine has.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "lib/core/context.h"
#include "mdaccel/device.h"

namespace mdaccel::test {

struct Target {
  Api api;
  Precision precision;

  DeviceRequest request() const { return {api, precision, std::nullopt, std::nullopt}; }
  /// The relative error to allow in one evaluation of forces.
  double tolerance() const { return precision == Precision::full ? 1e-11 : 2e-5; }
  friend std::ostream& operator<<(std::ostream& out, const Target& target) {
    return out << name_of(target.api) << '_' << name_of(target.precision);
  }
};

/// Compiling for a CPU device takes a second for each kernel, so that gets only the first precision unless asked.
inline std::vector<Target> targets_in(std::initializer_list<Precision> precisions) {
  const bool wants_every_precision = std::getenv("MDACCEL_TEST_EVERY_PRECISION") != nullptr;
  static const std::vector<DeviceInfo> devices = list_devices().devices;
  std::vector<Target> targets;
  for (const Api api : {Api::cuda, Api::hip, Api::opencl}) {
    for (const Precision precision : precisions) {
      const auto serves = [&](const DeviceInfo& device) {
        const bool is_wanted = device.is_gpu || wants_every_precision || targets.empty() || targets.back().api != api;
        return device.api == api && is_wanted && (device.has_double || precision == Precision::single);
      };
      if (std::any_of(devices.begin(), devices.end(), serves)) targets.push_back({api, precision});
    }
  }
  return targets;
}

class OnTarget : public testing::TestWithParam<Target> {
 protected:
  // PoCL loads its compiler, and CUDA its primary context, for the first Context and drops it with the last. That takes
  // up to a second, so one stays open for each API.
  OnTarget() {
    static std::map<Api, const Context*> kept;
    const Context*& context = kept[GetParam().api];
    if (context == nullptr) context = new Context(choose_device(GetParam().request()), {});
  }
};

#define MDACCEL_INSTANTIATE_AS(name, suite, ...) \
  INSTANTIATE_TEST_SUITE_P(name, suite, testing::ValuesIn(targets_in({__VA_ARGS__})), testing::PrintToStringParamName())
#define MDACCEL_INSTANTIATE(suite, ...) MDACCEL_INSTANTIATE_AS(On, suite, __VA_ARGS__)
// These two run each of their precisions on a CPU device too.
#define MDACCEL_IN_BOTH_PRECISIONS(suite)                 \
  MDACCEL_INSTANTIATE_AS(Mixed, suite, Precision::mixed); \
  MDACCEL_INSTANTIATE(suite, Precision::full)
#define MDACCEL_ON_EVERY_TARGET(suite)                      \
  MDACCEL_INSTANTIATE_AS(Single, suite, Precision::single); \
  MDACCEL_IN_BOTH_PRECISIONS(suite)
#define MDACCEL_ON_EVERY_API(suite) MDACCEL_INSTANTIATE(suite, Precision::single)

inline auto fails_saying(const std::string& words) {
  return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words));
}

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "mdaccel-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
    path_ = pattern;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Makes a temporary folder the working one, for inputs that write files.
class InScratchFolder {
 public:
  InScratchFolder() { std::filesystem::current_path(folder_.path()); }
  InScratchFolder(const InScratchFolder&) = delete;
  InScratchFolder& operator=(const InScratchFolder&) = delete;
  ~InScratchFolder() {
    std::error_code ignored;
    std::filesystem::current_path(home_, ignored);
  }

 private:
  std::filesystem::path home_ = std::filesystem::current_path();
  TemporaryFolder folder_;
};

}  // namespace mdaccel::test
