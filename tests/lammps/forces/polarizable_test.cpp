// The pair styles amoeba and hippo.
#include <fstream>

#include "tests/support/polarizable_molecules.h"
#include "tests/support/resident_fixes.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string ewald_keys = "ewald\newald-alpha 0.42\npewald-alpha 0.47\npme-grid 16 18 20\n";
const std::string dispersion_keys = "dewald\ndewald-alpha 0.4\ndpme-grid 16\n";

class Polarizable : public ResidentFixes {
 protected:
  /// Describes a system of the made-up molecules. `style` is the pair style, with any words after it.
  struct Input {
    std::string style;
    std::string keys;
    std::string boundary = "p p p";
    int handedness = 1;
  };

  std::string path(const std::string& name) const { return (files_.path() / name).string(); }

  void start(Lammps& lammps, const Input& input) {
    const std::string model = input.style.find("hippo") != std::string::npos ? "hippo" : "amoeba";
    const bool is_hybrid = input.style.rfind("hybrid", 0) == 0;
    write_polarizable_model(path("model"), model == "hippo");
    write_polarizable_molecules(path("data"), input.handedness);
    std::ofstream(path("keys")) << "cutoff 7.8\ntaper 6\newald-cutoff 6.5\nrepulsion-cutoff 5\nctrn-cutoff 4\n"
                                << input.keys;
    lammps.run("clear\nboundary " + input.boundary + R"(
      units real
      atom_style amoeba
      fix kinds all property/atom i_amtype ghost yes
      fix groups all property/atom i_amgroup d_redID d_pval ghost yes
      fix axes all property/atom i_polaxe d2_xyzaxis 3
      read_data )" +
               path("data") + R"( fix kinds NULL "Tinker Types"
      pair_style )" +
               input.style + "\npair_coeff * * " + (is_hybrid ? model : "") + " " + path("model") + " " + path("keys") +
               R"(
      bond_style harmonic
      bond_coeff 1 20 1.3
      special_bonds lj/coul 0.5 0.5 0.5 one/five yes
      velocity all create 900 2718 loop geom
      timestep 0.5
      neighbor 0.25 bin
      compute terms all pair )" +
               model + R"(
      thermo_style custom step pe press c_terms[*]
      thermo 10
    )");
  }

  void start(const Input& input) {
    start(cpu_, input);
    start(device_, input);
  }

  static double tolerance() { return GetParam().precision == Precision::full ? 1e-9 : 3e-5; }

  /// Compares the forces, the terms of the energy and the pressure tensor.
  void expect_same_state(double limit = tolerance()) {
    EXPECT_LT(relative_error(device_.per_atom("f"), cpu_.per_atom("f")), limit);
    for (const char* term :
         {"c_terms[1]", "c_terms[2]", "c_terms[3]", "c_terms[4]", "c_terms[5]", "c_terms[6]", "evdwl", "ecoul"})
      EXPECT_NEAR(device_.evaluate(term), cpu_.evaluate(term), limit * (10 + std::abs(cpu_.evaluate(term)))) << term;
    const auto pressures = [](Lammps& lammps) {
      std::vector<double> tensor;
      for (const char* component : {"pxx", "pyy", "pzz", "pxy", "pxz", "pyz"})
        tensor.push_back(lammps.thermo(component));
      return tensor;
    };
    EXPECT_LT(relative_error(pressures(device_), pressures(cpu_)), limit);
  }

  void expect_same_steps(const Input& input, const std::string& commands = "") {
    SCOPED_TRACE(input.style + "\n" + input.keys + commands);
    start(input);
    both(commands + "\nfix move all nve\nrun 2");
    EXPECT_THAT(device_.log(), Not(HasSubstr("on host: pair")));
    expect_same_state();
  }

  long waits() { return device_.last_numbers("waited (\\d+) times").at(0); }

  TemporaryFolder files_;
};

TEST_P(Polarizable, StayResidentThroughRebuildsAndBarostats) {
  for (const std::string model : {"amoeba", "hippo"}) {
    SCOPED_TRACE(model);
    start({model, ewald_keys + dispersion_keys});
    expect_resident("fix move all nph aniso 0 0 200", {"c_terms[4]", "c_terms[5]"});
    expect_on_device("pair " + model);
    EXPECT_GT(device_.thermo("nbuild"), 1);
    expect_same_state(100 * tolerance());
  }
}

TEST_P(Polarizable, TakeEverySolver) {
  for (const char* keys :
       {"polarization direct", "polarization opt1", "polarization opt", "pcg-noprecond", "pcg-noguess",
        "pcg-peek 0.3\npolar-eps 1e-2", "usolve-cutoff 7.2\nusolve-diag 1.5", "pewald-alpha 0.42"})
    expect_same_steps({"amoeba", ewald_keys + keys + "\n"});
  EXPECT_THAT(device_.log(), HasSubstr("equal ewald-alpha and pewald-alpha"));
  for (const char* keys : {"polarization direct", "polarization opt3"})
    expect_same_steps({"hippo", ewald_keys + dispersion_keys + keys + "\n"});
  EXPECT_THAT(device_.log(), Not(HasSubstr("did not converge")));
  expect_same_steps({"amoeba", ewald_keys + "polar-iter 2\n"});
  EXPECT_THAT(device_.log(), HasSubstr("induced dipoles did not converge"));
}

// A predictor changes only the guess. The CPU never sets the weights of two of them, so it runs without any.
TEST_P(Polarizable, PredictorsSaveIterations) {
  const std::string steps = "timestep 0.2\nfix move all nve\nrun 20\n";
  const auto error_of = [&](const std::string& keys) {
    start(device_, {"amoeba", ewald_keys + keys});
    device_.run(steps);
    return relative_error(device_.per_atom("f"), cpu_.per_atom("f"));
  };
  start(cpu_, {"amoeba", ewald_keys + "polar-eps 1e-9\n"});
  cpu_.run(steps);
  const std::string rough = "polar-iter 3\npolar-eps 1e-9\n";
  const double without = error_of(rough);
  for (const char* predictor : {"gear", "aspc", "lsqr"})
    EXPECT_LT(error_of(rough + "polar-predict " + predictor + "\n"), without / 3) << predictor;
}

TEST_P(Polarizable, TakeOtherMeshesAndNone) {
  expect_same_steps({"amoeba", ewald_keys + "pme-order 6\npme-grid 27 25 24\n"});
  expect_same_steps({"amoeba", ewald_keys + "pme-order 6\npewald-alpha 0.42\n"});
  for (const char* model : {"amoeba", "hippo"}) {
    expect_same_steps({model, "taper 0.8\ndelta-halgren 0.1\ngamma-halgren 0.2\n"});
    expect_same_steps({model, "", "s s s"});
  }
}

TEST_P(Polarizable, LeaveOutTerms) {
  for (const char* style :
       {"amoeba exclude hal mpole/rspace polar/kspace", "amoeba include polar/kspace mpole", "amoeba include hal",
        "hippo exclude repulse disp/rspace polar", "hippo exclude qxfer disp/kspace mpole/kspace"})
    expect_same_steps({style, ewald_keys + dispersion_keys});
}

TEST_P(Polarizable, FollowLammpssLists) {
  const Input input{"amoeba", ewald_keys};
  expect_same_steps(input, "group few molecule 1 2 3\nneigh_modify exclude group few few");
  expect_same_steps(input, "special_bonds lj 0 0 1 coul 0 0.5 1 one/five no");
  expect_same_steps({"hybrid/overlay amoeba zero 3", ewald_keys}, "pair_coeff * * zero");
  // Pairs come from beyond the skin to within the multipoles' cutoff.
  expect_same_steps({"amoeba", ""}, "neigh_modify once yes\ngroup one molecule 1\nvelocity one set 0.6 0.6 0.6");
}

TEST_P(Polarizable, Minimize) {
  start({"amoeba", ewald_keys + "polar-eps 1e-8\n"});
  both("minimize 0 0 5 50");
  expect_on_device("pair amoeba");
  expect_same_state(1000 * tolerance());
}

TEST_P(Polarizable, GiveTheirDipolesToFixPair) {
  expect_same_steps({"amoeba", ewald_keys}, R"(
    fix dipoles all pair 2 amoeba uind 0 uinp 0
    compute squares all reduce sumsq f_dipoles[1] f_dipoles[6]
    thermo_style custom step pe press c_terms[*] c_squares[*]
  )");
  expect_same_value("c_squares[1]");
  expect_same_value("c_squares[2]");
}

TEST_P(Polarizable, ServeRunsWhoseAtomsStayOnTheHost) {
  expect_same_steps({"amoeba", ewald_keys}, "run_style respa 2 2");
  EXPECT_THAT(device_.log(), HasSubstr("atoms stay on the host"));
}

// The CPU mirrors such a site again on every step, and crashes at the next rebuild, so only its first forces are right.
TEST_P(Polarizable, MirrorTheOtherEnantiomer) {
  start({"amoeba", "", "s s s", -1});
  both("run 0");
  expect_same_state();
  const double energy = device_.evaluate("c_terms[4]");
  device_.run("run 1");
  EXPECT_NEAR(device_.evaluate("c_terms[4]"), energy, tolerance() * std::abs(energy));
}

TEST_P(Polarizable, WaitOnceAStepAndRepeatTheirBits) {
  std::vector<std::vector<double>> forces;
  for (int run = 0; run < 2; ++run) {
    start(device_, {"amoeba", ewald_keys});
    device_.run("timestep 0.1\nfix move all nve\nthermo 0\nrun 30");
    EXPECT_LT(waits(), 2 * 30);
    forces.push_back(device_.per_atom("f"));
  }
  EXPECT_EQ(forces[0], forces[1]);
}

TEST_P(Polarizable, SayWhatTheyCannotDo) {
  start({"amoeba", ewald_keys + "polarization direct\npcg-noguess\n"});
  both("run 0");
  EXPECT_THAT(device_.log(), HasSubstr("pcg-noguess without a plain mutual solver"));
  expect_same_state();

  const auto fails_with = [&](const std::string& commands, const char* message) {
    start(device_, {"amoeba", ewald_keys});
    EXPECT_THAT([&] { device_.run(commands); }, testing::ThrowsMessage<std::exception>(HasSubstr(message)));
  };
  fails_with("compute each all pe/atom\ncompute all all reduce sum c_each\nthermo_style custom c_all\nrun 0",
             "per-atom energy");
  fails_with("run 0\npair_coeff * * " + path("model") + " " + path("keys") + "\nrun 1 pre no",
             "pair amoeba has changed");
}

MDACCEL_INSTANTIATE(Polarizable, Precision::full, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
