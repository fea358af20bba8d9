// The claims about what fixes, computes and dumps on the host need.
#include "lammps/core/host/declarations.h"
#include "tests/support/claim_trials.h"
#include "tests/support/wall_table.h"

namespace mdaccel::test {
namespace {

const std::string slab_but_few = slab_at_rest + "fix move rest nve\n";
const std::string stretching = "fix stretch all deform 1 x erate 0.5 remap v\n";
const std::string spinning_dipoles = slab_of("hybrid sphere dipole") + R"(
  mass 1 1
  set group all mass 1 dipole/random 5 0.7 omega 3 -2 1
  fix move all nve/sphere update dipole
)" + heated;
const std::string tumbling_ellipsoids = slab_of("ellipsoid") + R"(
  set group all mass 1 shape 1 1.5 2 quat/random 5 angmom 0.3 -0.2 0.1
  fix move all nve/asphere
)" + heated;
const std::string plane_of_atoms = R"(
  dimension 2
  lattice hex 0.8
  region box block 0 8 0 5 -0.5 0.5
  create_box 1 box
  create_atoms 1 box
  mass 1 1
  pair_style lj/cut 2.5
  pair_coeff * * 1 1
  fix move all nve
  fix lift all addforce 0 0 0.5
)" + heated;
const std::string tally_computes = "compute ka all ke/atom\ncompute pa all pe/atom\ncompute sa all stress/atom NULL\n";
const std::string layers = "compute layers all chunk/atom bin/1d x lower 0.5 units reduced region half\n";

using HostClaims = ClaimTrials;
using lammps::Topic;

std::set<std::string> declared(Topic topic) {
  const Lammps instance;
  std::set<std::string> styles = lammps::declared_styles(static_cast<LAMMPS_NS::LAMMPS*>(instance.handle()), topic);
  EXPECT_FALSE(styles.empty());
  return styles;
}

TEST_P(HostClaims, DeclaredFixes) {
  const std::string bias = "compute flow few temp/region half\n";
  const std::string with_bias = "\nfix_modify claim temp flow";
  const std::string wave = "variable wave atom sin(y)+0.1*vz\n";
  const std::string rising = "variable rising equal 1+0.01*step\n";
  const std::string two_types = melt + "pair_coeff 2 2 0.7 1.05\ngroup few id 1:400\n";
  const std::string dimers = part("dimers") + "group few id 1:200\nfix move all nve\n";
  Trials trials{
      {"adapt", {rising + "% 3 pair lj/cut epsilon * * v_rising atom charge v_rising"}},
      {"adapt/fep", {rising + "% 3 pair lj/cut epsilon * * v_rising after yes"}},
      {"atom/swap", {"% 5 3 7 2.0 types 1 2", two_types}},
      {"balance", {"fix claim all balance 5 0.9 shift z 5 1.0"}},
      {"bond/break", {"% 5 1 1.05", dimers}},
      {"bond/create", {"% 5 1 2 1.1 2 iparam 1 3 jparam 1 3", dimers}},
      {"bond/create/angle", {"% 5 1 2 1.1 2 iparam 1 3 jparam 1 3 aconstrain 140 180", dimers}},
      {"bond/react", {"% react trim all 5 0 1.1 apart trimmed ${parts}/dimers/trim.map", dimers}},
      {"colvars", {"% " + (conformance_parts() / "distances.colvars").string()}},
      {"deposit", {"region sky block 0 4 0 4 4.4 4.9\n% 3 1 5 7 region sky near 1 vz -2 -1"}},
      {"evaporate", {"% 5 3 half 7"}},
      {"gcmc", {"% 5 4 4 1 7 2.0 -20 0.1", two_types}},
      {"addforce", {"% 1 2 3 region half"}},
      {"addforce", {wave + "% v_wave 0 0 energy v_wave every 2"}},
      {"ave/chunk", {layers + bias + "% 1 3 4 layers vx fy temp density/mass bias flow file out format ' %.15g'"}},
      {"ave/correlate", {"compute center few com\n% 1 3 4 c_center[1] c_thermo_temp type full"}},
      {"ave/time", {"compute center few com\n% 1 3 4 c_center[1] c_thermo_temp"}},
      {"aveforce", {"% 1 NULL 3 region half"}},
      {"efield", {"% 1 2 3 region half"}},
      {"efield", {"% 1 2 3", spinning_dipoles}},
      {"enforce2d", {"%", plane_of_atoms + "group few id 1:60"}},
      {"gravity", {"% 2 vector 1 0 -1"}},
      {"gravity", {"variable pull equal vcm(few,x)+0.01*ke(few)\n% v_pull chute 20"}},
      {"indent", {"% 10 sphere 1.1 1.2 0.1 1.2"}},
      {"langevin", {bias + "% 1 1 0.1 7 tally yes zero yes" + with_bias}},
      {"langevin", {"% 1 1 0.1 7 omega yes", spinning_dipoles}},
      {"langevin", {"% 1 1 0.1 7 angmom 3.3", tumbling_ellipsoids}},
      {"lineforce", {"% 1 1 0"}},
      {"momentum", {"% 2 linear 1 1 1 angular rescale"}},
      {"nve", {"%", slab_but_few}},
      {"nve/limit", {"% 0.01", slab_but_few}},
      {"nvt", {bias + "% temp 1 1 0.1" + with_bias, slab_but_few}},
      {"nvt/sllod", {"% temp 1 1 0.1", slab_but_few + stretching}},
      {"planeforce", {"% 1 1 0"}},
      {"pour",
       {"fix down all gravity 50 vector 0 0 -1\nregion sky block 0 4 0 4 4.4 4.9\n% 3 1 7 region sky",
        spinning_dipoles}},
      {"setforce", {"% 0 NULL 1 region half"}},
      {"spring", {"% tether 50 1 1 1 0.2"}},
      {"spring", {"% couple rest 50 0 0 0 0.2"}},
      {"spring/self", {"% 20"}},
      {"temp/berendsen", {bias + "% 1 1 0.1" + with_bias}},
      {"temp/rescale", {bias + "% 2 1 1 0.01 0.5" + with_bias}},
      {"viscous", {"% 2"}},
      {"wall/colloid", {"% zlo EDGE 1 1 2.5", spinning_dipoles}},
      {"wall/harmonic", {"% zlo EDGE 5 1 2.5"}},
      {"wall/lj1043", {"% zlo EDGE 1 1.4 2.5"}},
      {"wall/morse", {"% zlo EDGE 1 2 1.4 2.5"}},
      {"wall/lj126", {"% zlo EDGE 1 1.4 2.5"}},
      {"wall/lj93", {"% zlo EDGE 1 1.4 2.5"}},
      // With Newton's flag on, the CPU takes the forces that come before the pair style's for part of its virial.
      // The wall's own virial has no value until a step has been taken.
      {"wall/lj93", {"% zlo EDGE 1 1.4 2.5 fld yes", moving_slab, "", "run 1"}},
      {"wall/reflect", {"% zlo -0.01"}},
      {"wall/region",
       {"variable rise equal 0.0002*ke(few)\nregion tray plane 0 0 -1 0 0 1 move NULL NULL v_rise\n% tray lj93 1 1 "
        "2.5"}},
      {"wall/table", {write_wall_table + "% linear 50 zlo EDGE wall.table WALL 2.5"}},
  };
  const std::set<std::string> claimed = declared(Topic::fix_uses);
  expect_a_case_for_each(claimed, trials);
  // A host without their packages has neither the styles nor the claims.
  for (const char* style : {"bond/react", "colvars"}) {
    if (claimed.count(style) == 0) trials.erase(style);
  }
  expect_the_cpus_output_on_the_host("fix", trials);
}

TEST_P(HostClaims, LocalComputes) {
  // An array of chunks has no rows before the run.
  const auto of_chunks = [](const std::string& words) {
    return Trial{tally_computes + layers + "% layers " + words, moving_slab, "c_claim[1][1] c_claim[1][3]"};
  };
  const Trials trials{
      {"centroid/stress/atom", {"% NULL"}},
      {"angmom/chunk", of_chunks("")},
      {"chunk/atom", {"% bin/2d x lower 1 z center 1.5 region half compress yes"}},
      {"chunk/spread/atom", {layers + "compute centers all com/chunk layers\n% layers c_centers[*]"}},
      {"com/chunk", of_chunks("")},
      {"dipole/chunk", of_chunks("")},
      {"gyration/chunk", of_chunks("tensor")},
      {"inertia/chunk", of_chunks("")},
      {"msd/chunk", of_chunks("")},
      {"omega/chunk", of_chunks("")},
      {"property/chunk", of_chunks("count coord1 count")},
      {"reduce/chunk", of_chunks("max c_ka c_pa c_sa[4]")},
      {"temp/chunk", of_chunks("temp kecom internal com yes")},
      {"torque/chunk", of_chunks("")},
      {"vcm/chunk", of_chunks("")},
      {"com", {"%"}},
      {"dipole", {"%"}},
      {"dipole", {"% geometry", spinning_dipoles}},
      {"displace/atom", {"%"}},
      {"erotate/asphere", {"%", tumbling_ellipsoids}},
      {"erotate/sphere", {"%", spinning_dipoles + "fix turn all efield 1 2 3"}},
      {"gyration", {"%"}},
      {"heat/flux", {tally_computes + "% ka pa sa"}},
      {"ke", {"%"}},
      {"ke/atom", {"%"}},
      {"momentum", {"%"}},
      {"msd", {"% com yes average yes"}},
      {"pe", {"fix wall all wall/lj1043 zlo EDGE 1 1.4 2.5\nfix_modify wall energy yes\ncompute claim all pe"}},
      {"pe/atom", {"%"}},
      {"pressure", {"compute layers all temp/ramp vx 0 1 z 0 4\ncompute claim all pressure layers"}},
      {"pressure", {"compute claim all pressure NULL virial"}},
      {"property/atom", {"% xu iy zs vx fy mux omegay tqz", spinning_dipoles}},
      {"property/atom", {"% quatw quati angmomx", tumbling_ellipsoids}},
      {"reduce", {tally_computes + "% sumsq x vy fz c_ka c_pa c_sa[4]"}},
      {"reduce/region", {tally_computes + "% half sumsq x vy fz c_ka c_pa c_sa[4]"}},
      {"stress/atom", {"compute drifting few temp/com\n% drifting"}},
      {"temp", {"%"}},
      {"temp/asphere", {"%", tumbling_ellipsoids}},
      {"temp/com", {"%"}},
      {"temp/deform", {"%", moving_slab + stretching}},
      {"temp/partial", {"% 1 0 1"}},
      {"temp/profile", {"% 1 0 1 z 3"}},
      {"temp/profile", {"% 1 0 0 xz 2 2 out bin"}},
      {"temp/ramp", {"% vx 0 1 z 0 4"}},
      {"temp/region", {"% half"}},
      {"temp/sphere", {"compute inside few temp/region half\n% bias inside", spinning_dipoles}},
      {"vacf", {"%"}},
  };
  expect_a_case_for_each(declared(Topic::compute_reach), trials);
  expect_the_cpus_output_on_the_host("compute", trials);
}

TEST_P(HostClaims, LocalDumps) {
  const std::string dump = "dump file all ";
  const std::string exact = "\ndump_modify file sort id format ";
  const std::string custom = dump + "custom 5 out id x vy fz" + exact + "float %.15g ";
  const Trials trials{
      {"atom", {dump + "atom 5 out" + exact + "line \"%d %d %.15g %.15g %.15g %d %d %d\" image yes pbc yes"}},
      {"cfg", {dump + "cfg 5 out.* mass type xs ys zs vx fy" + exact + "float %.15g"}},
      {"custom",
       {tally_computes + "variable speed atom vx^2\n" + dump + "custom 5 out id xu c_pa c_sa[2] v_speed" + exact +
        "float %.15g"}},
      {"custom", {custom + "thresh fy < LAST thresh vx > 0 region half"}},
      {"custom", {"variable idle equal vx[7]>0\n" + custom + "skip v_idle"}},
      {"custom", {"variable next equal step+1+floor(abs(vx[7]))\n" + custom + "every v_next"}},
      {"custom", {"variable next equal time+0.01+0.004*abs(vx[7])\n" + custom + "every/time v_next"}},
      {"custom",
       {"compute near all centro/atom 6 axes yes\n" + dump + "custom 5 out id c_near[1]" + exact + "float %.15g"}},
      {"xyz", {dump + "xyz 5 out" + exact + "line \"%s %.15g %.15g %.15g\""}},
  };
  expect_a_case_for_each(declared(Topic::dump_reach), trials);
  for (const auto& [style, trial] : trials) expect_the_cpus_output(trial);
}

// `%` stands for a formula that reads atoms, or for one that does not.
const Trials observer_trials{
    {"ave/atom", {"variable a atom vx+%\nfix claim all ave/atom 2 2 6 v_a"}},
    {"ave/correlate", {"variable a equal %\nfix claim all ave/correlate 1 3 4 v_a c_thermo_pe type full"}},
    {"ave/histo", {"variable a equal %\nfix claim all ave/histo 2 2 4 -1 1 3 v_a"}},
    {"ave/histo", {"variable a atom vx+%\nfix claim all ave/histo 2 2 4 -1 1 3 v_a mode vector file out"}},
    {"ave/histo/weight", {"variable a atom vx+%\nfix claim all ave/histo/weight 2 2 4 -1 1 3 v_a x mode vector"}},
    {"ave/time", {"compute unused all msd\nvariable a equal %\nfix claim all ave/time 2 2 4 v_a file c_unused"}},
    {"ave/time", {"variable a vector c_thermo_temp*%\nfix claim all ave/time 2 2 4 v_a c_thermo_press mode vector"}},
    {"halt", {"variable a equal step+0.001*abs(%)\nfix claim all halt 1 v_a > 9 message no"}},
    {"print", {"fix claim all print 2 '$(%:%.15g)' file out screen no"}},
    {"print", {"variable a equal %\nfix claim all print 2 'v_none $a' file out screen no"}},
    {"print", {"variable long equal %\nfix claim all print 2 '${long}' file out screen no"}},
    {"print", {"variable a equal step+1+floor(abs(%))\nfix claim all print v_a '$(step)' file out screen no"}},
    {"store/state", {"variable a atom vx+%\nfix claim all store/state 4 v_a xu com yes"}},
    {"vector",
     {"variable a equal %\nfix claim all vector 2 v_a\nvariable b equal sum(f_claim)\nfix shown all print 4 '$b' file "
      "out screen no"}},
};

TEST_P(HostClaims, ObserversCopyOnlyForWhatTheyName) {
  for (const auto& [style, trial] : observer_trials) {
    // The dump that reads a fix's effect on the atoms copies on step 6.
    EXPECT_EQ(expect_the_cpus_output(trial.with("density")), 2) << trial.commands;
    EXPECT_GT(expect_the_cpus_output(trial.with("is_file(none)")), 2) << trial.commands;
  }
}

TEST_P(HostClaims, FixTraits) {
  const std::string adapt =
      "variable a equal 1+0.1*step\npair_style hybrid/scaled 0.5 soft 1.5\npair_coeff * * soft 1\n";
  const std::string ions =
      "set group rest charge -0.15306\nchange_box all boundary p p p\n"
      "pair_style lj/cut/coul/long 2.5\npair_coeff * * 1 1\npair_modify table 0\nkspace_style ewald 1e-2\n";
  // Each has its commands, and the words of the report that show the trait.
  const std::map<std::string, std::pair<std::string, std::string>> cases{
      {"adapt", {adapt + "fix claim all adapt 1 pair soft a * * v_a", "on device: pair soft"}},
      {"adapt/fep", {adapt + "fix claim all adapt/fep 1 pair soft a * * v_a", "on device: pair soft"}},
      {"balance", {"fix claim all balance 5 0.9 shift z 5 1.0", "12 steps, 3 with atom data copied"}},
      {"tune/kspace", {ions + "fix claim all tune/kspace 100", "fix tune/kspace changes the force field there"}},
  };
  std::set<std::string> others = declared(Topic::fix_trait);
  for (const auto& [style, trial] : observer_trials) others.erase(style);
  // The suite OccasionalFixes tries the traits of these.
  for (const char* style : {"atom/swap", "bond/break", "bond/create", "bond/create/angle", "bond/react", "deposit",
                            "evaporate", "gcmc", "pour"})
    others.erase(style);
  // Their trait shows only on several ranks, where the cases fixes/rattle and ranks/restrained-peptide try it.
  for (const char* style : {"rattle", "restrain"}) others.erase(style);
  // The suite Reactions and the cases under reactive/ try the traits of these.
  for (const char* style :
       {"acks2/reax", "acks2/reaxff", "qeq/reax", "qeq/reaxff", "qeq/shielded", "reaxff/bonds", "reaxff/species"})
    others.erase(style);
  expect_a_case_for_each(others, cases);
  for (const auto& [style, given] : cases) {
    SCOPED_TRACE(style);
    Lammps cpu;
    Lammps device(GetParam());
    for (Lammps* instance : {&cpu, &device}) instance->run(moving_slab + given.first + "\nrun 12");
    EXPECT_THAT(device.log(), testing::HasSubstr(given.second));
    EXPECT_NEAR(device.thermo("press"), cpu.thermo("press"), 1e-7 * std::abs(cpu.thermo("press")));
  }
}

TEST_P(HostClaims, DeclarationsAreNoStylesAndOutlastClear) {
  Lammps device(GetParam());
  device.run("clear\n" + moving_slab + "info styles fix out log\nlog none");
  auto* lmp = static_cast<LAMMPS_NS::LAMMPS*>(device.handle());
  EXPECT_EQ(lammps::declared_styles(lmp, Topic::fix_uses), declared(Topic::fix_uses));
  EXPECT_THAT(device.log(), testing::HasSubstr("viscous/gpu"));
  EXPECT_THAT(device.log(), testing::Not(testing::HasSubstr("DECLARED")));
  const std::string entry = lammps::fix_factories(lmp).name_that_starts(lammps::heading_of(Topic::fix_uses)).value();
  EXPECT_THAT([&] { device.run("fix odd all '" + entry + "'"); }, fails_saying("Unrecognized fix style"));
}

MDACCEL_INSTANTIATE(HostClaims, Precision::full);

}  // namespace
}  // namespace mdaccel::test
