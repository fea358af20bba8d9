// Every claim that host code needs less than everything, beside the CPU and with stale copies poisoned.
#include "lammps/core/host/host_claims.h"

#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>

#include "compute.h"
#include "fix.h"
#include "lammps.h"
#include "modify.h"
#include "tests/support/lammps_instance.h"

namespace mdaccel::test {
namespace {

namespace claims = mdaccel::lammps::claims;
using testing::HasSubstr;

// 256 hot atoms between two empty layers. They keep their order, and so get the same random numbers on both sides.
std::string slab_of(const std::string& atom_style) {
  return "atom_style " + atom_style + R"(
    atom_modify map yes sort 0 0
    boundary p p f
    lattice fcc 0.8442
    region box block 0 4 0 4 -1 5
    create_box 1 box
    region filled block INF INF INF INF -0.1 3.9
    region half block INF 1.8 INF INF INF INF
    create_atoms 1 region filled
    group few id 1:60
    group rest subtract all few
    pair_style lj/cut 2.5
    pair_coeff * * 1 1
    neigh_modify every 1 delay 0 check yes
  )";
}

const std::string heated = "velocity all create 3.0 2718 loop geom\n";
const std::string slab_at_rest = slab_of("charge") + "mass 1 1\nset group few charge 0.5\n" + heated;
const std::string moving_slab = slab_at_rest + "fix move all nve\n";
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

struct Trial {
  /// They may write a file named `out`. A fix or compute named `claim` has all its outputs read.
  std::string commands;
  std::string system = moving_slab;
  /// More of thermo's.
  std::string columns = {};
  /// They follow `thermo_style`.
  std::string settings = {};

  /// With `words` in the place of the commands' first `%`, if they have one.
  Trial with(const std::string& words) const {
    Trial filled = *this;
    if (const std::size_t gap = commands.find('%'); gap != std::string::npos) filled.commands.replace(gap, 1, words);
    return filled;
  }
};
using Trials = std::multimap<std::string, Trial>;

enum class Suffix { off, on };

std::vector<std::string> words_in(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

// The commands that make a style give all that it can, and the columns of thermo and of a dump that read it.
struct AllOutputs {
  explicit AllOutputs(Lammps& lammps) {
    const LAMMPS_NS::Modify& modify = *static_cast<LAMMPS_NS::LAMMPS*>(lammps.handle())->modify;
    if (const LAMMPS_NS::Compute* compute = modify.get_compute_by_id("claim")) add(*compute, "c_claim");
    const LAMMPS_NS::Fix* fix = modify.get_fix_by_id("claim");
    if (fix == nullptr) return;
    add(*fix, "f_claim");
    global += " etotal press pxy ecouple";
    if (fix->energy_global_flag || fix->energy_peratom_flag) commands += "fix_modify claim energy yes\n";
    if (fix->virial_global_flag || fix->virial_peratom_flag) commands += "fix_modify claim virial yes\n";
    per_atom += " x y z vx vy vz fx fy fz";
    if (!fix->energy_peratom_flag && !fix->virial_peratom_flag) return;
    commands += "compute share all pe/atom fix\ncompute moment all stress/atom NULL fix\n";
    per_atom += " c_share c_moment[*]";
  }

  template <typename Style>
  void add(const Style& style, const std::string& name) {
    if (style.scalar_flag) global += " " + name;
    if (style.vector_flag) global += " " + name + "[*]";
    for (int k = 0; style.array_flag && k < style.size_array_rows * style.size_array_cols; ++k)
      global += fmt::format(" {}[{}][{}]", name, k / style.size_array_cols + 1, k % style.size_array_cols + 1);
    if (style.peratom_flag) per_atom += " " + name + (style.size_peratom_cols > 0 ? "[*]" : "");
    EXPECT_FALSE(style.local_flag || style.pergrid_flag) << "this test cannot read such output yet";
  }

  std::string commands;
  std::string global;
  std::string per_atom;
};

class HostClaims : public OnTarget {
 public:
  HostClaims() {
    std::filesystem::current_path(folder_.path());
    setenv("MDACCEL_POISON", "1", 0);
  }
  HostClaims(const HostClaims&) = delete;
  HostClaims& operator=(const HostClaims&) = delete;
  ~HostClaims() override {
    std::error_code ignored;
    std::filesystem::current_path(home_, ignored);
  }

 protected:
  /// Returns the number of steps with copies. One is the run's last.
  long expect_the_cpus_output(const Trial& trial, Suffix suffix = Suffix::on) {
    SCOPED_TRACE(trial.commands + " | " + trial.columns + " | " + trial.settings);
    Lammps cpu;
    const std::vector<std::string> expected = words_in(output_of(cpu, trial, Suffix::on));
    Lammps device(GetParam());
    const std::vector<std::string> found = words_in(output_of(device, trial, suffix));
    EXPECT_THAT(device.log(), testing::Not(HasSubstr("atoms stay on the host")));
    EXPECT_EQ(found.size(), expected.size());
    for (std::size_t k = 0; k < std::min(found.size(), expected.size()); ++k) {
      char* rest = nullptr;
      const double number = std::strtod(expected[k].c_str(), &rest);
      const double error = std::abs(std::strtod(found[k].c_str(), nullptr) - number);
      if (*rest != '\0' ? found[k] == expected[k] : error <= 1e-9 * std::max(1.0, std::abs(number))) continue;
      ADD_FAILURE() << "word " << k << " of the output is " << found[k] << ", and " << expected[k] << " on the CPU";
      break;
    }
    return device.last_numbers("steps, (\\d+) with atom data copied").at(0);
  }

  template <typename Table, typename Cases>
  static void expect_a_case_for_each(const Table& table, const Cases& cases) {
    for (const auto& entry : table) EXPECT_GT(cases.count(name_in(entry)), 0U) << name_in(entry) << " has no test";
  }

  /// Each trial's `%` stands for the start of the style's command.
  void expect_the_cpus_output_on_the_host(const std::string& kind, const Trials& trials) {
    const std::string start = kind + " claim few ";
    for (const auto& [style, trial] : trials) expect_the_cpus_output(trial.with(start + style), Suffix::off);
  }

  /// A fix writes the formulas' values to a file on the steps between thermo's first and last lines.
  static Trial sampling(const std::vector<std::string>& formulas, const std::string& before = "") {
    std::string commands = before + "\n";
    std::string values;
    for (std::size_t k = 0; k < formulas.size(); ++k) {
      commands += "variable formula" + std::to_string(k) + " equal " + formulas[k] + "\n";
      values += " v_formula" + std::to_string(k);
    }
    return {commands + "fix sample all ave/time 3 1 3" + values + " file out format \" %.15g\"", moving_slab,
            "temp pe press", "thermo 0"};
  }

 private:
  static const std::string& name_in(const std::string& name) { return name; }
  template <typename Value>
  static const std::string& name_in(const std::pair<const std::string, Value>& entry) {
    return entry.first;
  }

  static std::string output_of(Lammps& lammps, const Trial& trial, Suffix suffix) {
    for (const char* file : {"out", "out.10", "atoms"}) std::filesystem::remove(file);
    lammps.run(trial.system + (suffix == Suffix::off ? "\nsuffix off\n" : "\n") + trial.commands);
    const AllOutputs outputs(lammps);
    lammps.run(outputs.commands + "thermo_style custom step " + outputs.global + " " + trial.columns +
               "\nthermo_modify format float %.15g\nthermo 4\n" + trial.settings);
    if (!outputs.per_atom.empty()) {
      lammps.run("dump all all custom 6 atoms id" + outputs.per_atom + "\ndump_modify all sort id format float %.15g");
    }
    // An exception would not say which trial it ends.
    EXPECT_NO_THROW(lammps.run("run 12"));
    const std::string log = lammps.log();
    const std::size_t table = log.find('\n', log.rfind("Per MPI rank memory"));
    return log.substr(table, log.find("Loop time", table) - table) + text_of("out") + text_of("out.10") +
           text_of("atoms");
  }

  std::filesystem::path home_ = std::filesystem::current_path();
  TemporaryFolder folder_;
};

TEST_P(HostClaims, KnownFixes) {
  const std::string bias = "compute flow few temp/region half\n";
  const std::string with_bias = "\nfix_modify claim temp flow";
  const std::string wave = "variable wave atom sin(y)+0.1*vz\n";
  const Trials trials{
      {"addforce", {"% 1 2 3 region half"}},
      {"addforce", {wave + "% v_wave 0 0 energy v_wave every 2"}},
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
      {"setforce", {"% 0 NULL 1 region half"}},
      {"spring", {"% tether 50 1 1 1 0.2"}},
      {"spring", {"% couple rest 50 0 0 0 0.2"}},
      {"spring/self", {"% 20"}},
      {"temp/berendsen", {bias + "% 1 1 0.1" + with_bias}},
      {"temp/rescale", {bias + "% 2 1 1 0.01 0.5" + with_bias}},
      {"viscous", {"% 2"}},
      {"wall/harmonic", {"% zlo EDGE 5 1 2.5"}},
      {"wall/lj126", {"% zlo EDGE 1 1.4 2.5"}},
      {"wall/lj93", {"% zlo EDGE 1 1.4 2.5"}},
      // With Newton's flag on, the CPU takes the forces that come before the pair style's for part of its virial.
      // The wall's own virial has no value until a step has been taken.
      {"wall/lj93", {"% zlo EDGE 1 1.4 2.5 fld yes", moving_slab, "", "run 1"}},
      {"wall/reflect", {"% zlo -0.01"}},
  };
  expect_a_case_for_each(claims::known_fixes(), trials);
  expect_the_cpus_output_on_the_host("fix", trials);
}

TEST_P(HostClaims, LocalComputes) {
  const Trials trials{
      {"com", {"%"}},
      {"displace/atom", {"%"}},
      {"erotate/asphere", {"%", tumbling_ellipsoids}},
      {"erotate/sphere", {"%", spinning_dipoles + "fix turn all efield 1 2 3"}},
      {"gyration", {"%"}},
      {"heat/flux", {tally_computes + "% ka pa sa"}},
      {"ke", {"%"}},
      {"ke/atom", {"%"}},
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
      {"temp/ramp", {"% vx 0 1 z 0 4"}},
      {"temp/region", {"% half"}},
      {"temp/sphere", {"compute inside few temp/region half\n% bias inside", spinning_dipoles}},
      {"vacf", {"%"}},
  };
  expect_a_case_for_each(claims::local_computes(), trials);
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
      {"custom", {"compute near all coord/atom cutoff 1.3\n" + dump + "custom 5 out id c_near" + exact + "int %d"}},
      {"xyz", {dump + "xyz 5 out" + exact + "line \"%s %.15g %.15g %.15g\""}},
  };
  expect_a_case_for_each(claims::local_dumps(), trials);
  for (const auto& [style, trial] : trials) expect_the_cpus_output(trial);
}

TEST_P(HostClaims, ObserversCopyOnlyForWhatTheyName) {
  // `%` stands for a formula that reads atoms, or for one that does not.
  const Trials trials{
      {"ave/correlate", {"variable a equal %\nfix claim all ave/correlate 1 3 4 v_a c_thermo_pe type full"}},
      {"ave/time", {"compute unused all msd\nvariable a equal %\nfix claim all ave/time 2 2 4 v_a file c_unused"}},
      {"ave/time", {"variable a vector c_thermo_temp*%\nfix claim all ave/time 2 2 4 v_a c_thermo_press mode vector"}},
      {"halt", {"variable a equal step+0.001*abs(%)\nfix claim all halt 1 v_a > 9 message no"}},
      {"print", {"fix claim all print 2 '$(%:%.15g)' file out screen no"}},
      {"print", {"variable a equal %\nfix claim all print 2 'v_none $a' file out screen no"}},
      {"print", {"variable long equal %\nfix claim all print 2 '${long}' file out screen no"}},
      {"print", {"variable a equal step+1+floor(abs(%))\nfix claim all print v_a '$(step)' file out screen no"}},
  };
  expect_a_case_for_each(claims::observers(), trials);
  for (const auto& [style, trial] : trials) {
    // The dump that reads a fix's effect on the atoms copies on step 6.
    EXPECT_EQ(expect_the_cpus_output(trial.with("density")), 2) << trial.commands;
    EXPECT_GT(expect_the_cpus_output(trial.with("vx[7]")), 2) << trial.commands;
  }
}

TEST_P(HostClaims, VariableStyles) {
  std::ofstream("numbers") << "1.5\n2.5\n";
  std::ofstream("weights") << "1\n7 1.5\n";
  setenv("MDACCEL_TEST_NUMBER", "4.5", 1);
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

TEST_P(HostClaims, FunctionsAndConstants) {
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

TEST_P(HostClaims, FormulasThatReadAtomsGetThem) {
  const std::string sources = R"(
    group atoms id 1:9
    compute motion all ke/atom
    variable height atom z
    variable place equal 3+step
    variable top equal bound(all,zmax)
    variable text format top %.14f
  )";
  // Each has a run of its own, so that none profits from another's copies.
  for (const char* formula : {"ke(few)", "ke(atoms)", "ke(few,half)", "count(all,half)", "fcm(few,x)", "y[v_place]",
                              "v_height[7]", "C_motion[7]", "v_text", "fmax", "fnorm"})
    EXPECT_EQ(expect_the_cpus_output(sampling({formula}, sources)), 4);
}

TEST_P(HostClaims, ThermoKeywordsInvokeOnlyTheirSources) {
  const claims::Names clocks{"cpu", "cpuremain", "spcpu", "timeremain", "tpcpu"};
  std::map<unsigned, std::vector<std::string>> families;
  for (const auto& [keyword, sources] : claims::thermo_keywords())
    families[sources].push_back(clocks.count(keyword) > 0 ? "0*" + keyword : keyword);
  const std::string computes = R"(
    compute layers all temp/ramp vx 0 1 z 0 4
    compute plain all temp
    compute of_layers all pressure layers
    compute of_plain all pressure plain
  )";
  // One of thermo's computes at a time is on the host. `temp` would change the pressure's temperature too.
  for (const auto& [on_host, choice] : {std::pair{claims::temperature, "temp layers press of_plain"},
                                        std::pair{claims::pressure, "temp plain press of_layers"}}) {
    for (const auto& [sources, formulas] : families) {
      Trial trial = sampling(formulas, computes);
      trial.settings += std::string("\nthermo_modify ") + choice;
      EXPECT_EQ(expect_the_cpus_output(trial), (sources & (on_host | claims::atom_forces)) != 0 ? 4 : 1)
          << formulas.front();
    }
  }
}

TEST_P(HostClaims, ThermoKnowsEachColumnByItsHeading) {
  std::string columns;
  for (const auto& [keyword, sources] : claims::thermo_keywords()) {
    if (sources != claims::atom_forces) columns += " " + keyword;
  }
  Lammps device(GetParam());
  device.run(moving_slab + "thermo 2");
  for (const std::string& style : {"custom" + columns, std::string("one"), std::string("multi"), std::string("yaml")}) {
    device.run("thermo_style " + style + "\nrun 6");
    EXPECT_THAT(device.last_numbers("steps, (\\d+) with atom data copied"), testing::ElementsAre(1)) << style;
  }
  // A column's new name neither hides what it reads, nor makes it read more.
  EXPECT_EQ(expect_the_cpus_output({"", moving_slab, "fnorm", "thermo_modify colname fnorm Time"}), 3);
  EXPECT_EQ(expect_the_cpus_output({"compute m all msd", moving_slab, "c_m[4]", "thermo_modify colname 2 Temp"}), 3);
  EXPECT_EQ(expect_the_cpus_output({"compute m all msd", moving_slab, "temp", "thermo_modify colname 2 c_m[4]"}), 1);
}

TEST_P(HostClaims, IntervalsMayDependOnAtoms) {
  const std::string next = "variable next equal step+1+floor(2*abs(vx[7]))\n";
  expect_the_cpus_output({next, moving_slab, "temp", "thermo v_next"});
  // Each restart file forces a rebuild.
  expect_the_cpus_output({next + "restart v_next state.*", moving_slab, "temp nbuild"});
  expect_the_cpus_output({next + "restart v_next even odd", moving_slab, "temp nbuild"});
}

TEST_P(HostClaims, RegionsOnTheDeviceGetWhatTheirOwnVariablesRead) {
  const std::string variables =
      "variable follows equal x[7]\nvariable drifts equal 0.1*step\nvariable t equal c_claim\n";
  const auto copies_for = [&](const std::string& region) {
    return expect_the_cpus_output({variables + region + "\ncompute claim all temp/region zone", moving_slab, "v_t"});
  };
  EXPECT_EQ(copies_for("region zone block INF 2 INF INF INF INF move v_drifts NULL NULL"), 1);
  EXPECT_EQ(copies_for("region zone block INF 2 INF INF INF INF move v_follows NULL NULL"), 3);
  EXPECT_EQ(copies_for("region zone block v_follows INF INF INF INF INF"), 3);
  EXPECT_EQ(copies_for("region ball sphere v_follows 1 1 2\nregion zone union 2 ball half"), 3);
}

MDACCEL_INSTANTIATE(HostClaims, Precision::full);

}  // namespace
}  // namespace mdaccel::test
