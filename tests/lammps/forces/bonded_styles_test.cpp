// The rarer bonded styles, in what LAMMPS's references leave out: per-atom stress, and the edges of their formulas.
#include <fstream>

#include "lammps/core/host/host.h"
#include "tests/support/beside_cpu.h"
#include "tests/support/references.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;

class BondedStyles : public BesideCpu {
 protected:
  void SetUp() override {
    BesideCpu::SetUp();
    if (!IsSkipped())
      both("variable rows index 3\n" + part("chains") + "pair_style zero 1.6\npair_coeff * *\nfix move all nve");
  }

  /// Compares three steps under a style, such as "bond table linear 50", which is then switched off again.
  void compare(const std::string& style, const std::string& coefficients) {
    SCOPED_TRACE(style + " " + coefficients);
    const std::vector<std::string> words = split(style, ' ');
    const std::size_t earlier = device_.log().size();
    both(fmt::format(R"(
      {0}_style {1}
      {0}_coeff * {2}
      compute energy all pe/atom
      compute stress all stress/atom NULL {0}
      compute centroid all {3}stress/atom NULL {0}
      compute sums all reduce sumsq c_energy c_stress[*] c_centroid[*]
      thermo_style custom step emol pxy c_sums[*]
      thermo 1
      run 3 post no)",
                     words[0], style.substr(words[0].size()), coefficients, words[1] == "distance" ? "" : "centroid/"));
    EXPECT_THAT(device_.log().substr(earlier),
                testing::ContainsRegex("on device: [^\n]*" + words[0] + " " + words[1] + ","));
    EXPECT_EQ(steps_with_copies(), 1);
    expect_same_atoms();
    for (const char* value : {"emol", "pxy", "c_sums[1]", "c_sums[2]", "c_sums[5]", "c_sums[8]", "c_sums[12]"})
      expect_same_value(value);
    both("thermo_style one\nuncompute sums\nuncompute centroid\nuncompute stress\nuncompute energy\n" + words[0] +
         "_style none");
  }

  // Writes a table of E = 10 (1 - cos(x - 1)) with so many units in a radian, and returns its coefficients.
  std::string table(double first, double last, double per_radian, const std::string& settings = "") const {
    constexpr int points = 91;
    const std::string file = (folder_.path() / "table").string();
    std::ofstream text(file);
    text << "T\nN " << points << settings << "\n\n";
    for (int k = 0; k < points; ++k) {
      const double x = first + (last - first) * k / (points - 1);
      text << fmt::format("{} {} {}", k + 1, x, 10 * (1 - std::cos(x / per_radian - 1)));
      text << (settings.empty() ? fmt::format(" {}\n", -10 * std::sin(x / per_radian - 1) / per_radian) : "\n");
    }
    return file + " T";
  }

  static constexpr double degrees = 180 / M_PI;

 private:
  TemporaryFolder folder_;
};

TEST_P(BondedStyles, Bonds) {
  compare("bond fene/expand", "30 1.5 1 1 0.05");
  compare("bond fene/nm", "30 1.5 1 1 11.5 6");
  compare("bond gaussian", "1 2 1 0.3 0.9 0.5 0.1 1.1");
  compare("bond harmonic/shift/cut", "2 0.8 1");
  compare("bond nonlinear", "20 1 0.6");
  compare("bond table spline 30", table(0.2, 2, 1));
}

TEST_P(BondedStyles, Angles) {
  compare("angle cosine/delta", "10 100");
  for (const char* coefficients : {"10 100 2", "10 100 0.0005"}) compare("angle cosine/shift/exp", coefficients);
  compare("angle cosine/squared/restricted", "10 100");
  for (const char* coefficients : {"10 -1 3", "10 0.5 4", "10 1 2.5"}) compare("angle fourier/simple", coefficients);
  compare("angle gaussian", "1 2 1 0.5 100 0.5 0.2 130");
  compare("angle mwlc", "5 1 3 1");
  compare("angle quartic", "100 10 1 1");
  compare("angle table linear 30", table(0, 180, degrees));
}

TEST_P(BondedStyles, Dihedrals) {
  for (const char* coefficients : {"1 45 2", "1 45 0.0009"}) compare("dihedral cosine/shift/exp", coefficients);
  compare("dihedral helix", "1 2 3");
  compare("dihedral nharmonic", "9 1 2 3 4 5 4 3 2 1");
  compare("dihedral quadratic", "1 -100");
  compare("dihedral spherical", "2 1 1.5 30 1 1 20 1 2 10 0.5 2 0 0 0 1 40 1 0 0 2");
  for (const char* style : {"dihedral table spline 30", "dihedral table linear 30"})
    compare(style, table(-178, 178, degrees, " NOF"));
  compare("dihedral table/cut spline 30", "aat 1.1 100 170 " + table(-178, 178, degrees));
}

TEST_P(BondedStyles, Impropers) {
  compare("improper cossq", "1 20");
  compare("improper distance", "1 1");
  compare("improper ring", "1 70");
  for (const char* coefficients : {"1 20", "1 0"}) compare("improper umbrella", coefficients);
}

TEST_P(BondedStyles, PlaneDihedralsFeelWhatTheyFeelOnTheCpu) {
  both("set group all z 1\nset group all image NULL NULL 0\ndihedral_style quadratic\ndihedral_coeff * 1 100\nrun 0");
  expect_same_value("emol");
  EXPECT_LT(cpu_.evaluate("fmax"), 1e-5);
  EXPECT_LT(device_.evaluate("fmax"), 1e-5);
}

TEST_P(BondedStyles, ABondOutsideItsTableIsLammpssError) {
  for (const auto& [first, cause] :
       {std::pair(0.2, "Bond length > table outer cutoff"), {1.5, "Bond length < table inner cutoff"}}) {
    const std::string input = "bond_style table linear 50\nbond_coeff * " + table(first, first + 0.5, 1) + "\nrun 0";
    Lammps cpu;
    Lammps device(GetParam());
    for (Lammps* lammps : {&cpu, &device}) {
      EXPECT_THAT([&] { lammps->run(part("chains") + "comm_modify cutoff 3\n" + input); },
                  testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
    }
  }
}

TEST_P(BondedStyles, CharmmsEndsFeelAnImplicitSolvent) {
  both("special_bonds charmm\npair_style lj/charmm/coul/charmm/implicit 2 2.5\npair_coeff * * 1 0.9");
  compare("dihedral charmm", "1 2 30 0.5");
  both("dihedral_style charmm\ndihedral_coeff * 1 2 30 0.5\nrun 0");
  expect_same_value("ecoul");
}

TEST_P(BondedStyles, SmoothLinearPairsKeepTheirEnergyWithoutWeight) {
  both("special_bonds lj 0 0.5 1 coul 0.5 0 0\npair_style lj/smooth/linear 2.5\npair_coeff * * 1 0.9\nrun 0");
  EXPECT_THAT(device_.log(), HasSubstr("on device: pair lj/smooth/linear"));
  expect_same_value("evdwl");
  expect_same_atoms();
}

MDACCEL_INSTANTIATE(BondedStyles, Precision::full);

}  // namespace
}  // namespace mdaccel::test
