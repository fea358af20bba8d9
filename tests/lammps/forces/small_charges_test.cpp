// Which charges kspace_style pppm/cg leaves off the mesh.
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

// Half of the atoms begin below the threshold.
const std::string salt = "atom_style charge\n" + std::string(fluid) + R"(
  variable charge atom (1-2*(id%2))*(0.2+0.6*(id%4>1))
  set group all charge v_charge
  pair_style lj/cut/coul/long 2.5
  pair_coeff * * 1 1
  pair_modify table 0
  kspace_style pppm/cg 1e-3 0.3
  fix 1 all nve
  neigh_modify every 5 check no
)";

using SmallCharges = BesideCpu;

TEST_P(SmallCharges, AChargeThatHasGrownCountsFromTheNextRebuild) {
  both(salt + "variable grown equal 0.2+0.1*step\ngroup some id 1 4\nfix 2 some adapt 1 atom charge v_grown");
  for (const char* run : {"run 4", "reset_timestep 0\nrun 7"}) {
    both(run);
    expect_same_atoms();
    expect_same_value("elong");
  }
  EXPECT_THAT(device_.log(), testing::ContainsRegex("on device: [^\n]*kspace pppm/cg"));
}

TEST_P(SmallCharges, GroupsInteractThroughTheLargeOnes) {
  both(salt + R"(
    group some id 1:99
    group others subtract all some
    compute on_device some group/group others pair no kspace yes
    suffix off
    compute on_host some group/group others pair no kspace yes
    thermo_style custom step c_on_device c_on_host
    run 7)");
  for (const char* value : {"c_on_device", "c_on_host"}) expect_same_value(value);
}

MDACCEL_INSTANTIATE(SmallCharges, Precision::mixed, Precision::full);

}  // namespace
}  // namespace mdaccel::test
