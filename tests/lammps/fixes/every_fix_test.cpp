// Walks the registry, so that no fix is on the device without a test that runs it.
#include <set>

#include "lammps/core/host/host.h"
#include "tests/support/conformance_styles.h"
#include "tests/support/engine.h"
#include "tests/support/fixes_ahead.h"
#include "tests/support/references.h"

namespace mdaccel::test {
namespace {

// These have a version of mdaccel's only to say what they need on the host.
const std::set<std::string> always_on_host{"ave/correlate", "ave/time",     "bond/react",     "colvars", "halt",
                                           "print",         "reaxff/bonds", "reaxff/species", "vector"};

// The fixes that have neither a reference of LAMMPS's nor a conformance case, with inputs that draw no random numbers.
std::map<std::string, std::string> inputs_of_other_fixes() {
  const std::string slit = "change_box all boundary p p f z delta -2 2 units box\n";
  const std::string brownian = "timestep 1e-4\nfix 1 all brownian";
  return {{"GROUP",
           melt + "region slab block 1 3 INF INF INF INF\ngroup slab dynamic all region slab\nfix 2 slab viscous 1"},
          {"adapt/fep", melt + "variable depth equal ramp(1,2)\nfix 2 all adapt/fep 1 pair lj/cut epsilon * * v_depth"},
          {"brownian/asphere", "variable fields delete\nvariable fields index ellipsoid\n" + part("../pairs/gayberne") +
                                   brownian + "/asphere 1 77 rng none gamma_t_eigen 1 2 3 gamma_r_eigen 0.1 0.3 0.2"},
          {"brownian/sphere", dipolar_beads() + brownian + "/sphere 1 77 rng none gamma_t 2 gamma_r 0.01"},
          {"enforce2d",
           "dimension 2\nlattice hex 0.8\nregion box block 0 8 0 5 -0.5 0.5\ncreate_box 1 box\ncreate_atoms 1 box\n"
           "mass 1 1\nvelocity all create 2 77 loop geom\npair_style lj/cut 2.5\npair_coeff * * 1 1\n"
           "fix 1 all nve\nfix 2 all enforce2d"},
          {"nph/asphere", gay_berne_beads() + "fix 1 all nph/asphere iso 1 1 2"},
          {"npt/asphere", gay_berne_beads() + "fix 1 all npt/asphere temp 1 1 0.5 iso 1 1 2"},
          {"nvt/asphere", gay_berne_beads() + "fix 1 all nvt/asphere temp 1 1 0.5"},
          {"wall/colloid", dipolar_beads() + slit + "fix 1 all nve\nfix 2 all wall/colloid zlo EDGE 5 1 4"},
          {"wall/ees", gay_berne_beads() + slit + "fix 1 all nve/asphere\nfix 2 all wall/ees zlo EDGE 2 1 4"},
          // Without accommodation, each atom is mirrored.
          {"wall/reflect/stochastic", melt + "change_box all boundary p p f z delta -0.08 1 units box\n"
                                             "fix 2 all wall/reflect/stochastic maxwell 11 zlo EDGE 1 0 0 0 0"}};
}

using EveryFix = FixesAhead;

TEST_P(EveryFix, OnTheDeviceIsRunByATest) {
  std::set<std::string> tested = styles_of_conformance_cases("fix");
  for (const auto& [file, style] : references_of_device_fixes(cpu_)) tested.insert(style);
  for (const auto& [style, input] : inputs_of_other_fixes()) {
    expect_resident_run(input, "etotal", "run 10");
    const std::string log = device_.log();
    EXPECT_THAT(log.substr(log.rfind("on device:")), testing::ContainsRegex("^[^\n]* fix " + style + "[,\n]"));
    tested.insert(style);
  }
  int registered = 0;
  for (const std::string& name : lammps::fix_factories(&engine_of(device_)).names()) {
    const std::string style = lammps::plain_name(name);
    if (style == name || always_on_host.count(style) > 0) continue;
    ++registered;
    EXPECT_EQ(tested.count(style), 1U) << "no test runs fix " << style;
  }
  EXPECT_GT(registered, 60);
}

MDACCEL_INSTANTIATE(EveryFix, Precision::full);

}  // namespace
}  // namespace mdaccel::test
