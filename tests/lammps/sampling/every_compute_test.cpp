// Walks the registry, so that no compute is on the device without a test that runs it.
#include "lammps/core/host/host.h"
#include "tests/support/conformance_styles.h"
#include "tests/support/engine.h"
#include "tests/support/fixes_ahead.h"

namespace mdaccel::test {
namespace {

// Holds a compute's command from its style on, and the indices of one of its values. A per-atom value is summed.
struct ComputeTrial {
  enum Kind { global, per_atom };
  std::string command;
  std::string indices = {};
  Kind kind = global;
};

// Holds an input, and the computes that are tried on it. No conformance case has them.
struct ComputeTrials {
  std::string input;
  std::vector<ComputeTrial> trials;
};

std::vector<ComputeTrials> trials_of_other_computes() {
  const std::string chains = "variable rows index 3\n" + part("chains") + R"(
    bond_style hybrid harmonic
    bond_coeff * harmonic 100 1.0
    angle_style hybrid harmonic
    angle_coeff * harmonic 5 120
    dihedral_style hybrid harmonic
    dihedral_coeff * harmonic 1 1 2
    improper_style hybrid harmonic
    improper_coeff * harmonic 2 10
    pair_style lj/cut 1.6
    pair_coeff * * 1.0 1.0
    region half block INF 5 INF INF INF INF units box
    fix 1 all nve
    compute chains all chunk/atom molecule
    compute centers all com/chunk chains
    compute sizes all gyration/chunk chains tensor
  )";
  return {{chains,
           {{"adf 4 * * * 0 1.5 0 1.5", "[3][2]"},
            {"angle", "[1]"},
            {"angmom/chunk chains", "[2][1]"},
            {"bond", "[1]"},
            {"chunk/spread/atom chains c_centers[1]", "", ComputeTrial::per_atom},
            {"cluster/atom 1.3", "", ComputeTrial::per_atom},
            {"dihedral", "[1]"},
            {"dipole/chunk chains", "[2][4]"},
            {"gyration/shape/chunk sizes", "[2][1]"},
            {"improper", "[1]"},
            {"inertia/chunk chains", "[2][1]"},
            {"ke"},
            {"momentum", "[1]"},
            {"omega/chunk chains", "[2][1]"},
            {"orientorder/atom degrees 1 4 nnn NULL", "[1]", ComputeTrial::per_atom},
            {"pair lj/cut"},
            {"property/atom vx", "", ComputeTrial::per_atom},
            {"property/chunk chains count", "[2]"},
            {"reduce/chunk chains sum c_squares", "[2]"},
            {"reduce/region half sum vx"},
            {"temp"},
            {"temp/chunk chains com yes"},
            {"temp/com"},
            {"temp/partial 1 0 1"},
            {"temp/profile 1 0 0 x 2"},
            {"temp/ramp vx 0 1 x 0 9 units box"},
            {"temp/region half"},
            {"torque/chunk chains", "[2][1]"},
            {"vcm/chunk chains", "[2][1]"}}},
          {melt + "fix 2 all deform 1 x erate 0.01 remap v\n",
           {{"temp/deform"}, {"centroid/stress/atom NULL", "[1]", ComputeTrial::per_atom}}},
          {dipolar_beads() + "fix 1 all nve/sphere\n", {{"erotate/sphere"}, {"temp/sphere"}}},
          {gay_berne_beads() + "fix 1 all nve/asphere\n", {{"temp/asphere"}}}};
}

class EveryCompute : public FixesAhead {
 protected:
  /// Compares the computes with the CPU's, and returns their styles.
  std::vector<std::string> try_computes(const ComputeTrials& set) {
    std::string input = set.input + "compute squares all ke/atom\n";
    std::string columns;
    std::vector<std::string> styles;
    for (const auto& [command, indices, kind] : set.trials) {
      const std::string id = "trial" + std::to_string(styles.size());
      styles.push_back(command.substr(0, command.find(' ')));
      input += fmt::format("compute {} all {}\n", id, command);
      std::string value = fmt::format("c_{}{}", id, indices);
      if (kind == ComputeTrial::per_atom) {
        input += fmt::format("compute sum_{} all reduce sumsq {}\n", id, value);
        value = "c_sum_" + id;
      }
      columns += ' ' + value;
    }
    expect_resident_run(input, columns, "thermo 2\nrun 4");
    const std::string log = device_.log();
    for (const std::string& style : styles)
      EXPECT_THAT(log.substr(log.rfind("on device:")), testing::ContainsRegex("^[^\n]* compute " + style + "[,\n]"));
    return styles;
  }
};

TEST_P(EveryCompute, OnTheDeviceIsRunByATest) {
  std::set<std::string> tested = styles_of_conformance_cases("compute");
  // This one is always on the host, and the case reactive/bonds runs it.
  tested.insert("reaxff/atom");
  for (const ComputeTrials& set : trials_of_other_computes()) {
    for (const std::string& style : try_computes(set)) tested.insert(style);
  }
  int registered = 0;
  for (const std::string& name : lammps::compute_factories(&engine_of(device_)).names()) {
    const std::string style = lammps::plain_name(name);
    // A factory that has been wrapped is kept under a name with a space.
    if (style == name || name.find(' ') != std::string::npos) continue;
    ++registered;
    EXPECT_EQ(tested.count(style), 1U) << "no test runs compute " << style;
  }
  EXPECT_GT(registered, 50);
}

MDACCEL_INSTANTIATE(EveryCompute, Precision::full);

}  // namespace
}  // namespace mdaccel::test
