// Tries a claim that host code needs less than everything, beside the CPU and with stale copies poisoned.
#pragma once

#include <cmath>
#include <iterator>
#include <map>
#include <memory>
#include <regex>
#include <sstream>

#include "compute.h"
#include "fix.h"
#include "lammps.h"
#include "lammps/core/host/formulas/formula_claims.h"
#include "modify.h"
#include "tests/support/lammps_instance.h"
#include "tests/support/variable_in_environment.h"

namespace mdaccel::test {

namespace claims = mdaccel::lammps::claims;

// 256 hot atoms between two empty layers. They keep their order, and so get the same random numbers on both sides.
inline std::string slab_of(const std::string& atom_style) {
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

inline const std::string heated = "velocity all create 3.0 2718 loop geom\n";
inline const std::string slab_at_rest = slab_of("charge") + "mass 1 1\nset group few charge 0.5\n" + heated;
inline const std::string moving_slab = slab_at_rest + "fix move all nve\n";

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

inline std::vector<std::string> words_in(const std::string& text) {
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
    if (style.vector_flag && style.size_vector > 0) global += " " + name + "[*]";
    // An array whose rows can change may not know their number before the run.
    const int rows = style.array_flag && !style.size_array_rows_variable ? style.size_array_rows : 0;
    for (int k = 0; rows > 0 && k < rows * style.size_array_cols; ++k)
      global += fmt::format(" {}[{}][{}]", name, k / style.size_array_cols + 1, k % style.size_array_cols + 1);
    if (style.peratom_flag) per_atom += " " + name + (style.size_peratom_cols > 0 ? "[*]" : "");
    EXPECT_FALSE(style.local_flag || style.pergrid_flag) << "this test cannot read such output yet";
  }

  std::string commands;
  std::string global;
  std::string per_atom;
};

class ClaimTrials : public OnTarget {
 protected:
  /// Returns the number of steps with copies. One is the run's last.
  long expect_the_cpus_output(const Trial& trial, Suffix suffix = Suffix::on) {
    SCOPED_TRACE(trial.commands + " | " + trial.columns + " | " + trial.settings);
    // A process can have only one fix colvars at a time.
    const std::vector<std::string> expected = words_in(output_of(*std::make_unique<Lammps>(), trial, Suffix::on));
    Lammps device(GetParam());
    const std::vector<std::string> found = words_in(output_of(device, trial, suffix));
    EXPECT_THAT(device.log(), testing::Not(testing::HasSubstr("atoms stay on the host")));
    EXPECT_EQ(found.size(), expected.size());
    for (std::size_t k = 0; k < std::min(found.size(), expected.size()); ++k) {
      char* rest = nullptr;
      const double number = std::strtod(expected[k].c_str(), &rest);
      const double error = std::abs(std::strtod(found[k].c_str(), nullptr) - number);
      if (*rest != '\0' ? found[k] == expected[k] : error <= 1e-9 * std::max(1.0, std::abs(number))) continue;
      ADD_FAILURE() << "word " << k << " of the output is " << found[k] << ", and " << expected[k] << " on the CPU";
      break;
    }
    return device.steps_with_copies();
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
    // Without a pair style that has a device version, the report's closing lines come before "Loop time".
    const std::string thermo =
        std::regex_replace(log.substr(table, log.find("Loop time", table) - table), std::regex("mdaccel: .*"), "");
    return thermo + text_of("out") + text_of("out.10") + text_of("atoms");
  }

  InScratchFolder scratch_;
  VariableInEnvironment poison_{"MDACCEL_POISON", "1"};
};

}  // namespace mdaccel::test
