#include "lib/core/device_choice.h"

#include <set>

#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

geryon::DeviceInfo device(geryon::Api api, int platform, int index, const char* name, bool is_gpu, int units) {
  return {api, platform, index, name, api == geryon::Api::cuda ? "NVIDIA" : "", "", is_gpu, true, units, 1024, 1};
}

class DeviceChoice : public testing::Test {
 protected:
  void SetUp() override {
    unsetenv("MDACCEL_API");
    unsetenv("MDACCEL_PRECISION");
  }
  void TearDown() override { SetUp(); }

  ChosenDevice choose(const DeviceSharing& sharing = {}) const {
    return choose_device(request_, sharing, [this](geryon::Api api) {
      geryon::Survey found{api == geryon::Api::cuda ? cuda_ : api == geryon::Api::hip ? hip_ : opencl_, "no driver"};
      found.claim = [this](const geryon::DeviceInfo& device) {
        if (taken_.count(device.name) > 0) throw std::runtime_error("it is busy");
        return geryon::Claim();
      };
      return found;
    });
  }

  void add_amd_cards(int count) {
    for (int index = 0; index < count; ++index) {
      opencl_.push_back(device(geryon::Api::opencl, 2, index, "", true, 60));
      opencl_.back().name = "amd " + std::to_string(index);
      opencl_.back().vendor = "Advanced Micro Devices, Inc.";
    }
  }

  void add_hip_card(const char* name, int lanes) {
    hip_.push_back(device(geryon::Api::hip, 0, static_cast<int>(hip_.size()), name, true, 50));
    hip_.back().vendor = "Advanced Micro Devices";
    hip_.back().simd_lanes = lanes;
  }

  std::vector<geryon::DeviceInfo> hip_;
  std::set<std::string> taken_;
  DeviceRequest request_;
  std::vector<geryon::DeviceInfo> cuda_{device(geryon::Api::cuda, 0, 0, "small", true, 20),
                                        device(geryon::Api::cuda, 0, 1, "big 1", true, 132),
                                        device(geryon::Api::cuda, 0, 2, "big 2", true, 132)};
  std::vector<geryon::DeviceInfo> opencl_{device(geryon::Api::opencl, 0, 0, "cpu", false, 256),
                                          device(geryon::Api::opencl, 1, 0, "card", true, 140)};
};

TEST_F(DeviceChoice, CudaComesBeforeOpenClAndAGpuBeforeACpu) {
  EXPECT_EQ(choose().info.name, "big 1");
  cuda_.clear();
  EXPECT_EQ(choose().info.name, "card");
  request_.platform = 0;
  EXPECT_EQ(choose().info.name, "cpu");
}

TEST_F(DeviceChoice, HipComesBetweenCudaAndOpenCl) {
  add_hip_card("instinct", 64);
  EXPECT_EQ(choose().info.name, "big 1");
  request_.api = parse_api("hip");
  EXPECT_EQ(describe(choose().info).api, Api::hip);
  request_.platform = 1;
  EXPECT_THAT(choose().notes, testing::Contains("platform has no effect under HIP"));
  request_.api.reset();
  EXPECT_EQ(choose().info.name, "card");
  request_.platform.reset();
  cuda_.clear();
  EXPECT_EQ(choose().info.name, "instinct");
}

TEST_F(DeviceChoice, UnderHipAProfileHasTheCardsLanesAndNoPtx) {
  add_hip_card("instinct", 64);
  add_hip_card("radeon", 32);
  for (const geryon::DeviceInfo& card : hip_) {
    const geryon::VendorProfile profile = geryon::profile_for(card);
    EXPECT_STREQ(profile.name, "amd");
    EXPECT_EQ(profile.simd_lanes, card.simd_lanes);
    EXPECT_TRUE(profile.has_shuffles());
    EXPECT_FALSE(profile.has_inline_ptx());
  }
}

TEST_F(DeviceChoice, ProcessesTakeTurnsOnTheBestDevices) {
  EXPECT_EQ(choose({0, 1}).info.name, "big 2");
  EXPECT_EQ(choose({0, 2}).info.name, "big 1");
  EXPECT_EQ(choose({1, 1}).info.name, "big 1");
  EXPECT_EQ(choose({3, 2}).info.name, "small");
}

TEST_F(DeviceChoice, AnIdNamesTheFirstDevice) {
  request_.id = 0;
  EXPECT_EQ(choose({0, 5}).info.name, "small");
  request_.id = 1;
  EXPECT_EQ(choose({2, 1}).info.name, "big 2");
  EXPECT_THAT([&] { choose({3, 0, 3}); }, fails_saying("3 devices were asked for, but only 2"));
  request_.id = 3;
  EXPECT_THAT([&] { choose(); }, fails_saying("no device with id 3"));
}

TEST_F(DeviceChoice, WithoutACountProcessesSpreadFromTheId) {
  request_.id = 1;
  EXPECT_EQ(choose({0, 0, 3}).info.name, "big 1");
  EXPECT_EQ(choose({0, 1, 3}).info.name, "big 2");
  EXPECT_EQ(choose({0, 2, 3}).info.name, "big 1");
}

TEST_F(DeviceChoice, TheFirstProcessGetsTheIdEvenIfABetterDeviceFollows) {
  request_.id = 0;
  EXPECT_EQ(choose({2, 0, 2}).info.name, "small");
  EXPECT_EQ(choose({2, 1, 2}).info.name, "big 1");
}

TEST_F(DeviceChoice, DevicesBeyondTheProcessesNeedNotExist) {
  EXPECT_EQ(choose({8, 0, 1}).info.name, "big 1");
  EXPECT_EQ(choose({8, 2, 3}).info.name, "small");
  EXPECT_THAT([&] { choose({8, 0, 4}); }, fails_saying("8 devices were asked for, but only 3"));
}

TEST_F(DeviceChoice, APlatformMeansOpenClWhereThereIsAny) {
  request_.platform = 1;
  EXPECT_EQ(choose().info.name, "card");
  request_.platform = 9;
  EXPECT_THAT([&] { choose(); }, fails_saying("there is no platform 9"));
  opencl_.clear();
  EXPECT_EQ(choose().info.name, "big 1");
  EXPECT_THAT(choose().notes, testing::ElementsAre("platform has no effect under CUDA"));
}

TEST_F(DeviceChoice, AVendorsGpusAreTakenWhereThereAreAny) {
  EXPECT_THAT(choose({0, 0, 1, "amd"}).notes, testing::ElementsAre(testing::HasSubstr("finds no amd GPU")));
  add_amd_cards(1);
  EXPECT_EQ(choose({0, 0, 1, "amd"}).info.name, "amd 0");
  EXPECT_EQ(choose({0, 0, 1, "nvidia"}).info.name, "big 1");
}

TEST_F(DeviceChoice, TheCountAndTheIdNarrowThePlatforms) {
  add_amd_cards(4);
  EXPECT_EQ(choose({4, 1, 4}).info.name, "amd 1");
  cuda_.clear();
  EXPECT_EQ(choose().info.name, "card");
  EXPECT_EQ(choose({2, 0, 2}).info.name, "amd 0");
  request_.id = 1;
  EXPECT_EQ(choose().info.name, "amd 1");
}

TEST_F(DeviceChoice, ACpuDoesNotStandInForAMissingGpu) {
  opencl_.push_back(device(geryon::Api::opencl, 0, 3, "fourth cpu", false, 256));
  request_.id = 3;
  EXPECT_THAT([&] { choose(); }, fails_saying("no device with id 3"));
}

TEST_F(DeviceChoice, AGpuWithoutDoublesServesOnlySinglePrecision) {
  add_amd_cards(1);
  opencl_[1].has_double = false;
  request_ = {Api::opencl, Precision::mixed, std::nullopt, std::nullopt};
  EXPECT_EQ(choose().info.name, "amd 0");
  request_.precision = Precision::single;
  EXPECT_EQ(choose().info.name, "card");
}

TEST_F(DeviceChoice, ADeviceThatIsTakenIsPassedOver) {
  taken_ = {"big 1"};
  EXPECT_EQ(choose({1}).info.name, "big 2");
  EXPECT_THAT(choose().notes, testing::ElementsAre("device 1 is passed over: it is busy"));
  taken_.insert("big 2");
  EXPECT_EQ(choose().info.name, "small");
}

TEST_F(DeviceChoice, ARequestBeatsTheEnvironment) {
  setenv("MDACCEL_API", "opencl", 1);
  setenv("MDACCEL_PRECISION", "double", 1);
  EXPECT_EQ(choose().info.name, "card");
  EXPECT_EQ(choose().precision, Precision::full);
  request_ = {Api::cuda, Precision::single, std::nullopt, std::nullopt};
  EXPECT_EQ(choose().info.name, "big 1");
  EXPECT_EQ(choose().precision, Precision::single);
}

TEST_F(DeviceChoice, FailuresNameTheirCause) {
  request_.precision = Precision::mixed;
  for (geryon::DeviceInfo& card : cuda_) card.has_double = false;
  opencl_[1].has_double = false;
  EXPECT_THAT([&] { choose(); }, fails_saying("choose single precision"));
  cuda_.clear();
  opencl_.clear();
  EXPECT_THAT([&] { choose(); }, fails_saying("found no device. cuda: no driver. hip: no driver. opencl: no driver."));
  setenv("MDACCEL_API", "metal", 1);
  EXPECT_THAT([&] { choose(); }, fails_saying("MDACCEL_API: unknown API 'metal'"));
}

}  // namespace
}  // namespace mdaccel::test
