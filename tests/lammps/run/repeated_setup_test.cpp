// A repeated `run 0`, as ASE and `run every` make them: what it costs, and that it misses no edit.
#include "lammps/core/bind/session.h"
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

const std::string small_alloy = R"(
  units metal
  atom_modify map yes
  lattice fcc 3.57
  region box block 0 4 0 4 0 4
  create_box 2 box
  create_atoms 1 box
  set atom 1*100 type 2
  displace_atoms all random 0.1 0.1 0.1 7 units box
  pair_style eam/alloy
  pair_coeff * * CuNi.eam.alloy Cu Ni
  velocity all create 1200 2718 loop geom
  fix move all npt temp 600 600 0.1 aniso 0 0 1.0
)";

class RepeatedSetup : public BesideCpu {
 protected:
  LAMMPS_NS::LAMMPS& instance() { return *static_cast<LAMMPS_NS::LAMMPS*>(device_.handle()); }

  /// Unlike the report's count of waits, these cover the set-up too.
  geryon::Counters counters() {
    // A dynamic cast would need type information that only the plugin has.
    const auto* fix = static_cast<LAMMPS_NS::FixGPU*>(instance().modify->get_fix_by_id("package_gpu"));
    return fix->session().context().device().counters();
  }
};

TEST_P(RepeatedSetup, SendsTheAtomsOnceAndLittleElse) {
  device_.run(small_alloy + "run 0\nrun 0");
  const geryon::Counters before = counters();
  device_.run("run 0");
  const geryon::Counters after = counters();
  // Each atom and ghost has a position, a type and EAM's fp. The tables alone would be over 50 kB.
  const std::size_t row_bytes = 3 * sizeof(double) + sizeof(int) + (GetParam().precision == Precision::full ? 8 : 4);
  const std::size_t rows = instance().atom->nlocal + instance().atom->nghost;
  EXPECT_LE(after.bytes_uploaded - before.bytes_uploaded, rows * row_bytes + 1000);
  EXPECT_LE(after.waits - before.waits, 7U);
  EXPECT_EQ(after.allocations, before.allocations);
  EXPECT_EQ(after.programs_compiled + after.programs_loaded, before.programs_compiled + before.programs_loaded);
}

TEST_P(RepeatedSetup, FollowsEachEdit) {
  both(small_alloy + "run 0");
  for (const char* edit : {"pair_coeff * * CuNi.eam.alloy Ni Cu", "set atom 7 x 1.1", "set atom 200*220 type 2",
                           "change_box all x scale 1.02 remap", "pair_coeff * * Cu_mishin1.eam.alloy Cu Cu",
                           "pair_coeff * * Cu_zhou.eam.alloy Cu Cu", "neighbor 4.0 bin\nset atom 7 x 1.2",
                           "pair_style eam\npair_coeff * * Cu_u3.eam", "pair_coeff * * Ni_u3.eam"}) {
    SCOPED_TRACE(edit);
    const double unedited = cpu_.thermo("pe");
    both(std::string(edit) + "\nrun 0");
    EXPECT_NE(cpu_.thermo("pe"), unedited);
    EXPECT_NEAR(device_.thermo("pe"), cpu_.thermo("pe"), GetParam().tolerance() * std::abs(cpu_.thermo("pe")));
    expect_same_atoms();
  }
}

TEST_P(RepeatedSetup, ARunWithoutSetupGoesOnFromItOnTheDevice) {
  for (const char* check : {"yes", "no"}) {
    SCOPED_TRACE(check);
    both("clear\n" + melt + "neigh_modify every 4 delay 0 check " + check + "\nrun 0\nrun 0 pre no");
    // Scripts move atoms through the library between such runs.
    for (Lammps* lammps : {&cpu_, &device_}) lammps->array("x")[7][0] += 0.1;
    both("velocity all scale 2.5\nrun 20 pre no");
    expect_same_atoms();
    EXPECT_EQ(device_.thermo("nbuild"), cpu_.thermo("nbuild"));
    EXPECT_EQ(steps_with_copies(), 1);
  }
}

MDACCEL_INSTANTIATE(RepeatedSetup, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
