// `package gpu` and the report lines.
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Package = BesideCpu;

TEST_P(Package, NoSettingChangesThePhysics) {
  const std::string input = melt + "pair_coeff 2 2 0.5 0.9 2.0\nrun 30";
  cpu_.run(input);
  for (const char* setting : {"tpa 4 blocksize 32", "blocksize 96 split -2 gpuID -1 platform -1 binsize +0",
                              "binsize 3.1 newton off", "neigh no tpa 2", "device_type amdgpu",
                              "device_type custom,0,32,32,1,1,2,8,4,64,256,128,64,128,8,128,8,128,8,0"}) {
    SCOPED_TRACE(setting);
    Lammps tested(GetParam(), setting);
    tested.run(input);
    expect_same_atoms(tested);
    EXPECT_THAT(tested.log(), HasSubstr("mdaccel: on device: pair lj/cut"));
  }
}

TEST_P(Package, TwoRunsGiveTheSameBits) {
  Lammps second(GetParam());
  for (Lammps* lammps : {&device_, &second}) lammps->run(melt + "thermo 25\nrun 150");
  EXPECT_EQ(device_.per_atom("x"), second.per_atom("x"));
  EXPECT_EQ(device_.per_atom("v"), second.per_atom("v"));
  EXPECT_EQ(device_.thermo("press"), second.thermo("press"));
}

MDACCEL_ON_EVERY_TARGET(Package);

using Report = BesideCpu;

TEST_P(Report, SaysWhatRunsWhere) {
  device_.run(melt + "suffix off\nfix 2 all indent 1 sphere 0 0 0 1\ndump 1 all atom 1000 /dev/null\nrun 10");
  const std::string log = device_.log();
  EXPECT_THAT(log, HasSubstr(std::string(", ") + name_of(GetParam().api) +
                             ", mixed precision\n"
                             "mdaccel: on device: pair lj/cut, fix nve\n"
                             "mdaccel: on host: fix indent (every step), dump atom (every 1000 steps)\n"));
  EXPECT_THAT(log.substr(log.find("Loop time")),
              HasSubstr("mdaccel: 10 steps, 10 with atom data copied to the host\n"));
}

TEST_P(Report, ItsCountOfCopiesAgreesWithTheBytesMoved) {
  const auto bytes_to_host = [&] { return device_.last_numbers("(\\d+) to the host").at(0); };
  constexpr long bytes_per_copy = 500L * (3 * 24 + 8);
  device_.run(melt + "thermo 25\ndump 1 all atom 50 /dev/null\nrun 0");
  std::vector<long> bytes;
  for (const auto& [setting, copies] : {std::pair{"dump_modify 1 every 50", 4}, std::pair{"undump 1", 1}}) {
    device_.run(std::string(setting) + "\nrun 0");
    const long before = bytes_to_host();
    device_.run("run 200 pre no");
    EXPECT_EQ(steps_with_copies(), copies);
    bytes.push_back(bytes_to_host() - before);
  }
  // The rest is thermo sums, rebuild flags, and the positions from which the host rebuilds its ghosts.
  EXPECT_EQ(bytes[1] / bytes_per_copy, 1);
  constexpr double bytes_per_snapshot = 500 * 24;
  EXPECT_EQ(std::lround(static_cast<double>(bytes[0] - bytes[1]) / bytes_per_snapshot), 4);
}

TEST_P(Report, ComesOnceForEveryKindOfRun) {
  device_.run(melt + "run 5\nrun 5 pre no post no\nminimize 0 0 3 100\nrun_style respa 2 2\nrun 4");
  const std::string log = device_.log();
  const auto count = [&](const std::string& words) {
    int found = 0;
    for (auto at = log.find(words); at != std::string::npos; at = log.find(words, at + 1)) ++found;
    return found;
  };
  EXPECT_EQ(count("mdaccel: on device: pair lj/cut"), 4);
  EXPECT_EQ(count("with atom data copied"), 4);
}

TEST_P(Report, AStyleThatTheDeviceCannotRunIsOnTheHost) {
  both(melt + "run_style respa 2 2 inner 1 1.4 1.8 outer 2\nrun 10");
  expect_same_atoms();
  EXPECT_THAT(device_.log(), HasSubstr("mdaccel: on device: none\nmdaccel: on host: pair lj/cut (every step)"));
}

TEST_P(Report, SettingsWithoutEffectGetANote) {
  Lammps tested(GetParam(), "split 0.5 omp 4 pair/only on");
  tested.run(melt + "run 1");
  EXPECT_THAT(tested.log(), HasSubstr("mdaccel: note: split has no effect"));
  EXPECT_THAT(tested.log(), HasSubstr("mdaccel: on device: pair lj/cut\nmdaccel: on host: fix nve (every step)"));
}

TEST_P(Report, WithoutTheSuffixThereIsNone) {
  cpu_.run(melt + "run 1");
  EXPECT_THAT(cpu_.log(), Not(HasSubstr("mdaccel:")));
}

TEST_P(Report, TheSuffixCommandAloneIsEnough) {
  cpu_.run("suffix gpu\n" + melt + "run 20");
  EXPECT_THAT(cpu_.log(), HasSubstr("mdaccel: on device: pair lj/cut, fix nve"));
  EXPECT_THAT(cpu_.last_numbers("(\\d+) steps, (\\d+) with"), ElementsAre(20, 1));
}

MDACCEL_INSTANTIATE(Report, Precision::mixed);

TEST(PackageValues, ABlockSizeIsRoundedToWhatTheKernelsTake) {
  for (const auto& [wanted, size] : {std::pair{"16", "32"}, std::pair{"96", "64"}, std::pair{"192", "128"}}) {
    Lammps lammps;
    lammps.run(std::string("package gpu 1 blocksize ") + wanted + "\nlog none");
    EXPECT_THAT(lammps.log(), HasSubstr(std::string("note: blocks have ") + size + " threads in place of " + wanted));
  }
}

TEST(PackageValues, EachCommandStartsFromTheDefaults) {
  Lammps lammps;
  lammps.run("package gpu 1 pair/only on\npackage gpu 99\nsuffix gpu\n" + melt + "run 0");
  EXPECT_THAT(lammps.log(), HasSubstr("mdaccel: on device: pair lj/cut, fix nve"));
}

TEST(PackageErrors, NameTheKeywordAndWhatToTry) {
  Lammps lammps;
  const auto refuses = [&](const std::string& arguments, const char* words) {
    EXPECT_THAT([&] { lammps.run("package gpu " + arguments); }, fails_saying(words)) << arguments;
  };
  refuses("", "needs the number of devices");
  refuses("two", "Ngpu: 'two' is not a whole number");
  refuses("1 gpuID -2", "gpuID: '-2' is not a whole number of at least -1");
  refuses("1 blocksize 0", "blocksize: '0'");
  refuses("1 gpuID 57", "no device with id 57");
  refuses("1 colour red", "unknown package gpu keyword 'colour'; use one of api binsize");
  refuses("1 tpa", "tpa: its value is missing");
  refuses("1 tpa 3", "not a power of two");
  refuses("1 blocksize 1048576", "too large");
  refuses("1 precision half", "use single, mixed or double");
  refuses("1 device_type custom,1,2", "19 values");
  refuses("1 newton maybe", "neither yes/on nor no/off");
  refuses("1 fft both", "not auto, device, apart or host");
  refuses("1 device_type nofp64 precision mixed", "nofp64 has no double-precision arithmetic");
  refuses("1 split 7", "split: '7'");
  lammps.run("package gpu 1\nsuffix gpu\n" + melt + "run 1");
}

}  // namespace
}  // namespace mdaccel::test
