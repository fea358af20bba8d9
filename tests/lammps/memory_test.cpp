// Lists that take several buffers, and systems that do not fit.
#include "exceptions.h"
#include "lammps/core/host/host.h"
#include "tests/support/lammps_instance.h"
#include "tests/support/variable_in_environment.h"

namespace mdaccel::test {
namespace {

const std::string with_atom_energies = R"(
  compute energy all pe/atom
  compute total all reduce sum c_energy
  thermo_style custom step pe press c_total
  run 12
)";

std::string hot_crystal(const std::string& lattice, int cells, const std::string& pair_commands) {
  const std::string edge = " 0 " + std::to_string(cells);
  return "units metal\nlattice " + lattice + "\nregion box block" + edge + edge + edge + R"(
    create_box 1 box
    create_atoms 1 box
    mass 1 28
    velocity all create 3000 2718 loop geom
    neigh_modify every 5 delay 0 check no
    fix 1 all nve
  )" + pair_commands +
         "\n";
}

class ListInPieces : public OnTarget {
 protected:
  /// `limit` must leave room for every array but the list.
  static void expect_same_bits(const std::string& input, int limit, const std::string& package = "") {
    Lammps cpu;
    cpu.run(input + with_atom_energies);
    Lammps whole(GetParam(), package);
    whole.run(input + with_atom_energies);
    const VariableInEnvironment small_buffers("MDACCEL_BUFFER_LIMIT", std::to_string(limit));
    Lammps cut(GetParam(), package);
    cut.run(input + with_atom_energies);

    const long neighbors = cpu.last_numbers("Total # of neighbors = (\\d+)").at(0);
    ASSERT_GT(neighbors * sizeof(int), limit) << "the list would fit one buffer";
    EXPECT_LT(relative_error(cut.per_atom("f"), cpu.per_atom("f")), 2e-3);
    for (const char* name : {"x", "v", "f"}) EXPECT_TRUE(cut.per_atom(name) == whole.per_atom(name)) << name;
    for (const char* formula : {"pe", "press", "c_total"}) EXPECT_EQ(cut.evaluate(formula), whole.evaluate(formula));
  }
};

TEST_P(ListInPieces, GivesTheSameBitsWithAFieldPass) {
  expect_same_bits(hot_crystal("fcc 3.615", 7, "pair_style eam\npair_coeff * * Cu_u3.eam"), 200'000, "tpa 2");
}

TEST_P(ListInPieces, GivesTheSameBitsWithThreeBodies) {
  expect_same_bits(hot_crystal("diamond 5.43", 6, "pair_style tersoff\npair_coeff * * Si.tersoff Si\nneighbor 4.5 bin"),
                   400'000);
}

TEST_P(ListInPieces, GivesTheSameBitsWithTheHostsLists) {
  expect_same_bits(melt + "neighbor 2.0 bin\n", 300'000, "neigh no");
}

// Only some threads of a block then store a result.
TEST_P(ListInPieces, GivesTheSameBitsWithSeveralThreadsForEachAtom) {
  expect_same_bits(melt + "neighbor 2.0 bin\n", 300'000, "tpa 4");
}

// The pair loop then sums the kinetic energy too.
TEST_P(ListInPieces, GivesTheSameBitsUnderAThermostat) {
  const std::string crystal = hot_crystal("fcc 3.615", 7, "pair_style eam\npair_coeff * * Cu_u3.eam");
  expect_same_bits(crystal + "unfix 1\nfix 1 all nvt temp 1000 1000 0.01\n", 200'000, "tpa 2");
}

// On NVIDIA's GPUs, warps build these.
TEST_P(ListInPieces, GivesTheSameBitsWithLongLists) { expect_same_bits(melt + "neighbor 2.0 bin\n", 300'000); }

MDACCEL_INSTANTIATE(ListInPieces, Precision::mixed);

class TooLarge : public OnTarget {
 protected:
  /// The same instance must then run with the short cutoff of `input`.
  static void expect_refusal(const std::string& input, const std::string& long_cutoff, const std::string& message) {
    Lammps device(GetParam());
    device.run(input + long_cutoff);
    EXPECT_THAT([&] { device.run("run 0"); }, fails_saying(message));
    device.run("pair_coeff * * 1 1 2.5\nrun 0");
    Lammps cpu;
    cpu.run(input + "run 0");
    EXPECT_NEAR(device.thermo("pe"), cpu.thermo("pe"), 1e-4 * std::abs(cpu.thermo("pe")));
  }
};

// The list would take 400 GB, and counting its entries an hour on a CPU.
TEST_P(TooLarge, TheDensityShowsItBeforeAnyWork) {
  expect_refusal(melt + "replicate 4 4 4\n", "pair_coeff 1 1 1 1 110", "MB more for a neighbor list");
}

TEST_P(TooLarge, APieceOfAListNamesTheLimitForOneBuffer) {
  const VariableInEnvironment small_buffers("MDACCEL_BUFFER_LIMIT", "200000");
  expect_refusal(melt, "pair_coeff * * 1 1 7", "for one buffer");
}

TEST_P(TooLarge, RunningOutOnTheHostIsAnErrorOfLammps) {
  const Lammps device(GetParam());
  const auto run_out = [&] {
    lammps::guarded(static_cast<LAMMPS_NS::LAMMPS*>(device.handle()), [] { throw std::bad_alloc(); });
  };
  EXPECT_THAT(run_out,
              testing::ThrowsMessage<LAMMPS_NS::LAMMPSException>(testing::HasSubstr("out of memory on the host")));
}

MDACCEL_INSTANTIATE(TooLarge, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
