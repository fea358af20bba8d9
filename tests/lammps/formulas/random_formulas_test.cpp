// Thousands of formulas, valid and broken, each against the value or the error that LAMMPS gives.
#include <regex>

#include "input.h"
#include "lammps.h"
#include "tests/support/beside_cpu.h"
#include "tests/support/random_formula.h"
#include "tests/support/seeds.h"
#include "update.h"
#include "variable.h"

namespace mdaccel::test {
namespace {

// The atoms stay where they are, and fix setforce shows three variables as their forces.
const std::string still_atoms = R"input(
  atom_style full
  atom_modify map yes
  lattice fcc 0.8442
  region box block 0 3 0 3 0 3
  create_box 2 box
  create_atoms 1 box
  fix custom all property/atom d_weight i2_marks 2
  variable draw atom random(-2,2,5)
  variable whole atom floor(random(0,4,5))
  set group all type/fraction 2 0.4 77
  set group all charge v_draw mol v_whole d_weight v_draw i2_marks[2] v_whole
  set atom 1*30 image 1 -1 0
  mass 1 1.5
  mass 2 2.25
  displace_atoms all random 0.1 0.1 0.1 4711
  velocity all create 2.5 2718 loop geom
  pair_style lj/cut 1.5
  pair_coeff * * 1 1
  group few id 5:40
  region ball sphere 1 1 1 1.1
  fix start all store/state 0 x vy
  variable two index 2
  variable third equal 1/3
  variable list vector [1.5,-2,4]
  variable inverse equal 1/(v_two-2)
  variable clock equal 0.1*step+elapsed
  variable center equal xcm(few,x)/count(few,ball)
  variable height atom z-type
  variable first atom 0
  variable second atom 0
  variable last atom 0
  variable pick equal 0
  variable sampled equal 0
  variable several vector 0*v_list
  fix shown all setforce v_first v_second v_last
)input";

const std::vector<std::string> known_leaves{
    "v_two", "v_third", "v_list[2]",   "v_list[v_two]", "sum(v_list)",  "max(v_list)", "dt",
    "atoms", "lx",      "floor(step)", "yes",           "stagger(5,2)", "count(few)"};
const std::vector<std::string> exact_atom_leaves{"x",
                                                 "y",
                                                 "z",
                                                 "vx",
                                                 "vy",
                                                 "vz",
                                                 "id",
                                                 "type",
                                                 "mol",
                                                 "mass",
                                                 "q",
                                                 "gmask(few)",
                                                 "rmask(ball)",
                                                 "grmask(few,ball)",
                                                 "d_weight",
                                                 "f_start[2]",
                                                 "v_height",
                                                 "v_two",
                                                 "v_list[3]",
                                                 "x[7]",
                                                 "v_height[v_two]",
                                                 "count(all,ball)",
                                                 "bound(few,ymin)",
                                                 "step",
                                                 "lz"};
const std::vector<std::string> rounded_atom_leaves{"fx",   "fz",         "v_clock", "v_center",
                                                   "time", "vcm(few,y)", "ke(few)", "temp"};
const std::vector<std::string> group_functions{"xcm(few,x)",      "xcm(all,z,ball)", "vcm(few,y)",    "fcm(few,z)",
                                               "gyration(few)",   "ke(few,ball)",    "angmom(few,x)", "torque(few,y)",
                                               "inertia(few,xz)", "inertia(few,yy)", "omega(few,z)",  "charge(few)",
                                               "mass(few,ball)",  "v_center"};
const std::vector<std::string> lookups{"x[7]",        "vy[v_two]",       "type[9]",         "q[3]", "mol[11]",
                                       "v_height[5]", "bound(few,zmax)", "count(few,ball)", "step"};

class RandomFormulas : public BesideCpu {
 protected:
  RandomFormulas() { both(still_atoms + "run 0 post no"); }

  static std::string defining(const char* name, const char* style, const std::string& formula) {
    return std::string("variable ") + name + " " + style + " \"" + formula + "\"\n";
  }

  /// Takes a step without set-up, so that the host evaluates nothing first. Returns the cause of any error.
  static std::string error_in_step(Lammps& lammps, const std::string& definitions) {
    try {
      lammps.run(definitions + "run 1 pre no post no");
      return "";
    } catch (const std::exception& error) {
      static const std::regex trimmings(R"(^ERROR[^:]*: (mdaccel: )?| \((step|\S+:)[^]*)");
      return std::regex_replace(error.what(), trimmings, "");
    }
  }

  /// Returns whether the CPU took the step without an error.
  bool expect_same_step(const std::string& definitions, const std::string& harmless) {
    const std::string expected = error_in_step(cpu_, definitions);
    EXPECT_EQ(error_in_step(device_, definitions), expected) << definitions;
    if (expected.empty() && !HasFailure()) return true;
    for (Lammps* lammps : {&cpu_, &device_}) {
      auto* lmp = static_cast<LAMMPS_NS::LAMMPS*>(lammps->handle());
      lmp->input->variable->clear_in_progress();
      // LAMMPS lets the exception of a bad number through, and is then still in the run.
      lmp->update->whichflag = 0;
    }
    both(harmless + "run 0 post no");
    return false;
  }

  static bool is_close(double found, double expected) {
    return found == expected || (std::isnan(found) && std::isnan(expected)) ||
           std::abs(found - expected) <= 1e-9 * std::max(1.0, std::abs(expected));
  }

  /// `formula_at` names the formula behind each component of the forces.
  template <typename Name>
  void expect_same_forces(const Name& formula_at) {
    const std::vector<double> expected = cpu_.per_atom("f");
    const std::vector<double> found = device_.per_atom("f");
    for (std::size_t k = 0; k < expected.size(); ++k)
      ASSERT_PRED2(is_close, found.at(k), expected[k]) << "atom " << k / 3 + 1 << ": " << formula_at(k);
  }

  long runs_with_setforce_on_device() {
    const std::string log = device_.log();
    long count = 0;
    for (std::size_t at = 0; (at = log.find("on device: pair lj/cut, fix setforce\n", at + 1)) != std::string::npos;)
      ++count;
    return count;
  }
};

// The host does this arithmetic, so that thousands of formulas need one kernel.
TEST_P(RandomFormulas, OfKnownNumbersGiveLammpssValueOrError) {
  const auto [first, last] = seeds_to_try(1, 2);
  for (unsigned seed = first; seed <= last; ++seed) {
    std::vector<std::string> leaves = known_leaves;
    leaves.insert(leaves.end(), known_leaves.begin(), known_leaves.end());
    leaves.insert(leaves.end(), {"v_inverse", "v_list[4]"});
    RandomFormula draw(seed, RandomFormula::Errors::possible, leaves);
    const long runs_before = runs_with_setforce_on_device();
    int whole = 0;
    int errors = 0;
    for (int k = 0; k < 1000 && !HasFailure(); ++k) {
      const bool is_damaged = k % 3 == 0;
      const std::string formula = is_damaged ? draw.damaged(draw.next()) : draw.next();
      whole += is_damaged ? 0 : 1;
      const bool has_value = expect_same_step(defining("first", "atom", formula), defining("first", "atom", "0"));
      has_value ? expect_same_forces([&](std::size_t) { return formula.c_str(); }) : void(++errors);
    }
    EXPECT_THAT(errors, testing::AllOf(testing::Gt(200), testing::Lt(700)));
    // Each error is followed by a set-up.
    EXPECT_GE(runs_with_setforce_on_device() - runs_before, whole + errors);
  }
}

// One kernel holds many formulas, each of which a few atoms show.
TEST_P(RandomFormulas, OfAtomsGiveLammpssValues) {
  constexpr std::size_t in_each_variable = 27;
  const auto [first, last] = seeds_to_try(1, 2);
  for (unsigned seed = first; seed <= last && !HasFailure(); ++seed) {
    RandomFormula draw(seed, RandomFormula::Errors::none, exact_atom_leaves, rounded_atom_leaves);
    draw.start_of_conditions = "0*id+";
    std::vector<std::string> formulas;
    std::string definitions;
    for (const char* name : {"first", "second", "last"}) {
      std::string all = "0";
      for (std::size_t k = 0; k < in_each_variable; ++k)
        all += fmt::format("+ternary((id-1)%{}=={},{},0)", in_each_variable, k, formulas.emplace_back(draw.next(1)));
      definitions += defining(name, "atom", all);
    }
    const long runs_before = runs_with_setforce_on_device();
    ASSERT_TRUE(expect_same_step(definitions, ""));
    expect_same_forces([&](std::size_t k) { return formulas[k % 3 * in_each_variable + k / 3 % in_each_variable]; });
    EXPECT_EQ(runs_with_setforce_on_device(), runs_before + 1);
  }
}

// One kernel holds many formulas, and each step lets the atoms reach one of them.
TEST_P(RandomFormulas, OfAtomsFailWhereLammpssDo) {
  constexpr int in_one_kernel = 40;
  const std::vector<std::string> hazards{"x/(type-1)", "y%(type-2)",         "2^(type-1)", "sqrt(type-1.5)",
                                         "ln(type-1)", "log(2-type)",        "asin(type)", "acos(-type)",
                                         "z/0",        "swiggle(1,2,type-1)"};
  const auto [first, last] = seeds_to_try(1, 1);
  for (unsigned seed = first; seed <= last && !HasFailure(); ++seed) {
    RandomFormula draw(seed, RandomFormula::Errors::none, {"x", "type", "id", "gmask(few)", "type==1", "type==2"});
    std::string all = "0";
    for (int k = 1; k <= in_one_kernel; ++k) {
      const std::string guard = draw.one_of({"type==1", "type==2", "id<0", "id>0", "0"});
      const std::string joint = draw.one_of({"&&", "&&", "||", "||", "|^", "+"});
      const std::string factor = draw.next(0);
      all += fmt::format("+(0*id+v_pick=={} && (({}){}(({})*({}))))", k, guard, joint, factor,
                         hazards[k % hazards.size()]);
    }
    both(defining("pick", "equal", "0") + defining("first", "atom", all));
    const long runs_before = runs_with_setforce_on_device();
    int errors = 0;
    for (int k = 1; k <= in_one_kernel; ++k) {
      SCOPED_TRACE("formula " + std::to_string(k) + " of seed " + std::to_string(seed));
      errors += expect_same_step(defining("pick", "equal", std::to_string(k)), defining("pick", "equal", "0")) ? 0 : 1;
    }
    EXPECT_THAT(errors, testing::AllOf(testing::Gt(10), testing::Lt(in_one_kernel - 5)));
    EXPECT_EQ(runs_with_setforce_on_device() - runs_before, in_one_kernel + errors);
  }
}

TEST_P(RandomFormulas, ThatLammpsEvaluatesFindTheAtomsOnTheDevice) {
  both(
      "fix hold all nve/noforce\ntimestep 0\nunfix shown\nvariable entry equal v_several[2]\n"
      "fix sample all ave/time 1 1 1 v_sampled v_entry\nrun 0 post no");
  const std::string harmless = defining("sampled", "equal", "0");
  const auto [first, last] = seeds_to_try(1, 1);
  for (unsigned seed = first; seed <= last; ++seed) {
    RandomFormula draw(seed, RandomFormula::Errors::possible, lookups, group_functions);
    for (int k = 0; k < 400 && !HasFailure(); ++k) {
      const bool is_vector = k % 4 == 1;
      const std::string formula = k % 4 == 0 ? draw.damaged(draw.next(1)) : draw.next(1);
      const std::string definitions = defining("sampled", "equal", is_vector ? "0" : formula) +
                                      defining("several", "vector", is_vector ? "v_list*(" + formula + ")" : "v_list");
      if (!expect_same_step(definitions, harmless + defining("several", "vector", "v_list"))) continue;
      for (const char* value : {"f_sample[1]", "f_sample[2]"})
        EXPECT_PRED2(is_close, device_.evaluate(value), cpu_.evaluate(value)) << formula;
    }
  }
  std::string all = "0";
  for (const auto* leaves : {&lookups, &group_functions}) {
    for (const std::string& leaf : *leaves) all += "+" + leaf;
  }
  both(defining("sampled", "equal", all) + defining("several", "vector", "v_list*(" + all + ")") + "run 4");
  EXPECT_EQ(steps_with_copies(), 1);
  expect_same_value("f_sample[1]");
  expect_same_value("f_sample[2]");
}

TEST_P(RandomFormulas, ThatAreHugeOrDeepAreLeftToTheHost) {
  std::string long_sum = "x";
  for (int k = 0; k < 5000; ++k) long_sum += "+y";
  std::string chain = defining("link0", "atom", "x");
  std::string doubling = defining("twice0", "atom", "x");
  for (int k = 1; k <= 200; ++k) chain += fmt::format("variable link{} atom v_link{}+1\n", k, k - 1);
  for (int k = 1; k <= 12; ++k) doubling += fmt::format("variable twice{0} atom v_twice{1}+v_twice{1}\n", k, k - 1);
  both(chain + doubling);
  for (const std::string& formula :
       {long_sum, std::string(500, '(') + "x" + std::string(500, ')'), std::string("v_link200"),
        std::string("v_twice12"), "x*1." + std::string(200000, '0') + "e", std::string("v_first+x"),
        std::string("x); atom.force.x = (1"), "v_" + std::string(200000, 'a')}) {
    const long runs_before = runs_with_setforce_on_device();
    const bool has_value = expect_same_step(defining("first", "atom", formula), defining("first", "atom", "0"));
    if (has_value) expect_same_forces([&](std::size_t) { return formula.substr(0, 40); });
    EXPECT_EQ(runs_with_setforce_on_device() - runs_before, has_value ? 0 : 1) << formula.substr(0, 40);
  }
}

MDACCEL_INSTANTIATE(RandomFormulas, Precision::full);

}  // namespace
}  // namespace mdaccel::test
