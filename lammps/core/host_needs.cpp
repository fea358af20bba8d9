#include "lammps/core/host_needs.h"

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "dump.h"
#include "info.h"
#include "input.h"
#include "lammps/core/compute_temp_gpu.h"
#include "thermo.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

using Names = std::set<std::string>;

// They read owned atoms only.
const Names& local_computes() {
  static const Names names{"com",       "displace/atom", "gyration",    "heat/flux", "ke",       "ke/atom",
                           "momentum",  "msd",           "pe",          "pe/atom",   "pressure", "property/atom",
                           "reduce",    "reduce/region", "stress/atom", "temp",      "temp/com", "temp/partial",
                           "temp/ramp", "temp/region",   "vacf"};
  return names;
}

struct KnownFix {
  Needs own;
  /// It may also invoke computes.
  bool samples = false;
};

// Any of them may also evaluate variables, its own or a region's.
const std::map<std::string, KnownFix>& known_fixes() {
  constexpr Needs field{positions, forces};
  constexpr Needs integrator{motion, positions | velocities};
  static const std::map<std::string, KnownFix> table{
      {"GPU", {}},
      {"STORE/ATOM", {}},
      {"STORE/GLOBAL", {}},
      {"addforce", {field}},
      {"ave/correlate", {{}, true}},
      {"ave/time", {{}, true}},
      {"aveforce", {field}},
      {"enforce2d", {{0, velocities | forces}}},
      {"gravity", {{0, forces}}},
      {"indent", {field}},
      {"langevin", {{motion, velocities | forces}, true}},
      {"lineforce", {{0, forces}}},
      {"momentum", {{positions, velocities}}},
      {"nve", {integrator}},
      {"nve/limit", {integrator}},
      {"nvt", {integrator, true}},
      {"planeforce", {{0, forces}}},
      {"setforce", {field}},
      {"spring", {field}},
      {"spring/self", {field}},
      {"temp/berendsen", {{0, velocities}, true}},
      {"temp/rescale", {{0, velocities}, true}},
      {"viscous", {{velocities, forces}}},
      {"wall/harmonic", {field}},
      {"wall/lj126", {field}},
      {"wall/lj93", {field}},
      {"wall/reflect", {{0, positions | velocities}}},
  };
  return table;
}

// Functions, constants and thermo keywords that read no atom.
const Names& plain_words() {
  static const Names words{
      "PI",        "abs",        "acos",      "asin",      "atan",     "atan2",    "atoms",     "bonds", "angles",
      "ceil",      "cella",      "cellalpha", "cellb",     "cellbeta", "cellc",    "cellgamma", "cos",   "cpu",
      "cpuremain", "cwiggle",    "density",   "dihedrals", "dt",       "elaplong", "elapsed",   "exp",   "floor",
      "impropers", "ln",         "log",       "logfreq",   "logfreq2", "logfreq3", "lx",        "ly",    "lz",
      "nbuild",    "ndanger",    "normal",    "part",      "ramp",     "random",   "round",     "sign",  "sin",
      "spcpu",     "sqrt",       "stagger",   "step",      "stride",   "stride2",  "swiggle",   "tan",   "ternary",
      "time",      "timeremain", "tpcpu",     "vdisplace", "vol",      "xhi",      "xlat",      "xlo",   "xy",
      "xz",        "yhi",        "ylat",      "ylo",       "yz",       "zhi",      "zlat",      "zlo"};
  return words;
}

// Thermo keywords that come from its temperature, energy and pressure computes.
const Names& reduced_words() {
  static const Names words{"eangle", "ebond",    "econserve", "ecoul", "ecouple", "edihed", "eimp", "elong",
                           "emol",   "enthalpy", "epair",     "etail", "etotal",  "evdwl",  "ke",   "pe",
                           "press",  "pxx",      "pxy",       "pxz",   "pyy",     "pyz",    "pzz",  "temp"};
  return words;
}

// Thermo keeps its columns' headings, which for its own keywords are not the keywords.
const std::map<std::string, std::string>& keyword_of_heading() {
  static const std::map<std::string, std::string> table{
      {"e_angle", "eangle"}, {"e_bond", "ebond"},     {"e_coul", "ecoul"},      {"e_dihed", "edihed"},
      {"e_impro", "eimp"},   {"e_long", "elong"},     {"e_mol", "emol"},        {"e_pair", "epair"},
      {"e_tail", "etail"},   {"e_vdwl", "evdwl"},     {"kineng", "ke"},         {"poteng", "pe"},
      {"toteng", "etotal"},  {"volume", "vol"},       {"cpuleft", "cpuremain"}, {"s/cpu", "spcpu"},
      {"t/cpu", "tpcpu"},    {"diheds", "dihedrals"}, {"impros", "impropers"},  {"timeoutleft", "timeremain"}};
  return table;
}

bool has_prefix(const std::string& word, const char* prefix) { return word.rfind(prefix, 0) == 0; }

}  // namespace

NeedsSurvey::NeedsSurvey(LAMMPS* lmp) : lmp_(lmp), sampling_{motion} {
  for (const Compute* compute : lmp->modify->get_compute_list()) {
    if (local_computes().count(plain_name(compute->style)) == 0) sampling_.reads |= neighbors;
    if (compute->tempflag != 0 && !is_reduced_on_device(*compute)) temperatures_on_device_ = false;
    if (compute->pressflag != 0 && plain_name(compute->style) != "pressure") temperatures_on_device_ = false;
  }
  for (const Fix* fix : lmp->modify->get_fix_list()) {
    const bool has_output = fix->scalar_flag || fix->vector_flag || fix->array_flag || fix->peratom_flag;
    if (has_output && known_fixes().count(plain_name(fix->style)) == 0) sampling_.reads |= neighbors;
    if ((fix->energy_global_flag && fix->thermo_energy) || fix->ecouple_flag) fixes_add_energy_ = true;
  }
  for (int k = 0; k < lmp->input->variable->nvar; ++k) {
    const std::string description = LAMMPS_NS::Info(lmp).get_variable_info(k);
    if (description.find("style = python") != std::string::npos) sampling_ = everything;
  }
  variables_ = survey_variables();
}

bool NeedsSurvey::is_reduced_on_device(const Compute& compute) const {
  if (dynamic_cast<const ComputeTempGpu*>(&compute) != nullptr) return true;
  const std::string style = compute.style;
  return (style == "pe" && !fixes_add_energy_) || (style == "pressure" && temperatures_on_device_);
}

Needs NeedsSurvey::of_word(const std::string& word) const {
  // A variable's own needs are counted where it is defined.
  if (plain_words().count(word) > 0 || has_prefix(word, "v_")) return {};
  if (reduced_words().count(word) > 0 && temperatures_on_device_ && !fixes_add_energy_) return {};
  const std::string id = word.size() > 2 ? word.substr(2, word.find('[') - 2) : "";
  if (has_prefix(word, "c_")) {
    const Compute* compute = lmp_->modify->get_compute_by_id(id);
    if (compute != nullptr && is_reduced_on_device(*compute)) return {};
  } else if (has_prefix(word, "f_")) {
    const Fix* fix = lmp_->modify->get_fix_by_id(id);
    if (fix != nullptr && plain_name(fix->style) == "ave/time") return {};
  }
  return sampling_;
}

Needs NeedsSurvey::survey_variables() const {
  // Numbers are matched too, so that the e of an exponent does not pass for a word.
  static const std::regex token(R"([0-9.]+(?:[eE][-+]?[0-9]+)?|([A-Za-z_]\w*))");
  LAMMPS_NS::Variable& variables = *lmp_->input->variable;
  Needs needs{0, sampling_.writes};
  for (int k = 0; k < variables.nvar; ++k) {
    if (!variables.equalstyle(k) && !variables.atomstyle(k) && !variables.vectorstyle(k)) continue;
    const std::string description = LAMMPS_NS::Info(lmp_).get_variable_info(k);
    // The formula is followed by the variable's last value, or by this.
    const std::size_t start = description.find("def =") + 5;
    const std::string formula = description.substr(start, description.rfind("(undefined)") - start);
    for (std::sregex_iterator match(formula.begin(), formula.end(), token), end; match != end; ++match) {
      if ((*match)[1].matched) needs |= of_word(match->str());
    }
  }
  if (needs.writes != 0) needs |= sampling_;
  return needs;
}

Needs NeedsSurvey::of_fix(const Fix& fix) const {
  const std::string style = plain_name(fix.style);
  const auto known = known_fixes().find(style);
  if (known == known_fixes().end()) return everything;
  return known->second.own | variables_ | (known->second.samples ? sampling_ : Needs{});
}

Needs NeedsSurvey::of_thermo() const {
  Needs needs = lmp_->output->var_thermo != nullptr ? variables_ : Needs{};
  for (const std::string& heading : lmp_->output->thermo->get_keywords()) {
    if (heading.empty()) continue;
    if (has_prefix(heading, "v_")) needs |= variables_;
    const std::string lower = LAMMPS_NS::utils::lowercase(heading);
    const auto renamed = keyword_of_heading().find(lower);
    const bool is_reference = heading.size() > 1 && heading[1] == '_' && renamed == keyword_of_heading().end();
    needs |= of_word(is_reference ? heading : renamed != keyword_of_heading().end() ? renamed->second : lower);
  }
  return needs;
}

Needs NeedsSurvey::of_dumps() const {
  static const Names local_dumps{"atom", "cfg", "custom", "dcd", "xtc", "xyz", "yaml"};
  Needs needs = sampling_;
  for (int k = 0; k < lmp_->output->ndump; ++k) {
    if (local_dumps.count(lmp_->output->dump[k]->style) == 0) needs.reads |= neighbors;
  }
  return needs;
}

}  // namespace mdaccel::lammps
