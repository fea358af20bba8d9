// pair_style snap and mliap beside the CPU styles, with LAMMPS's files and with random ones.
#include <fstream>
#include <random>

#include "tests/support/beside_cpu.h"
#include "tests/support/references.h"
#include "tests/support/variable_in_environment.h"

namespace mdaccel::test {
namespace {

// Starts over with a crystal of two types, whose atoms are displaced about as far as at room temperature.
std::string shaken(const std::string& lattice, int cells = 2) {
  return "clear\nunits metal\natom_modify map yes\nlattice " + lattice + "\nvariable cells string " +
         std::to_string(cells) + R"(
    region box block 0 ${cells} 0 ${cells} 0 2
    create_box 2 box
    create_atoms 1 box
    variable kind atom id%2+1
    set group all type v_kind
    mass * 100
    displace_atoms all random 0.1 0.1 0.1 4711 units box
    neighbor 1.5 bin
    compute atom_energy all pe/atom
    compute atom_stress all stress/atom NULL pair
    compute both all reduce sum c_atom_energy c_atom_stress[4]
    thermo_style custom step pe press c_both[*]
  )";
}

int components_for(int twojmax) {
  int count = 0;
  for (int j = 0; j <= twojmax; ++j) {
    for (int j1 = 0; j1 <= j; ++j1) {
      for (int j2 = j - j1; j2 <= j1; j2 += 2) ++count;
    }
  }
  return count;
}

class Snap : public BesideCpu {
 protected:
  /// Returns so many lines with a random number each. With a `sparsity`, only one in so many is not 0.
  std::string numbers(int count, double size, double middle = 0, int sparsity = 0) {
    std::string text;
    for (int k = 0; k < count; ++k) {
      const double value = middle + size * std::uniform_real_distribution(-1.0, 1.0)(random_);
      text += (sparsity > 0 && k % sparsity != 1 ? "0" : std::to_string(value * 1e6) + "e-6") + '\n';
    }
    return text;
  }

  /// Writes a random model of two elements, and returns the commands that use it. Only one in `sparsity` of its
  /// coefficients is not 0.
  std::string own_model(int twojmax, const std::string& switches = "", int sparsity = 0) {
    const auto has = [&](const char* flag) { return switches.find(flag) != std::string::npos; };
    const int count = components_for(twojmax) * (has("chemflag 1") ? 8 : 1);
    const int products = has("quadraticflag 1") ? count * (count + 1) / 2 : 0;
    const std::string stem = "model" + std::to_string(++files_);
    std::ofstream coefficients(stem + ".snapcoeff");
    coefficients << "2 " << 1 + count + products << '\n';
    for (const char* element : {"A 0.5 1\n", "B 0.44 -0.7\n"})
      coefficients << element << numbers(1, 5) << numbers(count, 0.1, 0, sparsity) << numbers(products, 1e-4);
    std::ofstream(stem + ".snapparam") << "rcutfac 4.6\ntwojmax " << twojmax << '\n' << switches << '\n';
    return "pair_style snap\npair_coeff * * " + stem + ".snapcoeff " + stem + ".snapparam A B\n";
  }

  /// Compares the last forces and tallies, and returns the error of the forces.
  double compare(Lammps& tested) {
    const auto error_of = [&](const char* name, int width) {
      return relative_error(tested.per_atom(name, width), cpu_.per_atom(name, width));
    };
    const double tolerance = GetParam().tolerance();
    EXPECT_LT(error_of("c_atom_energy", 1), tolerance);
    EXPECT_LT(error_of("c_atom_stress", 6), tolerance);
    EXPECT_LT(error_of("f", 3), tolerance);
    EXPECT_NEAR(tested.thermo("pe"), cpu_.thermo("pe"), tolerance * cpu_.evaluate("abs(pe)+atoms"));
    return error_of("f", 3);
  }

  /// Runs no step of an input on both sides, and returns the error of the forces.
  double expect_same(const std::string& input, const std::string& report = "on device: pair ") {
    const std::size_t start = device_.log().size();
    both(input + "\nrun 0 post no");
    EXPECT_THAT(device_.log().substr(start), testing::HasSubstr(report));
    return compare(device_);
  }

  InScratchFolder scratch_;
  std::mt19937 random_{4711};
  int files_ = 0;
};

// The other suite's kernels are mostly its own, so a CPU device runs that in one precision.
class ShippedSnap : public Snap {};

TEST_P(ShippedSnap, KeepsForcesWithinAHundredThousandth) {
  const std::map<std::string, std::string> lattices{
      {"C", "diamond 2.845"}, {"Cu", "fcc 3.61"},  {"Ge", "diamond 5.66"}, {"InP", "diamond 5.83"},
      {"Li", "bcc 3.43"},     {"Mo", "bcc 3.16"},  {"Ni", "fcc 3.52"},     {"Si", "diamond 5.43"},
      {"Ta06A", "bcc 3.316"}, {"W", "bcc 3.1803"}, {"WBe", "bcc 3.05"}};
  const std::map<std::string, std::string> elements{{"InP", " In P"}, {"Ta06A", " Ta Ta"}, {"WBe", " W Be"}};
  std::map<std::string, std::string> styles;
  for (const auto& file : std::filesystem::directory_iterator(lammps_source() / "potentials")) {
    const std::string stem = file.path().stem();
    if (file.path().extension() == ".snapcoeff")
      styles[stem].append("snap\npair_coeff * * ").append(stem).append(".snapcoeff ").append(stem) += ".snapparam";
  }
  EXPECT_GE(styles.size(), 18U);
  for (const auto& [stem, style] : styles) {
    SCOPED_TRACE(stem);
    const std::string name = stem.substr(0, stem.find_first_of("_."));
    std::string input = shaken(lattices.at(name));
    input.append("pair_style ").append(style);
    input += elements.count(name) > 0 ? elements.at(name) : std::string(" ").append(name).append(" ").append(name);
    EXPECT_LT(expect_same(input), 1e-5);
  }
}

MDACCEL_INSTANTIATE(ShippedSnap, Precision::mixed, Precision::full);

TEST_P(Snap, FollowsEachSwitchOfTheParameterFile) {
  const std::string inner = "switchinnerflag 1\nsinner 2.6 3.0\ndinner 0.5 0.2\n";
  // Below rmin0 and with this rfac0, some angles have a negative sine.
  for (const std::string& switches : std::vector<std::string>{
           "", "bzeroflag 0", "switchflag 0", "rmin0 2.9", "rfac0 1.3", inner, inner + "switchflag 0", "bnormflag 1",
           "wselfallflag 1", "quadraticflag 1", "quadraticflag 1\nbzeroflag 0\nbnormflag 1", "chemflag 1",
           "chemflag 1\nbnormflag 1", "chemflag 1\nbnormflag 1\nwselfallflag 1", "chemflag 1\nquadraticflag 1",
           inner + "chemflag 1\nquadraticflag 1\nbnormflag 1\nwselfallflag 1\nchunksize 2"}) {
    SCOPED_TRACE(switches);
    expect_same(shaken("bcc 3.2") + own_model(3, switches));
  }
}

// A GPU takes up to ten seconds to compile for each.
TEST_P(Snap, TakesTheSmallestAndTheLargestTwojmax) {
  const bool takes_all = std::getenv("MDACCEL_TEST_EVERY_PROGRAM") != nullptr;
  for (int twojmax = 0; twojmax <= 14; twojmax += takes_all ? 1 : 14) {
    SCOPED_TRACE(twojmax);
    expect_same(shaken("bcc 3.2") + own_model(twojmax, "quadraticflag 1\nbnormflag 1"));
    if (takes_all) expect_same(shaken("bcc 3.2") + own_model(twojmax));
  }
}

TEST_P(Snap, LeavesOutTheComponentsWithoutCoefficient) { expect_same(shaken("bcc 3.2") + own_model(3, "", 3)); }

TEST_P(Snap, TakesEachModelOfMliap) {
  const int count = components_for(3);
  std::ofstream("descriptor") << "rcutfac 4.6\ntwojmax 3\nnelems 2\nelems B A\nradelems 0.44 0.5\nwelems -0.7 1\n";
  const auto expect_same_with = [&](const std::string& model, int parameters, const std::string& header,
                                    const std::function<std::string()>& of_element) {
    SCOPED_TRACE(model + header);
    std::ofstream("model") << "2 " << parameters << '\n' << header << of_element() << of_element();
    expect_same(shaken("bcc 3.2") + "pair_style mliap model " + model + " model descriptor sna descriptor\n" +
                "pair_coeff * * A B");
  };
  expect_same_with("linear", 1 + count, "", [&] { return numbers(1 + count, 0.1); });
  const int terms = (count + 1) * (count + 2) / 2;
  expect_same_with("quadratic", terms, "", [&] { return numbers(terms, 1e-3); });
  const int parameters = 5 * (count + 1) + 4 * 6 + 3 * 5 + 4;
  for (const char* layers : {"tanh 5 sigmoid 4 relu 3 linear 1", "relu 5 linear 4 tanh 3 sigmoid 1"}) {
    expect_same_with("nn", parameters, "NET " + std::to_string(count) + " 4 " + layers + "\n",
                     [&] { return numbers(count, 1) + numbers(count, 10, 40) + numbers(parameters, 0.8, 0.2); });
  }
}

// A GPU would share the work of each of so few atoms among many threads, and a CPU device among few. With small
// buffers, the atoms come in several chunks.
TEST_P(Snap, GivesTheSameHoweverTheWorkIsCut) {
  for (const char* switches : {"", "quadraticflag 1"}) {
    const std::string input = shaken("bcc 3.2", 12) + own_model(3, switches) + "run 0 post no";
    cpu_.run(input);
    for (const auto& [package, limit] : {std::pair("tpa 4 neigh no", "1000000000"), std::pair("tpa 1", "400000")}) {
      SCOPED_TRACE(package);
      const VariableInEnvironment limited("MDACCEL_BUFFER_LIMIT", limit);
      Lammps tested(GetParam(), package);
      tested.run(input);
      compare(tested);
    }
  }
}

TEST_P(Snap, RepeatsItsBitsWhileTheListsGrow) {
  const std::string input = shaken("bcc 3.2", 3) + own_model(3) + R"(
    fix move all nve
    fix press all deform 1 x scale 0.6 y scale 0.6
    run 20 post no)";
  Lammps again(GetParam());
  both(input);
  again.run(input);
  expect_same_atoms();
  EXPECT_LE(steps_with_copies(), 1);
  EXPECT_EQ(again.per_atom("f"), device_.per_atom("f"));
}

TEST_P(Snap, GivesLoneAndCoincidentAtomsTheCpusEnergy) {
  expect_same(shaken("bcc 3.2") + own_model(3, "bzeroflag 0") + R"(
    change_box all boundary f f f x delta -20 20 y delta -1 1 z delta -1 1 units box
    create_atoms 2 single -15 1 1 units box
    create_atoms 1 single 20 1 1 units box
    create_atoms 2 single 20 1 1 units box)");
}

TEST_P(Snap, TakesAnotherModelOnlyInASetUp) {
  expect_same(shaken("bcc 3.2") + own_model(3));
  expect_same(own_model(3, "quadraticflag 1"));
  device_.run(own_model(3));
  EXPECT_THAT([&] { device_.run("run 1 pre no"); }, fails_saying("pair snap has changed since the last set-up"));
}

TEST_P(Snap, StaysOnTheHostWithWhatTheDeviceLacks) {
  const std::string because = "is on the host because ";
  expect_same(shaken("bcc 3.2", 1) + own_model(15), because + "a twojmax above 14");
  expect_same(shaken("diamond 5.43", 1) +
                  "pair_style mliap model nn Si.nn.mliap.model descriptor so3 Si.nn.mliap.descriptor\n"
                  "pair_coeff * * Si Si",
              because + "a descriptor other than sna");
  // The atoms outside this group have no forces to compare.
  device_.run(shaken("bcc 3.2") + own_model(3) +
              "group some id 1:9\natom_modify first some\nneigh_modify include some");
  device_.run("run 0 post no");
  EXPECT_THAT(device_.log(), testing::HasSubstr(because + "neigh_modify include"));
}

MDACCEL_INSTANTIATE(Snap, Precision::full, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
