// The fixes ave/atom, store/state and ave/histo, on the device and where they fall back to the host.
#include "lammps/core/host/host.h"
#include "tests/support/sampled_runs.h"

namespace mdaccel::test {
namespace {

class AtomAverages : public SampledRuns {
 protected:
  /// Returns the columns of thermo output with the statistics of a histogram and the counts in its bins.
  static std::string columns_of_histogram(const std::string& id, int bins) {
    std::string columns = " f_" + id + "[*]";
    for (int bin = 1; bin <= bins; ++bin) columns += fmt::format(" f_{}[{}][2]", id, bin);
    return columns;
  }

  const std::string moving_ = two_groups + "fix move all nve\ncompute kinetic all ke/atom\n";
};

TEST_P(AtomAverages, AnAverageMaySpanRuns) {
  expect_resident_run(moving_ + R"(
    compute stress all stress/atom NULL
    variable power atom vx*fx
    fix mean two ave/atom 2 4 10 x c_stress[1*2] v_power
    fix smooth all ave/atom 10 1 10 f_mean[4]
    compute sums all reduce sumsq f_mean[*] f_smooth)",
                      "c_sums[*]", "run 50\nthermo_style one\nrun 6\nrun 24");
  expect_listed_on_device({"fix ave/atom"});
  expect_same_rows("f_mean", 4);
  expect_same_rows("f_smooth", 1);
}

TEST_P(AtomAverages, StoredStatesFeedFormulasAndRestartFiles) {
  const InScratchFolder scratch;
  const std::string state = "fix state two store/state 7 xu ysu iz vy v_fastest com yes\n";
  const std::string fastest = "variable fastest atom ternary(vx>f_state[5],vx,f_state[5])\n";
  expect_same_run(moving_ + fastest + state + R"(
    fix start all store/state 0 x
    variable pull atom 0.1*(f_start-x)+f_state[4]
    fix tether all addforce v_pull 0 0
    compute sums all reduce sumsq f_state[*] f_start)",
                  "c_sums[*]", "restart 56 state\nrun 60");
  expect_listed_on_device({"fix store/state", "fix addforce", "compute reduce"});
  EXPECT_EQ(steps_with_copies(), 2);
  expect_same_rows("f_state", 5);
  Lammps restarted;
  restarted.run("read_restart state.56\n" + fastest + state);
  EXPECT_LT(relative_error(restarted.per_atom("f_state", 5), cpu_.per_atom("f_state", 5)), drift_tolerance());
}

TEST_P(AtomAverages, StoredComputesAreThoseOfTheirStep) {
  device_.run(moving_ + R"(
    compute energy all pe/atom
    fix state all store/state 3 c_energy
    compute sum all reduce sum f_state
    thermo_style custom step pe c_sum
    thermo_modify norm no
    run 12)");
  EXPECT_NEAR(device_.evaluate("c_sum"), device_.thermo("pe"), 1e-9);
}

TEST_P(AtomAverages, Histograms) {
  const std::string columns = columns_of_histogram("plain", 4) + columns_of_histogram("ends", 3) +
                              columns_of_histogram("weighted", 5) +
                              " f_fine[*] f_fine[170][2] f_fine[298][2] f_none[*]";
  expect_resident_run(moving_ + R"(
    region slab block 1 3 INF INF INF INF
    group slab dynamic all region slab
    group none empty
    fix plain slab ave/histo 2 4 10 -1 2 4 vx vy mode vector
    fix ends all ave/histo 5 1 5 1 3 3 c_kinetic mode vector beyond end ave running
    fix weighted two ave/histo/weight 2 5 10 2 6 3 x c_kinetic mode vector beyond extra ave window 2
    fix fine all ave/histo 1 10 10 -3 3 600 vz mode vector start 20
    fix none none ave/histo 10 1 10 0 1 2 x mode vector)",
                      columns, "run 50\nthermo_style one\nrun 6\nrun 4");
  for (const char* value : {"f_plain[1]", "f_plain[3]", "f_plain[2][2]", "f_weighted[2][2]"}) expect_same_value(value);
  expect_listed_on_device({"fix ave/histo", "fix ave/histo/weight"});
}

TEST_P(AtomAverages, OnTheHostTheyCopyOnlyForTheirSamples) {
  both(moving_ + R"(
    variable opaque atom vx+is_file(none)
    fix mean all ave/atom 1 2 20 v_opaque
    fix counts all ave/histo 1 2 20 -3 3 4 v_opaque mode vector start 30
    fix state all store/state 20 v_opaque
    fix heat all ave/histo 1 2 5 0 3 4 c_thermo_temp
    compute sums all reduce sumsq f_mean f_state
    fix series all ave/time 20 2 40 c_sums[*]
    run 40)");
  EXPECT_THAT(device_.log(), testing::HasSubstr("fix ave/atom is on the host because the input v_opaque"));
  expect_listed_on_device({"compute reduce"});
  EXPECT_EQ(steps_with_copies(), 4);
  for (const char* value : {"f_series[1]", "f_series[2]", "f_counts[2][2]", "f_heat[3]"}) expect_same_value(value);
}

TEST_P(AtomAverages, AHistogramMayBeFinishedOnTheHost) {
  both(moving_ + R"(
    variable speed atom vx
    fix counts all ave/histo 1 10 10 -3 3 4 v_speed mode vector
    run 5
    variable speed atom vx+is_file(none)
    run 5)");
  for (const char* value : {"f_counts[1]", "f_counts[4]", "f_counts[2][2]"}) expect_same_value(value);
}

TEST_P(AtomAverages, FollowAtomsThatComeAndGo) {
  expect_same_run("atom_modify sort 0 0\n" + moving_ + R"(
    region all block INF INF INF INF INF INF
    fix leave all evaporate 15 5 all 77
    compute memory all vacf
    compute size all gyration
    fix mean all ave/atom 5 10 50 vx
    fix state all store/state 20 xu
    compute sums all reduce sumsq f_mean f_state)",
                  "atoms c_memory[4] c_size c_sums[*]", "run 100");
  expect_listed_on_device({"fix ave/atom", "fix store/state", "compute vacf", "compute gyration"});
}

MDACCEL_INSTANTIATE(AtomAverages, Precision::full);

}  // namespace
}  // namespace mdaccel::test
