// Compute chunk/atom, fix ave/chunk and the computes of chunks, beside the CPU's.
#include <iterator>
#include <sstream>

#include "tests/support/engine.h"
#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

// 432 charged atoms in chains of six.
const std::string chains_in_a_box = part("chains") + R"(
  bond_style harmonic
  bond_coeff * 100 1.0
  pair_style lj/cut 1.122462
  pair_coeff * * 1.0 1.0
  mass 2 2.5
  group most id 1:400
  group one type 1
  thermo 10
  fix move all nve
)";

class ChunksOnDevice : public ResidentFixes {
 protected:
  /// Both sides write the file `name` of a command to their own.
  void add(const std::string& command, const std::string& name) {
    names_.push_back(name);
    cpu_.run(command + " format ' %.15g' file cpu." + name);
    device_.run(command + " format ' %.15g' file device." + name);
  }

  /// Adds a fix ave/chunk with its own compute chunk/atom.
  void profile(const std::string& chunks, const std::string& values, const std::string& intervals = "2 3 10") {
    const std::string name = "p" + std::to_string(names_.size());
    both("compute " + name + " " + chunks.substr(0, chunks.find(' ')) + " chunk/atom" +
         chunks.substr(chunks.find(' ')));
    add("fix " + name + " all ave/chunk " + intervals + " " + name + " " + values, name);
  }

  /// Adds a compute, and a fix that writes all its rows.
  void series(const std::string& compute, const std::string& columns = "[*]") {
    const std::string name = "s" + std::to_string(names_.size());
    both("compute " + name + " " + compute);
    add("fix " + name + " all ave/time 5 2 10 c_" + name + columns + " mode vector", name);
  }

  /// Numbers may differ by rounding, beside the largest in their column, and all else must be the same text.
  void expect_same_files() {
    for (const std::string& name : names_) {
      const auto expected = lines_of("cpu." + name), found = lines_of("device." + name);
      ASSERT_EQ(found.size(), expected.size()) << name;
      ASSERT_GT(expected.size(), 4U) << name;
      std::map<std::size_t, double> sizes;
      for (const auto& line : expected) {
        for (std::size_t k = 0; k < line.size(); ++k) {
          const double size = std::abs(std::strtod(line[k].c_str(), nullptr));
          if (size < 1e20) sizes[k] = std::max(sizes[k], size);
        }
      }
      for (std::size_t row = 0; row < expected.size(); ++row) {
        ASSERT_EQ(found[row].size(), expected[row].size()) << name << ", line " << row + 1;
        for (std::size_t k = 0; k < expected[row].size(); ++k) {
          if (found[row][k] == expected[row][k]) continue;
          ASSERT_NEAR(std::stod(found[row][k]), std::stod(expected[row][k]), 1e-9 * sizes[k])
              << name << ", line " << row + 1 << ", word " << k + 1;
        }
      }
    }
  }

  void run_and_compare(const std::string& run = "run 30") {
    both(run);
    EXPECT_EQ(steps_with_copies(), 1) << device_.log().substr(device_.log().rfind("on host:"), 400);
    expect_same_files();
  }

 private:
  static std::vector<std::vector<std::string>> lines_of(const std::string& file) {
    std::vector<std::vector<std::string>> lines;
    std::istringstream text(text_of(file));
    for (std::string line; std::getline(text, line);) {
      std::istringstream words(line);
      lines.emplace_back(std::istream_iterator<std::string>(words), std::istream_iterator<std::string>());
    }
    return lines;
  }

  InScratchFolder scratch_;
  std::vector<std::string> names_;
};

TEST_P(ChunksOnDevice, BinsOfEveryShapeFollowAChangingBox) {
  both(liquid + R"(
    fix 1 all npt temp 2 2 0.5 iso 5 5 1
    region moving sphere 2.5 2.5 2.5 2)");
  const std::string values = "vx density/number";
  profile("all bin/1d z center 0.7", values);
  profile("one bin/1d z 0.1 0.7 bound z 1 4 discard no", values + " norm sample");
  profile("all bin/1d z upper 0.3 units reduced bound z 0.2 0.8", values + " norm sample ave running");
  profile("all bin/2d y lower 2 x upper 1.5 discard yes region moving compress yes", values, "5 1 5");
  profile("all bin/3d x lower 0.2 y lower 0.25 z lower 0.1 units reduced", values + " ave window 2");
  profile("all bin/sphere 0.3 4.6 1 0.4 2.2 4 pbc yes discard yes", values + " norm none");
  profile("all bin/sphere 4 4 4 1 5 3 units box", values);
  profile("all bin/cylinder y lower 0.34 0.1 0.9 0.05 0.45 3 units reduced pbc yes", values + " norm sample");
  run_and_compare();
  expect_on_device("fix ave/chunk");
  expect_on_device("compute chunk/atom");
}

TEST_P(ChunksOnDevice, ReducedBinsFollowATiltingBox) {
  both(liquid + R"(
    change_box all triclinic xy final 1 xz final -0.7 yz final 0.5 remap
    fix 1 all nvt/sllod temp 2 2 0.5
    fix 2 all deform 1 xy erate 0.5 z erate 0.1 remap v
    compute flow all temp/deform)");
  profile("all bin/2d x lower 0.25 y lower 0.25 units reduced", "temp density/mass bias flow norm sample");
  profile("all bin/sphere 0.5 0.5 0.5 0 0.45 4 units reduced pbc yes", "mass");
  run_and_compare();
}

TEST_P(ChunksOnDevice, IdsComeFromTypesMoleculesComputesAndVariables) {
  both(chains_in_a_box + R"(
    region half block INF 4 INF INF INF INF units box
    compute kinetic all ke/atom
    compute clusters all cluster/atom 1.05
    fix first all store/state 0 x
    variable sparse atom 1000003*floor(3*vx))");
  profile("most type", "fz");
  profile("most molecule", "fz");
  profile("all molecule region half", "fz");
  profile("all molecule region half compress yes ids nfreq", "fz");
  profile("all molecule limit 9 max discard no", "fz");
  profile("all molecule limit 80 exact", "fz");
  profile("all c_kinetic", "fz");
  profile("all c_kinetic ids once nchunk once", "fz");
  profile("all c_clusters compress yes", "fz");
  profile("all f_first", "fz");
  profile("most v_sparse compress yes discard no", "fz");
  profile("all v_sparse compress yes ids nfreq", "fz ave running");
  run_and_compare();
}

TEST_P(ChunksOnDevice, AveragesEveryKindOfValueOverWindowsThatSpanRuns) {
  both(liquid + R"(
    compute stream all temp/profile 1 0 0 z 3
    fix 1 one nvt temp 2 2 0.5
    fix_modify 1 temp stream
    fix 2 two nve
    fix kept all store/force
    compute drift two temp/com
    compute kinetic two ke/atom
    variable tiny atom 1e-250*x*vy
    variable spread atom 10^(20*floor(z)+0.5))");
  const std::string slabs = "all bin/1d z lower 1 units box";
  profile(slabs, "vy fz mass density/mass c_kinetic f_kept[2] v_tiny v_spread", "1 9 10");
  profile(slabs, "temp bias stream adof 2 cdof 1", "2 5 10");
  profile(slabs + " ids nfreq", "temp vx bias drift norm sample cdof -1", "2 5 10");
  profile(slabs, "temp vx norm none ave running overwrite", "1 1 1");
  run_and_compare("run 14");
  run_and_compare("run 3 pre no\nrun 1\nrun 12");
  expect_same_atoms();
  expect_same_value("f_p0[2][4]");
}

TEST_P(ChunksOnDevice, SumsKeepTheDigitsOfEachChunkAndItsInfinities) {
  both(liquid + R"(
    fix 1 all nve
    compute types all chunk/atom type
    variable uneven atom (1+x)*10^(500*type-750)
    variable falling atom -exp(1000*(type==2))
    compute sums all reduce/chunk types sum v_uneven v_falling
    thermo_style custom step c_sums[1][1] c_sums[2][1] c_sums[1][2] c_sums[2][2]
    run 10)");
  for (const char* sum : {"c_sums[1][1]", "c_sums[2][1]", "c_sums[1][2]"})
    EXPECT_NEAR(device_.evaluate(sum) / cpu_.evaluate(sum), 1, 1e-12) << sum;
  EXPECT_EQ(device_.evaluate("c_sums[2][2]<-1e308"), 1);
  expect_on_device("compute reduce/chunk");
}

TEST_P(ChunksOnDevice, ComputesGiveARowForEachChunk) {
  both(chains_in_a_box + R"(
    compute chains all chunk/atom molecule
    compute pairs all chunk/atom molecule ids once
    variable two atom floor((id+1)/2)
    compute dimers all chunk/atom v_two nchunk once
    compute cells all chunk/atom bin/2d x lower 0.25 y lower 0.1 units reduced compress yes
    compute kinetic all ke/atom
    compute plane one temp/partial 1 1 0
    variable depth atom -z)");
  for (const char* style : {"com", "vcm", "msd", "angmom", "omega", "inertia", "torque", "dipole"})
    series(std::string("most ") + style + "/chunk chains");
  series("all com/chunk pairs");
  series("all omega/chunk dimers");
  series("most dipole/chunk chains geometry");
  series("all gyration/chunk chains", "");
  series("all gyration/chunk chains tensor");
  series("all gyration/shape/chunk s12");
  series("all temp/chunk chains temp kecom internal com yes cdof -3");
  series("most temp/chunk chains internal temp bias plane");
  series("one property/chunk cells count id coord2");
  for (const char* mode : {"sum", "min", "max"})
    series(std::string("most reduce/chunk chains ") + mode + " c_kinetic v_depth");
  both(R"(
    compute centers one chunk/spread/atom chains c_s0[*] c_s11
    variable arm atom (x-c_centers[1])*c_centers[4])");
  series("all reduce/chunk chains sum v_arm", "");
  profile("all molecule", "vx", "5 1 5");
  both("compute speeds all chunk/spread/atom chains f_p21[2]");
  series("all reduce/chunk pairs max c_speeds", "");
  both("thermo_style custom step c_s14 c_s14[4] c_s15");
  run_and_compare("run 20");
  for (const char* value : {"c_s14", "c_s14[4]", "c_s15"}) expect_same_value(value);
  for (const char* style : {"angmom", "com", "dipole", "gyration", "gyration/shape", "inertia", "msd", "omega",
                            "property", "reduce", "temp", "torque", "vcm"})
    expect_on_device(std::string("compute ") + style + "/chunk");
  expect_on_device("compute chunk/spread/atom");
}

TEST_P(ChunksOnDevice, SamplesCostNoWaitAndRepeatTheirBits) {
  const std::string system = liquid + "fix 1 all npt temp 2 2 0.5 iso 5 5 1\nthermo 0\n";
  const std::string sampling = R"(
    compute layers all chunk/atom bin/1d z lower 0.25 units reduced
    fix 2 all ave/chunk 1 60 60 layers vx density/number norm sample file bits format " %a"
  )";
  const auto waits_in = [&](const std::string& input) {
    device_.run("clear\n" + input + "run 60");
    return device_.last_numbers("the host waited (\\d+) times for the device").at(0);
  };
  EXPECT_LE(waits_in(system + sampling), waits_in(system) + 4);
  const std::string first = text_of("bits");
  EXPECT_THAT(first, HasSubstr("\n60 4 500\n"));
  waits_in(system + sampling);
  EXPECT_EQ(text_of("bits"), first);
}

TEST_P(ChunksOnDevice, StoredIdsFollowAtomsThatComeAndGoInAPlane) {
  both(R"(
    dimension 2
    atom_modify map yes
    lattice hex 0.7
    region box block 0 12 0 8 -0.5 0.5
    create_box 1 box
    create_atoms 1 box
    mass 1 1
    velocity all create 2 77 loop geom
    pair_style lj/cut 2.5
    pair_coeff * * 1 1
    neigh_modify every 1 delay 0 check yes
    fix 1 all nve
    fix 2 all evaporate 7 5 box 11)");
  const std::string cells = "all bin/2d x 0.1 3 y 0.1 2 ids ";
  profile(cells + "nfreq", "temp density/number", "2 5 10");
  profile(cells + "once", "vy", "2 5 10");
  both("compute cells all chunk/atom bin/2d x 0.1 3 y 0.1 2 ids once");
  series("all vcm/chunk cells");
  both("run 30");
  expect_on_device("fix ave/chunk");
  expect_same_files();
}

TEST_P(ChunksOnDevice, DisplacementsContinueFromARestartFile) {
  const std::string wander =
      "compute chains all chunk/atom molecule\ncompute wander all msd/chunk chains\n"
      "thermo_style custom step c_wander[7][4]\nrun 10\n";
  both(chains_in_a_box + wander + "write_restart saved\nclear\nread_restart saved\nfix move all nve\n" + wander);
  expect_on_device("compute msd/chunk");
  expect_same_value("c_wander[7][4]");
}

TEST_P(ChunksOnDevice, SpreadValuesDriveAForceInRunsAndMinimizations) {
  both(chains_in_a_box + R"(
    compute chains all chunk/atom molecule
    compute centers all com/chunk chains
    compute own all chunk/spread/atom chains c_centers[1]
    compute place all property/atom xu
    variable pull atom 3*(c_own-c_place)
    variable work atom 1.5*(c_own-c_place)^2
    fix tether all addforce v_pull 0 0 energy v_work
    run 20)");
  expect_on_device("fix addforce");
  EXPECT_EQ(steps_with_copies(), 1);
  expect_same_atoms();
  both("fix_modify tether energy yes\nminimize 0 0 5 50");
  expect_same_atoms();
}

TEST_P(ChunksOnDevice, StylesOnTheHostShareTheChunksAndCopyOnlyForTheirSamples) {
  both(liquid + "fix 1 all nve\nvariable noise atom random(0,1,7)*0+x");
  profile("all bin/1d z lower 0.2 ids nfreq", "vx", "1 2 40");
  add("fix hosts all ave/chunk 1 2 40 p0 v_noise", "hosts");
  both("thermo 0\nrun 80");
  EXPECT_THAT(device_.log(), HasSubstr("on host: fix ave/chunk"));
  EXPECT_EQ(steps_with_copies(), 4);
  expect_same_files();
}

TEST_P(ChunksOnDevice, FixesOnTheHostGetWhatTheCpuStylesLeaveBehind) {
  both(chains_in_a_box + R"(
    compute chains all chunk/atom molecule
    compute inner all temp/chunk chains com yes
    fix bath all temp/berendsen 1 1 0.1
    fix_modify bath temp inner
    thermo_style custom step c_inner)");
  // LAMMPS leaves this number uninitialized, and the thermostat acts only if it is at least 1.
  for (Lammps* side : {&cpu_, &device_}) engine_of(*side).modify->get_compute_by_id("inner")->dof = 1;
  both("run 20");
  expect_same_atoms();
  both("compute centers all com/chunk chains\nfix tether all spring/chunk 50 chains centers\nrun 10");
  expect_same_atoms();
  expect_same_value("c_inner");
}

MDACCEL_INSTANTIATE(ChunksOnDevice, Precision::full);

using ChunksInMixedPrecision = ChunksOnDevice;

// Only here does a step with energies look for a float that has overflowed.
TEST_P(ChunksInMixedPrecision, SamplesOfEnergiesCostNoWait) {
  const auto waits_in = [&](const std::string& sampling) {
    device_.run("clear\n" + liquid + "fix 1 all nvt temp 2 2 0.5\nthermo 0\n" + sampling + "run 40");
    return device_.last_numbers("the host waited (\\d+) times for the device").at(0);
  };
  EXPECT_LE(waits_in("compute energy all pe/atom\ncompute types all chunk/atom type\n"
                     "fix 2 all ave/chunk 1 40 40 types c_energy\n"),
            waits_in("") + 4);
  EXPECT_EQ(steps_with_copies(), 1);
}

MDACCEL_INSTANTIATE(ChunksInMixedPrecision, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
