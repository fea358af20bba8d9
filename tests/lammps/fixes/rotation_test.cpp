// Spheres, dipoles and ellipsoids in resident runs.
#include "tests/support/beside_cpu.h"

namespace mdaccel::test {
namespace {

std::string spinning_dipoles() {
  return "variable fields index 'sphere dipole'\n" + part("beads") + R"(
    set type * diameter 0.8
    set type * mass 1.5
    set type 1 dipole/random 5 0.7
    set type 2 dipole/random 6 0.4
    set atom 9 dipole 0 0 -0.5
    set type 3 charge 0.4
    set type 2 omega 1 -2 3
    velocity all create 1.0 2718 loop geom
    pair_style lj/cut/dipole/cut 2.2
    pair_coeff * * 1.0 0.85
    compute turning all temp/sphere dof rotate
  )";
}

std::string tumbling_ellipsoids() {
  return part("../pairs/gayberne") + R"(
    set type 3 angmom 0.1 -0.2 0.3
    velocity all create 1.0 2718 loop geom
    timestep 0.002
    compute turning all temp/asphere
  )";
}

class Rotation : public BesideCpu {
 protected:
  void run_and_compare(const std::string& commands, std::initializer_list<const char*> arrays) {
    both(commands + "\nthermo_style custom step pe press c_turning c_turning[*]\nthermo 10\nrun 40");
    expect_same_atoms();
    for (const char* name : arrays)
      EXPECT_LT(relative_error(device_.per_atom(name), cpu_.per_atom(name)), drift_tolerance()) << name;
    for (const char* value : {"pe", "press", "c_turning", "c_turning[1]"}) expect_same_value(value);
    EXPECT_THAT(device_.log(), testing::Not(testing::HasSubstr("atoms stay on the host")));
  }

  /// Each in turn moves the atoms, on the device.
  void compare_integrators(std::initializer_list<std::string> fixes, std::initializer_list<const char*> arrays) {
    for (const std::string& fix : fixes) {
      SCOPED_TRACE(fix);
      const std::size_t earlier = device_.log().size();
      run_and_compare("fix move all " + fix, arrays);
      EXPECT_THAT(device_.log().substr(earlier),
                  testing::ContainsRegex("on device: [^\n]*fix " + fix.substr(0, fix.find(' '))));
      EXPECT_EQ(steps_with_copies(), 1);
      for (const char* value : {"c_turning[5]", "vol"}) expect_same_value(value);
      if (fix.rfind("nve", 0) != 0) expect_same_value("f_move");
      both("unfix move");
    }
  }
};

TEST_P(Rotation, DipolesTurnWithTheirSpheres) {
  both(spinning_dipoles());
  compare_integrators({"nve/sphere update dipole", "npt/sphere temp 1 1 0.2 iso 1 1 2 update dipole/dlm",
                       "nvt/sphere temp 2 2 0.2 update dipole", "nph/sphere iso 1 1 2"},
                      {"torque", "omega", "mu"});
}

TEST_P(Rotation, EllipsoidsTumble) {
  both(tumbling_ellipsoids());
  compare_integrators(
      {"nve/asphere", "npt/asphere temp 1 1 0.2 aniso 1 1 2", "nvt/asphere temp 2 2 0.2", "nph/asphere aniso 1 1 2"},
      {"torque", "angmom"});
}

TEST_P(Rotation, HostCodeSeesAndChangesIt) {
  run_and_compare(tumbling_ellipsoids() + R"(
    variable heat atom 1+0*random(0,1,7)
    fix bath all langevin v_heat 1.0 0.5 4321 angmom 3.0
    fix move all nve/asphere
    suffix off
    compute parts all property/atom quatw tqx angmomz
    fix watch all ave/atom 5 2 10 c_parts[*]
    compute watched all reduce sumsq f_watch[*])",
                  {"torque", "angmom"});
  both("thermo_style custom step c_watched[*]\nrun 10\nset type 1 quat 1 2 3 40\nrun 10 pre no");
  expect_same_atoms();
  for (const char* value : {"c_watched[1]", "c_watched[2]", "c_watched[3]"}) expect_same_value(value);
}

TEST_P(Rotation, DiscsStayInTheirPlane) {
  run_and_compare(R"(
    dimension 2
    atom_style hybrid sphere dipole
    lattice hex 0.7
    region box block 0 8 0 5 -0.5 0.5
    create_box 1 box
    create_atoms 1 box
    mass 1 1.0
    set type 1 dipole/random 5 0.7 omega 1 2 3
    velocity all create 1.0 2718 loop geom
    pair_style lj/cut/dipole/cut 2.2
    pair_coeff * * 1.0 1.0
    compute turning all temp/sphere
    fix move all nve/sphere update dipole disc
    fix field all efield 0.5 0.2 0.3
    fix flat all enforce2d)",
                  {"torque", "omega", "mu"});
}

MDACCEL_IN_BOTH_PRECISIONS(Rotation);

}  // namespace
}  // namespace mdaccel::test
