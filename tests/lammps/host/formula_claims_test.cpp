// The claims about what variables, functions and thermo's keywords need.
#include <fstream>

#include "tests/support/claim_trials.h"

namespace mdaccel::test {
namespace {

using FormulaClaims = ClaimTrials;

TEST_P(FormulaClaims, VariableStyles) {
  std::ofstream("numbers") << "1.5\n2.5\n";
  std::ofstream("weights") << "1\n7 1.5\n";
  const VariableInEnvironment number("MDACCEL_TEST_NUMBER", "4.5");
  // Each has a definition, and a way to read it.
  const std::map<std::string, std::pair<std::string, std::string>> cases{{"atom", {"temp*2", "[7]"}},
                                                                         {"atomfile", {"weights", "[7]"}},
                                                                         {"equal", {"2.5e-1*temp", ""}},
                                                                         {"file", {"numbers", ""}},
                                                                         {"format", {"equal %.14f", ""}},
                                                                         {"getenv", {"MDACCEL_TEST_NUMBER", ""}},
                                                                         {"index", {"3 x", ""}},
                                                                         {"internal", {"3", ""}},
                                                                         {"loop", {"3", ""}},
                                                                         {"string", {"3", ""}},
                                                                         {"timer", {"", "*0"}},
                                                                         {"uloop", {"3", ""}},
                                                                         {"universe", {"3 4 x", ""}},
                                                                         {"vector", {"c_thermo_temp*2", "[2]"}},
                                                                         {"world", {"3", ""}}};
  expect_a_case_for_each(claims::variable_styles(), cases);
  std::ostringstream definitions;
  std::vector<std::string> formulas;
  for (const auto& [style, use] : cases) {
    definitions << "variable " << style << ' ' << style << ' ' << use.first << '\n';
    formulas.push_back("v_" + style + use.second);
  }
  EXPECT_EQ(expect_the_cpus_output(sampling(formulas, definitions.str())), 1);
}

TEST_P(FormulaClaims, FunctionsAndConstants) {
  std::map<std::string, std::string> calls{{"atan2", "atan2(temp,2)"},
                                           {"cwiggle", "cwiggle(1,2,3)"},
                                           {"logfreq", "logfreq(1,3,10)"},
                                           {"logfreq2", "logfreq2(1,3,10)"},
                                           {"logfreq3", "logfreq3(1,5,100)"},
                                           {"normal", "normal(0,1,7)"},
                                           {"ramp", "ramp(1,2)"},
                                           {"random", "random(0,1,7)"},
                                           {"rsort", "v_falling[1]"},
                                           {"sort", "v_rising[1]"},
                                           {"stagger", "stagger(10,2)"},
                                           {"stride", "stride(2,20,4)"},
                                           {"stride2", "stride2(2,40,8,10,20,2)"},
                                           {"swiggle", "swiggle(1,2,3)"},
                                           {"ternary", "ternary(step>4,temp,pe)"},
                                           {"vdisplace", "vdisplace(1,2)"}};
  for (const char* name : {"abs", "acos", "asin", "atan", "ceil", "cos", "exp", "floor", "ln", "log", "round", "sign",
                           "sin", "sqrt", "tan"})
    calls[name] = name + std::string("(temp/5)");
  for (const char* name : {"ave", "max", "min", "slope", "sum", "trap"})
    calls[name] = name + std::string("(c_thermo_temp)");
  expect_a_case_for_each(claims::plain_functions(), calls);
  std::vector<std::string> formulas(claims::constants().begin(), claims::constants().end());
  for (const auto& [name, call] : calls) formulas.push_back(call);
  const std::string sorted = "variable rising vector sort(c_thermo_temp)\nvariable falling vector rsort(c_thermo_temp)";
  EXPECT_EQ(expect_the_cpus_output(sampling(formulas, sorted)), 1);
}

TEST_P(FormulaClaims, FormulasThatReadAtomsGetThemOrTheirSums) {
  const std::string sources = R"(
    group atoms id 1:9
    compute motion all ke/atom
    variable height atom z
    variable heat atom c_motion
    variable place equal 3+step
    variable top equal bound(all,zmax)
    variable text format top %.14f
  )";
  // Each has a run of its own, so that none profits from another's copies.
  EXPECT_EQ(expect_the_cpus_output(sampling({"C_motion[7]"}, sources)), 4);
  for (const char* formula : {"ke(atoms)", "count(all,half)", "fcm(few,x)", "y[v_place]", "v_height[7]", "v_heat[7]",
                              "v_text", "fmax", "fnorm"})
    EXPECT_EQ(expect_the_cpus_output(sampling({formula}, sources)), 1);
  const Trial printed{"fix say all print 3 '$(fmax:%.15g) $(fnorm:%.15g)' file out screen no"};
  EXPECT_EQ(expect_the_cpus_output(printed), 4);
}

TEST_P(FormulaClaims, ThermoKeywordsInvokeOnlyTheirSources) {
  const claims::Names clocks{"cpu", "cpuremain", "spcpu", "timeremain", "tpcpu"};
  std::map<unsigned, std::vector<std::string>> families;
  for (const auto& [keyword, sources] : claims::thermo_keywords())
    families[sources].push_back(clocks.count(keyword) > 0 ? "0*" + keyword : keyword);
  const std::string computes = R"input(
    if "$(is_active(package,gpu))" then "suffix off"
    compute layers all temp/ramp vx 0 1 z 0 4
    if "$(is_active(package,gpu))" then "suffix on"
    compute plain all temp
    compute of_layers all pressure layers
    compute of_plain all pressure plain
  )input";
  // One of thermo's computes at a time is on the host. `temp` would change the pressure's temperature too.
  for (const auto& [on_host, choice] : {std::pair{claims::temperature, "temp layers press of_plain"},
                                        std::pair{claims::pressure, "temp plain press of_layers"}}) {
    for (const auto& [sources, formulas] : families) {
      Trial trial = sampling(formulas, computes);
      trial.settings += std::string("\nthermo_modify ") + choice;
      EXPECT_EQ(expect_the_cpus_output(trial), (sources & on_host) != 0 ? 4 : 1) << formulas.front();
    }
  }
}

TEST_P(FormulaClaims, ThermoKnowsEachColumnByItsHeading) {
  std::string columns;
  for (const auto& [keyword, sources] : claims::thermo_keywords()) columns += " " + keyword;
  Lammps device(GetParam());
  device.run(moving_slab + "thermo 2");
  for (const std::string& style : {"custom" + columns, std::string("one"), std::string("multi"), std::string("yaml")}) {
    device.run("thermo_style " + style + "\nrun 6");
    EXPECT_EQ(device.steps_with_copies(), 1) << style;
  }
  // A column's new name neither hides what it reads, nor makes it read more.
  EXPECT_EQ(expect_the_cpus_output({"", moving_slab, "fnorm", "thermo_modify colname fnorm Time"}), 1);
  const std::string on_host = "suffix off\ncompute m all msd";
  EXPECT_EQ(expect_the_cpus_output({on_host, moving_slab, "c_m[4]", "thermo_modify colname 2 Temp"}), 3);
  EXPECT_EQ(expect_the_cpus_output({on_host, moving_slab, "temp", "thermo_modify colname 2 c_m[4]"}), 1);
}

TEST_P(FormulaClaims, IntervalsMayDependOnAtoms) {
  const std::string next = "variable next equal step+1+floor(2*abs(vx[7]))\n";
  expect_the_cpus_output({next, moving_slab, "temp", "thermo v_next"});
  // Each restart file forces a rebuild.
  expect_the_cpus_output({next + "restart v_next state.*", moving_slab, "temp nbuild"});
  expect_the_cpus_output({next + "restart v_next even odd", moving_slab, "temp nbuild"});
}

TEST_P(FormulaClaims, RegionsOnTheDeviceGetWhatTheirOwnVariablesRead) {
  const std::string variables =
      "variable follows equal 2+is_file(none)\nvariable seventh equal x[7]\nvariable drifts equal "
      "0.1*step\nvariable t equal c_claim\n";
  const auto copies_for = [&](const std::string& region) {
    return expect_the_cpus_output({variables + region + "\ncompute claim all temp/region zone", moving_slab, "v_t"});
  };
  EXPECT_EQ(copies_for("region zone block INF 2 INF INF INF INF move v_drifts NULL NULL"), 1);
  EXPECT_EQ(copies_for("region zone block INF 2 INF INF INF INF move v_seventh NULL NULL"), 1);
  EXPECT_EQ(copies_for("region zone block INF 2 INF INF INF INF move v_follows NULL NULL"), 3);
  EXPECT_EQ(copies_for("region zone block v_follows INF INF INF INF INF"), 3);
  EXPECT_EQ(copies_for("region ball sphere v_follows 1 1 2\nregion zone union 2 ball half"), 3);
}

MDACCEL_INSTANTIATE(FormulaClaims, Precision::full);

}  // namespace
}  // namespace mdaccel::test
