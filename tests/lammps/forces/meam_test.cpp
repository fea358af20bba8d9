// pair_style meam and meam/ms beside the CPU styles, on a cluster. Most of its atoms are at a surface, where the
// angular densities are large, and its short lists need few kernels.
#include <fstream>

#include "tests/support/beside_cpu.h"
#include "tests/support/engine.h"
#include "tests/support/references.h"

namespace mdaccel::test {
namespace {

// The library has a line of each ibar. The negative t take Gamma below -1 on some atoms.
constexpr const char* own_library = R"(
'Root' 'fcc' 12 28 58.7   5.0 2.5 1.5 6.0 1.5 3.6 4.4 1.1   1 -3.0 -9.0 -4.0 1.0 0
'Exp' 'hcp' 12 12 24.3   5.4 2.7 0.5 0.3 3.0 2.9 1.5 1.1   1 2.0 4.1 -2.3 0.9 1
'Logistic' 'dia' 4 14 28.1   4.9 4.4 5.5 5.5 5.5 5.9 4.6 1.0   1 3.1 4.5 -1.8 1.4 3
'Four' 'dia' 4 6 12.0   3.0 3.0 3.0 3.0 2.5 5.4 2.2 1.5   1 0.2 -0.4 0.3 1.8 4
'Signed' 'bcc' 8 26 55.8   5.0 3.5 2.0 1.0 1.0 2.9 4.3 0.6   1 -1.6 -12.0 0.0 1.1 -5
'Bent' 'zig' 2 16 32.1   4.0 3.0 2.0 2.0 2.0 2.4 2.0 0.9   1 1.0 2.0 1.5 1.2 1
'Odd' 'fcc' 12 28 58.7   5.0 2.5 1.5 6.0 1.5 3.6 4.4 1.1   1 3.0 1.0 4.0 1.0 2
)";

// Starts over with 48 atoms of four types, which are about `spacing` apart.
std::string cluster(double spacing, int seed = 4711) {
  return "clear\nvariable seed string " + std::to_string(seed) + "\nvariable spacing string " +
         std::to_string(spacing) + R"(
    units metal
    atom_style bond
    atom_modify map yes
    boundary f f f
    lattice fcc $(v_spacing*sqrt(2))
    region box block -3 5 -3 5 -3 6
    create_box 4 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
    region cluster block -0.1 1.6 -0.1 1.6 -0.1 2.6
    create_atoms 1 region cluster
    variable kind atom id%4+1
    set group all type v_kind
    displace_atoms all random 0.09 0.09 0.09 ${seed}
    compute energy all pe/atom
    compute stress all stress/atom NULL pair
    compute sums all reduce sum c_energy c_stress[1]
    thermo_style custom step pe press c_sums[*]
  )";
}

class Meam : public BesideCpu {
 protected:
  /// `elements` are taken from the test's own library, and `settings` are the lines of the parameter file.
  void use_own_files(const std::string& elements, const std::string& settings, const std::string& types) {
    std::ofstream("library") << own_library;
    std::ofstream("settings") << settings << '\n';
    both("pair_style meam\npair_coeff * * library " + elements + " settings " + types);
  }

  static std::map<std::string, std::vector<double>> results_of(Lammps& lammps) {
    const double* virial = engine_of(lammps).force->pair->virial;
    return {{"forces", lammps.per_atom("f")},
            {"virial", {virial, virial + 6}},
            {"atoms' energies", lammps.per_atom("c_energy", 1)},
            {"atoms' stress", lammps.per_atom("c_stress", 6)}};
  }

  /// Returns the last report's line of the styles on the device.
  std::string styles_on_device() {
    const std::string log = device_.log();
    const std::size_t start = log.rfind("on device: ");
    return start == std::string::npos ? "" : log.substr(start, log.find('\n', start) - start);
  }

  void expect_same_results(Lammps& tested) {
    for (Lammps* lammps : {&cpu_, &tested}) lammps->run("run 0 post no");
    const auto found = results_of(tested);
    for (const auto& [name, expected] : results_of(cpu_))
      EXPECT_LT(relative_error(found.at(name), expected), GetParam().tolerance()) << name;
  }

  void expect_same_on_device() {
    expect_same_results(device_);
    EXPECT_THAT(styles_on_device(), testing::HasSubstr("pair meam"));
  }

  // A central difference along one direction of all coordinates. Floats are too coarse for it.
  void expect_force_to_be_slope() {
    if (GetParam().precision != Precision::full) return;
    constexpr double step = 1e-6;
    const std::vector<double> forces = device_.per_atom("f");
    double work = 0;
    for (std::size_t k = 0; k < forces.size(); k += 3) {
      const double id = static_cast<double>(k) / 3 + 1;
      work += forces[k] * std::sin(id) + forces[k + 1] * std::cos(3 * id) + forces[k + 2] * std::sin(7 * id);
    }
    const auto energy_after = [&](const std::string& distance) {
      device_.run("variable dx atom " + distance + "*sin(id)\nvariable dy atom " + distance +
                  "*cos(3*id)\nvariable dz atom " + distance +
                  "*sin(7*id)\ndisplace_atoms all move v_dx v_dy v_dz units box\nrun 0 post no");
      return device_.thermo("pe");
    };
    const double behind = energy_after("-1e-6");
    EXPECT_NEAR((behind - energy_after("2e-6")) / (2 * step), work, 1e-6 * device_.thermo("fnorm"));
    energy_after("-1e-6");
  }

  InScratchFolder scratch_;
};

std::string shipped(const std::string& path) { return " " + (lammps_source() / path).string() + " "; }

TEST_P(Meam, AgreesOnEveryParameterFileThatLammpsShips) {
  const std::string library = "meam\npair_coeff * *" + shipped("potentials/library.meam");
  const std::string second_neighbors = "meam\npair_coeff * *" + shipped("potentials/library_2nn.meam") +
                                       "Mo Co Ni V Fe Al Cr" + shipped("potentials/MoCoNiVFeAlCr_2nn.meam");
  const std::string light_alloy = library + "AlS SiS MgS CuS FeS" + shipped("potentials/AlSiMgCuFe.meam");
  const std::string multistate = "meam/ms\npair_coeff * *" + shipped("potentials/library.msmeam") + "H Ga4" +
                                 shipped("potentials/HGa.msmeam") + "H Ga4 Ga4 Ga4";
  std::string all;
  for (const auto& [spacing, style] : std::vector<std::pair<double, std::string>>{
           {2.5, library + "Ni4" + shipped("potentials/Ni.meam") + "Ni4 Ni4 Ni4 Ni4"},
           {2.6, library + "Cu" + shipped("potentials/Cu.meam") + "Cu Cu Cu Cu"},
           {2.8, library + "WL" + shipped("potentials/WL.meam") + "WL WL WL WL"},
           {3.3, library + "Bi" + shipped("potentials/Bi.meam") + "Bi Bi Bi Bi"},
           {2.2, library + "Si C" + shipped("potentials/SiC.meam") + "Si C C Si"},
           {2.7, light_alloy + "AlS SiS MgS CuS"},
           {2.7, light_alloy + "FeS SiS MgS AlS"},
           {2.6, second_neighbors + "Mo Co Ni V"},
           {2.6, second_neighbors + "Fe Al Cr Ni"},
           {2.5, "meam\npair_coeff * *" + shipped("examples/fire/FeTiClibrary.meam") + "Fe Ti C" +
                     shipped("examples/fire/FeTiC.meam") + "Fe Ti C Fe"},
           {2.9, multistate}}) {
    SCOPED_TRACE(style);
    both(cluster(spacing));
    both("pair_style " + style);
    expect_same_on_device();
    expect_force_to_be_slope();
    all += style;
  }
  // The examples and benchmarks of MEAM only link to these.
  for (const auto& file : std::filesystem::directory_iterator(lammps_source() / "potentials")) {
    if (file.path().extension() == ".meam" || file.path().extension() == ".msmeam") {
      EXPECT_THAT(all, testing::HasSubstr(file.path().string()));
    }
  }
}

TEST_P(Meam, AgreesOnEveryElementOfTheLibrary) {
  both(cluster(2.7));
  std::set<std::string> elements;
  for (const std::string& line : split(text_of(lammps_source() / "potentials/library.meam"), '\n')) {
    if (line[0] == '\'') elements.insert(split(line, '\'').front());
  }
  // LAMMPS refuses these two entries.
  for (const char* name : {"Vac", "zz"}) elements.erase(name);
  EXPECT_GE(elements.size(), 40U);
  for (const std::string& element : elements) {
    SCOPED_TRACE(element);
    std::string style = "pair_style meam\npair_coeff * *" + shipped("potentials/library.meam") + element + " NULL";
    for (int type = 0; type < 4; ++type) style.append(" ").append(element);
    both(style);
    expect_same_on_device();
  }
}

TEST_P(Meam, FollowsEachSettingOfTheDensities) {
  // With the usual seed, some settings leave an atom so near a singular point that the CPU's own forces change by
  // 1e-4 when the atoms move by 1e-7 A.
  both(cluster(2.6, 4738));
  for (const std::string rule : {"0", "1", "2"}) {
    for (const char* setting :
         {"gsmooth_factor = 3", "mixture_ref_t = 1", "bkgd_dyn = 1", "bkgd_dyn = 1\naugt1 = 0", "emb_lin_neg = 1",
          "delr = 1.5\nrc = 3.5", "Cmin(1,2,3) = 2.5\nCmax(1,2,3) = 2.5\nCmin(2,2,1) = 0"}) {
      for (const char* types : {"Root Exp Logistic Signed", "Four Exp Logistic Signed", "Exp Exp Exp Exp"}) {
        const std::string settings = "ialloy = " + rule + "\n" + setting;
        SCOPED_TRACE(settings + "\n" + types);
        use_own_files("Root Exp Logistic Signed Four", settings, types);
        expect_same_on_device();
        expect_force_to_be_slope();
      }
    }
  }
}

TEST_P(Meam, TakesEachReferenceLatticeWithSecondNeighborsAndZbl) {
  // In the denser cluster the nearest pairs are in the range of ZBL, and some bonds have screening atoms beyond
  // the nearest 32.
  for (const double spacing : {2.6, 1.4}) {
    both(cluster(spacing));
    for (const std::string lattice :
         {"fcc", "bcc", "hcp", "dim", "dia", "dia3", "b1", "c11", "l12", "b2", "ch4", "lin", "zig", "tri", "sc"}) {
      SCOPED_TRACE(lattice);
      use_own_files("Logistic Bent",
                    "lattce(1,2) = " + lattice + "\nnn2(1,2) = " + (lattice == "c11" ? "0" : "1") +
                        "\ntheta(1,2) = 110\ntheta(2,2) = 105\nCmin(1,1,2) = 0.5\nCmin(2,2,1) = 0.8\nerose_form = 1"
                        "\nrepuls(1,2) = 0.05",
                    "Logistic Bent Bent Logistic");
      expect_same_on_device();
    }
  }
}

// A GPU would give each of so few atoms 16 threads, and a CPU device as few as its local memory allows.
TEST_P(Meam, GivesTheSameWithAnyThreadsForEachAtomAndWithTheHostsLists) {
  const std::string input = cluster(2.2) + "pair_style meam\npair_coeff * * library.meam Si C SiC.meam Si C C Si";
  cpu_.run(input);
  for (const char* package : {"tpa 1 neigh no", "tpa 16"}) {
    SCOPED_TRACE(package);
    Lammps tested(GetParam(), package);
    tested.run(input);
    expect_same_results(tested);
  }
}

TEST_P(Meam, StaysOnTheHostWhereTheCpuHasNoOneAnswer) {
  const std::string hidden = "pairs of its atoms left out of the lists";
  for (const auto& [settings, commands, reason] : std::vector<std::array<std::string, 3>>{
           {"", "neigh_modify exclude type 1 1", hidden},
           {"", "group some id 1:20\nneigh_modify exclude group some some", hidden},
           {"", "bond_style zero\nbond_coeff *\ncreate_bonds single/bond 1 1 2", hidden},
           {"Cmin(1,1,1) = -0.5", "", "a negative Cmin"},
           {"mixture_ref_t = 1\ntheta(2,2) = 100", "", "elements of different theta"}}) {
    SCOPED_TRACE(settings + commands);
    both(cluster(2.6));
    use_own_files("Logistic Bent", settings, "Logistic Bent Bent Logistic");
    both(commands);
    const std::size_t start = device_.log().size();
    expect_same_results(device_);
    EXPECT_THAT(device_.log().substr(start),
                testing::ContainsRegex("pair meam is on the host because [^\n]*" + reason));
  }
  use_own_files("Odd", "", "Odd Odd Odd Odd");
  EXPECT_THAT([&] { device_.run("run 0"); }, fails_saying("MEAM library error"));
}

TEST_P(Meam, TakesExclusionsThatHideNoScreeningAtom) {
  both(cluster(2.6));
  use_own_files("Exp Logistic", "", "Exp Logistic Exp Logistic");
  both("neigh_modify exclude type 1 3 exclude type 1 4 exclude type 2 3 exclude type 2 4");
  expect_same_on_device();
}

MDACCEL_IN_BOTH_PRECISIONS(Meam);

}  // namespace
}  // namespace mdaccel::test
