// Resident runs in which some forces are on the host, or switched off, or in which no integrator is on the device.
#include <fstream>

#include "lammps/core/host/declarations.h"
#include "tests/support/beside_cpu.h"
#include "tests/support/claim_trials.h"

namespace mdaccel::test::host_forces {
namespace {

using testing::HasSubstr;
using testing::Not;

// 192 atoms, whose lists are rebuilt every few steps.
std::string chains() { return "variable rows index 4\n" + part("chains") + "neighbor 0.1 bin\n"; }

const std::string device_pairs = "pair_style lj/cut 1.6\npair_coeff * * 1 0.9\n";
const std::string host_pairs = "pair_style nm/cut/split 1.6\npair_coeff * * 1 1 10 5\n";
const std::string mixed_pairs = R"(
  pair_style hybrid lj/cut 1.6 nm/cut/split 1.6
  pair_coeff 1 * lj/cut 1 0.9
  pair_coeff 2 2 nm/cut/split 1 1 10 5
)";
const std::string overlaid_pairs = R"(
  pair_style hybrid/overlay nm/cut/split 1.6 lj/cut 1.6
  pair_coeff * * nm/cut/split 1 1 10 5
  pair_coeff * * lj/cut 1 0.9
)";
const std::string zero_pairs = "pair_style zero 1.6\npair_coeff * *\n";
const std::string pairs_beside_zero = R"(
  pair_style hybrid zero 1.6 lj/cut 1.6
  pair_coeff 1 * lj/cut 1 0.9
  pair_coeff 2 2 zero
)";
const std::string charged_pairs = "pair_style lj/cut/coul/long 1.6 2.5\npair_coeff * * 1 0.9\npair_modify table 0\n";
const std::string device_bonds = "bond_style harmonic\nbond_coeff * 100 1\n";
const std::string host_bonds = "bond_style mm3\nbond_coeff * 100 1\n";
const std::string host_angles = "angle_style mm3\nangle_coeff * 10 112\n";
const std::string nve = "fix move all nve\n";
const std::string npt = "fix move all npt temp 2 2 0.5 aniso 1 1 2\n";

class HostForces : public ClaimTrials {
 protected:
  /// Compares the energies, the pressure and each atom with the CPU's, and returns the steps of 12 that copied atoms.
  /// Three of those are for the dump.
  long compare(const std::string& commands, const std::string& system = chains()) {
    return expect_the_cpus_output(
        {commands, system, "temp evdwl ecoul elong emol pxx pyy pzz pxy pxz pyz vol nbuild", R"(
      compute energy all pe/atom
      compute stress all stress/atom NULL
      dump all all custom 5 atoms id xu yu zu vx vy vz fx fy fz c_energy c_stress[*]
      dump_modify all sort id format float %.15g)"});
  }
};

TEST_P(HostForces, PairStylesAloneAndInHybrids) {
  for (const char* newton : {"newton on\n", "newton off\n", "newton off on\n", "newton on off\n"}) {
    for (const std::string& pairs : {host_pairs, mixed_pairs, overlaid_pairs})
      EXPECT_EQ(compare(fmt::format("{}{}{}", pairs, device_bonds, nve), newton + chains()), 12);
  }
}

TEST_P(HostForces, APairStyleWithExchangesOfItsOwn) {
  const std::string metal =
      "variable types index 2\nvariable cells index 3\nvariable lattice index \"fcc 3.9\"\n" + part("crystal");
  for (const char* newton : {"newton on\n", "newton off\n"}) {
    compare(R"(
      pair_style hybrid/overlay eim lj/cut 4
      pair_coeff * * eim Na Cl ffield.eim Na Cl
      pair_coeff * * lj/cut 0.01 2.4
      neighbor 0.1 bin
    )" + nve,
            newton + metal);
  }
}

TEST_P(HostForces, APairStyleWithTorquesAndAHistory) {
  compare(R"(
    pair_style hybrid/overlay lj/cut 1.6 gran/hooke/history 200 NULL 5 NULL 0.5 1
    pair_coeff * * lj/cut 1 0.9
    pair_coeff * * gran/hooke/history
    comm_modify vel yes
    neighbor 0.1 bin
    fix move all nve/sphere)",
          slab_of("sphere") + "set group all diameter 1.25\n" + heated);
}

TEST_P(HostForces, APairStyleThatChangesVelocities) {
  compare(R"(
    pair_style hybrid/overlay lj/cut 1.6 lubricate 1.5 1 1 1.01 1.6 1 0
    pair_coeff * * lj/cut 1 1
    pair_coeff * * lubricate
    comm_modify vel yes
    fix move all nve/sphere)",
          slab_of("sphere") + heated);
}

TEST_P(HostForces, BondedAndLongRangeStyles) {
  const std::string hybrid_bonds =
      "bond_style hybrid harmonic mm3\nbond_coeff 1 harmonic 100 1\nbond_coeff 2 mm3 100 1\n";
  const std::vector<std::string> force_fields{device_pairs + hybrid_bonds + host_angles,
                                              charged_pairs + device_bonds + "kspace_style pppm/stagger 1e-3\n",
                                              charged_pairs + host_angles + "kspace_style ewald 1e-3\n"};
  for (const char* newton : {"newton on\n", "newton off\ncomm_modify cutoff 3.5\n"}) {
    for (const std::string& styles : force_fields) compare(styles + nve, newton + chains());
  }
}

TEST_P(HostForces, UnderABarostat) {
  compare(overlaid_pairs + host_bonds + npt);
  compare(charged_pairs + device_bonds + "kspace_style pppm/stagger 1e-3\n" + npt);
  compare("change_box all triclinic\n" + device_pairs + host_bonds + "fix move all npt temp 2 2 0.5 tri 1 1 2");
  compare(device_bonds + npt);
}

TEST_P(HostForces, ThePressureCountsForcesFromBeforeThePairStyle) {
  const std::string wall = "fix wall all wall/harmonic zlo EDGE 5 1 2.5 fld yes\nfix drag all viscous 0.1\n";
  const auto overlay = [](const char* style, const char* coefficients) {
    return fmt::format(
        "pair_style hybrid/overlay lj/cut 2.5 {0} 1.6\npair_coeff * * lj/cut 1 1\npair_coeff * * {0} {1}\n", style,
        coefficients);
  };
  for (const std::string& pairs : {overlay("nm/cut/split", "1 1 10 5"), overlay("zero", ""), zero_pairs})
    compare(pairs + wall, moving_slab);
}

TEST_P(HostForces, ComputesThatKeepAStyleOnTheHost) {
  compare(device_pairs + nve + R"(
    angle_style harmonic
    angle_coeff * 10 112
    compute each all centroid/stress/atom NULL
    compute sum all reduce sumsq c_each[*]
    fix sample all ave/time 3 1 3 c_sum[*] file out format " %.15g")");
}

TEST_P(HostForces, ReductionsOfPerAtomTalliesSeeTheHostsShare) {
  for (const std::string& styles : {overlaid_pairs, device_pairs + host_bonds}) {
    compare(styles + nve + R"(
      compute each all pe/atom
      compute sum all reduce sumsq c_each
      fix sample all ave/time 3 1 3 c_sum file out format " %.15g")");
  }
}

TEST_P(HostForces, EachClaimedBondedStyle) {
  const std::map<std::string, std::string> coefficients{{"angle:cross", "20 8 7 1 1 110"},
                                                        {"angle:mm3", "10 110"},
                                                        {"bond:mm3", "100 1"},
                                                        {"improper:distharm", "1 0.1"},
                                                        {"improper:inversion/harmonic", "1 5"},
                                                        {"improper:sqdistharm", "1 0.1"}};
  const Lammps instance;
  const std::set<std::string> declared =
      lammps::declared_styles(static_cast<LAMMPS_NS::LAMMPS*>(instance.handle()), lammps::Topic::plain_force);
  EXPECT_EQ(declared.size(), coefficients.size());
  expect_a_case_for_each(declared, coefficients);
  for (const auto& [name, numbers] : coefficients) {
    const std::string kind = name.substr(0, name.find(':'));
    const std::string style = name.substr(kind.size() + 1);
    compare(fmt::format("{0}{1}{2}_style {3}\n{2}_coeff * {4}", device_pairs, nve, kind, style, numbers));
  }
}

TEST_P(HostForces, WithoutPairForcesNothingIsCopied) {
  const std::string off = "pair_modify compute no\n";
  for (const std::string& pairs : {std::string(), device_pairs + "pair_style none\n", zero_pairs, pairs_beside_zero,
                                   device_pairs + off, host_pairs + off}) {
    for (const std::string& bonds : {std::string(), device_bonds})
      EXPECT_EQ(compare(fmt::format("{}{}{}comm_modify cutoff 3.5", pairs, bonds, nve)), 3);
  }
  EXPECT_EQ(compare(device_bonds + nve), 3);
  EXPECT_EQ(compare("pair_style none\nfix push few addforce 1 2 0", moving_slab), 3);
}

TEST_P(HostForces, StylesThatAreSwitchedOffAreLeftOut) {
  const std::string solver = charged_pairs + nve + "kspace_style ewald 1e-3\n";
  EXPECT_EQ(compare(solver + "kspace_modify compute no"), 3);
  EXPECT_EQ(compare(solver + "pair_modify compute no"), 3);
  EXPECT_EQ(compare(overlaid_pairs + nve + "pair_modify pair nm/cut/split compute no"), 3);
  EXPECT_EQ(compare(overlaid_pairs + device_bonds + nve + "pair_modify pair lj/cut compute no"), 12);
}

TEST_P(HostForces, WithoutAnIntegratorNothingIsCopied) { EXPECT_EQ(compare(device_pairs + device_bonds), 3); }

TEST_P(HostForces, TheOnlyIntegratorMayBeOnTheHost) {
  for (const char* integrator :
       {"rigid molecule", "rigid/nvt/small molecule temp 2 2 0.5", "move wiggle 1 0.5 0 0.4", "nve/noforce"}) {
    for (const std::string& styles : {device_pairs + device_bonds, mixed_pairs + host_angles})
      compare(fmt::format("{}comm_modify cutoff 3.5\nsuffix off\nfix move all {}", styles, integrator));
  }
  compare(device_pairs + host_bonds + "suffix off\n" + nve);
}

MDACCEL_INSTANTIATE(HostForces, Precision::full);

class HostStage : public BesideCpu {
 protected:
  /// Compares the atoms and the energy after the commands, and returns what they printed on the device's side.
  std::string compare(const std::string& commands) {
    const std::size_t earlier = device_.log().size();
    both(commands);
    expect_same_atoms();
    expect_same_value("pe");
    return device_.log().substr(earlier);
  }
};

TEST_P(HostStage, TheReportNamesTheStyleAndItsCopies) {
  EXPECT_THAT(compare(chains() + device_pairs + host_bonds + nve + "run 5"),
              HasSubstr("mdaccel: on device: pair lj/cut, fix nve\nmdaccel: on host: bond mm3 (every step)\n"
                        "mdaccel: copies every step: bond mm3\n"));
}

TEST_P(HostStage, AClaimedStyleMovesOnlyPositionsAndForces) {
  const auto bytes_after = [&](const std::string& commands) {
    device_.run(commands);
    return device_.last_numbers("so far (\\d+) bytes to the device, (\\d+) to the host");
  };
  const auto start = bytes_after(chains() + device_pairs + host_bonds + nve + "neighbor 1 bin\nrun 2");
  const auto after_short = bytes_after("run 2");
  const auto after_long = bytes_after("run 12");
  const auto in_ten_steps = [&](int way) { return after_long[way] - 2 * after_short[way] + start[way]; };
  constexpr long ten_arrays = 10L * 192 * 3 * sizeof(double);
  EXPECT_LT(in_ten_steps(0), 1.5 * ten_arrays);
  EXPECT_LT(in_ten_steps(1), 2.5 * ten_arrays);
}

TEST_P(HostStage, MinimizersStayResident) {
  const std::vector<std::string> force_fields{overlaid_pairs + device_bonds, device_pairs + host_angles, device_bonds};
  for (const char* style : {"cg", "fire"}) {
    for (const std::string& styles : force_fields) {
      SCOPED_TRACE(style + styles);
      EXPECT_THAT(compare(fmt::format("clear\n{}{}min_style {}\nminimize 0 0 10 1000", chains(), styles, style)),
                  HasSubstr(std::string("minimize ") + style));
    }
  }
}

TEST_P(HostStage, ARunWithoutSetUpGoesOn) {
  both(chains() + mixed_pairs + host_bonds + nve + "run 7 post no");
  EXPECT_THAT(compare("bond_coeff * 130 1.02\nrun 7 pre no"), Not(HasSubstr("atoms stay on the host")));
}

TEST_P(HostStage, ASwitchWithoutSetUpActsAsOnTheCpu) {
  const std::string offloaded = "atoms stay on the host because a force style was replaced or switched";
  both(chains() + device_pairs + device_bonds + nve + "run 5 post no");
  EXPECT_THAT(compare("pair_modify compute no\nrun 5 pre no"), HasSubstr(offloaded));
  both("run 5 post no");
  EXPECT_THAT(compare("pair_modify compute yes\nrun 5 pre no"), HasSubstr(offloaded));
  both(overlaid_pairs + "pair_modify pair lj/cut compute no\nrun 5 post no");
  EXPECT_THAT(compare("pair_modify pair lj/cut compute yes\nrun 5 pre no"), HasSubstr(offloaded));
}

TEST_P(HostStage, HostCodeMayCallAStyleThatIsSwitchedOff) {
  EXPECT_THAT(compare(melt + "pair_modify compute no\nfix swap all atom/swap 3 2 77 1.0 ke no types 1 2\nrun 7"),
              HasSubstr("on device: fix nve"));
}

TEST_P(HostStage, SomeForceFieldsKeepTheAtomsOnTheHost) {
  const auto expect_reason = [&](const std::string& input, const std::string& reason) {
    EXPECT_THAT(compare("clear\n" + input + "\nrun 4"), HasSubstr("atoms stay on the host because " + reason));
  };
  expect_reason(chains() + host_pairs + host_bonds + nve,
                "pair nm/cut/split runs there, and no force is left for the device");
  expect_reason(chains() + zero_pairs + "suffix off\n" + nve, "no force style or fix runs on the device");
  device_.run("suffix on");
  expect_reason(chains() + nve + R"(
    pair_style lj/charmm/coul/charmm 1.4 1.6
    pair_coeff * * 1 0.9
    pair_modify compute no
    special_bonds charmm
    dihedral_style charmm
    dihedral_coeff * 0.5 3 0 1)",
                "dihedral charmm adds to the energy of a pair style that is switched off");
  expect_reason("newton off\n" + slab_of("sphere") + R"(
    displace_atoms all random 0.03 0.03 0.03 5
    pair_style hybrid/overlay lj/cut 1.6 lubricateU 1.5 0 1.01 1.6 0 1 0
    pair_coeff * * lj/cut 1 1
    pair_coeff * * lubricateU
    comm_modify vel yes
    fix move all nve/noforce)",
                "pair lubricateU reads the other forces there");
}

MDACCEL_INSTANTIATE(HostStage, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test::host_forces
