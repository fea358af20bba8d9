// A style must do the same under its plain name and with /gpu.
#include <fstream>
#include <regex>

#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string without_suffixes(const std::string& input) { return std::regex_replace(input, std::regex("/gpu"), ""); }

class StyleNames : public BesideCpu {
 protected:
  /// The CPU gets the plain names. Of two accelerated instances, one has the suffix on and one has not.
  void everywhere(const std::string& input) {
    cpu_.run(without_suffixes(input));
    device_.run(input);
    unsuffixed_.run(input);
  }

  void expect_same_everywhere(const std::vector<std::string>& values) {
    for (Lammps* lammps : {&device_, &unsuffixed_}) {
      for (const std::string& value : values) {
        const double expected = cpu_.evaluate(value);
        EXPECT_NEAR(lammps->evaluate(value), expected, drift_tolerance() * std::abs(expected)) << value;
      }
    }
  }

  std::string file(const char* name) const { return folder_.path() / name; }

  Lammps unsuffixed_{{"-pk", "gpu", "0", "api", name_of(GetParam().api), "precision", name_of(GetParam().precision)}};
  const std::string named_fluid_ = std::string(fluid) + "pair_style lj/cut/gpu 2.5\npair_coeff * * 1 1\n";
  TemporaryFolder folder_;
};

TEST_P(StyleNames, ConstructorsSeeThePlainName) {
  everywhere(named_fluid_ + R"(
    fix 1 all nve/gpu
    fix 2 all deform/gpu 1 x scale 1.1 y volume z volume
    compute each all pe/atom/gpu
    compute sum all reduce/gpu sum c_each
    thermo_style custom step lx ly vol c_sum
    run 10)");
  expect_same_everywhere({"ly", "vol", "c_sum"});
  EXPECT_THAT([&] { unsuffixed_.run("fix 3 all nve/gpu extra"); }, fails_saying("Unsupported additional arguments"));
}

TEST_P(StyleNames, AComputeKnowsOneThatIsDefinedAfterIt) {
  both(std::string("atom_style sphere\n") + std::regex_replace(fluid, std::regex("mass .*"), "") + R"(
    region half block 0 2.6 INF INF INF INF
    compute spheres all temp/sphere bias inside
    compute inside all temp/region half
    thermo_style custom step c_spheres
    run 0)");
  expect_same_value("c_spheres");
}

TEST_P(StyleNames, AFixKnowsOneThatIsDefinedAfterIt) {
  device_.run(part("water") + R"(
    pair_style zero 4
    pair_coeff * *
    fix bath all temp/csld 300 300 100 1
    fix rigid all shake/gpu 1e-4 20 0 b 1 a 1)");
  EXPECT_THAT([&] { device_.run("run 0"); }, fails_saying("not compatible with fix rattle or fix shake"));
}

TEST_P(StyleNames, CommandsFindAForceStyleUnderEitherName) {
  everywhere(named_fluid_ + R"(
    variable weaker equal 1-0.01*step
    fix 1 all nve/gpu
    fix depth all adapt 1 pair lj/cut epsilon 1 1 v_weaker
    fix size all adapt 1 pair lj/cut/gpu sigma 2 2 v_weaker
    compute plain all pair lj/cut
    compute full all pair lj/cut/gpu
    thermo_style custom step pe c_plain c_full
    velocity all scale 2.0
    run 5)");
  expect_same_everywhere({"pe", "c_plain", "c_full"});
}

TEST_P(StyleNames, AHybridKeepsAStyleUnderBothNamesApart) {
  const std::string input = std::string(fluid) + R"(
    pair_style hybrid/overlay lj/cut 2.5 lj/cut/gpu 2.5
    pair_coeff * * lj/cut 1 1
    pair_coeff * * lj/cut/gpu 3 1
    compute weak all pair lj/cut
    compute strong all pair lj/cut/gpu
    thermo_style custom step c_weak c_strong
    run 0)";
  unsuffixed_.run(input);
  EXPECT_NEAR(unsuffixed_.evaluate("c_strong/c_weak"), 3, drift_tolerance());
}

TEST_P(StyleNames, StylesCanBeGivenAgain) {
  // The pair style keeps its coefficients and its shift.
  const std::string again = R"(
    pair_style lj/cut/gpu 2.3
    fix 1 all nvt/gpu temp 2 2 0.3
    fix tether all spring/self/gpu 2
  )";
  everywhere(named_fluid_ + "pair_modify shift yes\n" + again + again + "run 2" + again + "write_restart " +
             file("restart") + again + "run 4 every 2 'pair_style lj/cut/gpu 2.4' 'fix 1 all nvt/gpu temp 1 1 0.3'");
  expect_same_everywhere({"pe", "temp", "f_tether"});
  both("pair_style lj/cut 2.5\nfix 1 all nvt temp 3 3 0.3\nsuffix off\nfix 1 all nvt temp 2 2 0.3\nrun 2");
  expect_same_atoms();
}

TEST_P(StyleNames, FilesHavePlainNames) {
  const std::string input = part("water") + R"(
    pair_style lj/cut/coul/cut/gpu 5
    pair_coeff * * 0.01 1
    bond_style harmonic/gpu
    bond_coeff 1 450 1.0
    angle_style hybrid harmonic/gpu
    angle_coeff 1 harmonic/gpu 55 109.47
    fix 1 all nvt/gpu temp 300 300 100
    fix tether all spring/self/gpu 2
  )";
  for (Lammps* lammps : {&device_, &unsuffixed_}) {
    lammps->run(input);
    for (const char* command : {"write_data", "write_coeff", "write_restart"}) {
      lammps->run(command + (" " + file(command)));
      EXPECT_THAT(text_of(file(command)), HasSubstr("lj/cut/coul/cut")) << command;
      EXPECT_EQ(text_of(file(command)).find("/gpu"), std::string::npos) << command;
    }
    lammps->run("angle_coeff 1 harmonic/gpu 50 109.47\nangle_style harmonic/gpu\nangle_coeff 1 50 109.47");
    lammps->run("angle_write 1 5 " + file("table") + " BEND");
    EXPECT_THAT(text_of(file("table")), HasSubstr("Angle potential harmonic for"));
    lammps->run("clear\nunits real\natom_style full\npair_style lj/cut/coul/cut/gpu 5\nbond_style harmonic/gpu");
    lammps->run("read_data " + file("write_data"));
    EXPECT_THAT(lammps->log(), Not(HasSubstr("differs from currently defined")));
  }
}

// A restart file has each name after its length, with the closing zero.
std::string restart_entry(const std::string& name) {
  const int length = static_cast<int>(name.size()) + 1;
  return std::string(reinterpret_cast<const char*>(&length), sizeof(length)) + name + '\0';
}

TEST_P(StyleNames, FixesContinueFromARestartFileWithEitherName) {
  const std::string fixes = "fix 1 all nvt/gpu temp 1 1 0.3\nfix tether all spring/self/gpu 2\n";
  cpu_.run(fluid + without_suffixes(fixes) + "run 20\nwrite_restart " + file("plain"));
  std::string bytes = text_of(file("plain"));
  for (const std::string name : {"nvt", "spring/self", "lj/cut"})
    bytes.replace(bytes.find(restart_entry(name)), restart_entry(name).size(), restart_entry(name + "/gpu"));
  std::ofstream(file("suffixed"), std::ios::binary) << bytes;
  const auto continuation = [&](const char* name) {
    return "clear\nread_restart " + file(name) + "\n" + fixes + "thermo_style custom step f_1 f_tether\nrun 5";
  };
  cpu_.run(without_suffixes(continuation("plain")));
  for (const char* name : {"plain", "suffixed"}) {
    device_.run(without_suffixes(continuation(name)));
    unsuffixed_.run(continuation(name));
    expect_same_everywhere({"f_1", "f_tether"});
  }
}

MDACCEL_INSTANTIATE(StyleNames, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
