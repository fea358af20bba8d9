#include "lammps/core/host_needs.h"

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "compute_pressure.h"
#include "dump.h"
#include "info.h"
#include "input.h"
#include "lammps/core/device_compute.h"
#include "lammps/core/device_fix.h"
#include "lammps/core/host_differences.h"
#include "thermo.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

using Names = std::set<std::string>;

// They read owned atoms only.
const Names& local_computes() {
  static const Names names{"com",
                           "displace/atom",
                           "gyration",
                           "heat/flux",
                           "ke",
                           "ke/atom",
                           "momentum",
                           "msd",
                           "pe",
                           "pe/atom",
                           "pressure",
                           "property/atom",
                           "reduce",
                           "reduce/region",
                           "stress/atom",
                           "temp",
                           "temp/com",
                           "temp/partial",
                           "temp/deform",
                           "temp/ramp",
                           "temp/region",
                           "vacf",
                           "temp/sphere",
                           "temp/asphere",
                           "erotate/sphere",
                           "erotate/asphere"};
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
      {"efield", {field}},
      {"enforce2d", {{0, velocities | forces}}},
      {"gravity", {{0, forces}}},
      {"indent", {field}},
      {"langevin", {{motion, velocities | forces}, true}},
      {"lineforce", {{0, forces}}},
      {"momentum", {{positions, velocities}}},
      {"nve", {integrator}},
      {"nve/limit", {integrator}},
      {"nvt", {integrator, true}},
      {"nvt/sllod", {integrator, true}},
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

bool is_reference(const std::string& word) {
  return has_prefix(word, "c_") || has_prefix(word, "f_") || has_prefix(word, "v_");
}

// They only sample what their commands name, and their outputs are stored numbers.
bool is_observer(const Fix& fix) {
  static const Names names{"ave/correlate", "ave/time", "halt", "print"};
  return names.count(plain_name(fix.style)) > 0;
}

struct PressureMembers : LAMMPS_NS::ComputePressure {
  static const char* temperature_of(const ComputePressure& pressure) {
    return pressure.*(&PressureMembers::keflag) != 0 ? pressure.*(&PressureMembers::id_temp) : nullptr;
  }
};

struct VariableText {
  std::string style;
  std::string definition;
};

VariableText text_of_variable(LAMMPS* lmp, int index) {
  const std::string line = LAMMPS_NS::Info(lmp).get_variable_info(index);
  const std::size_t style = line.find("style = ") + 8;
  const std::size_t definition = line.find("def =", style) + 5;
  // A formula is followed by the variable's last value, or by this.
  return {line.substr(style, line.find(',', style) - style),
          line.substr(definition, line.rfind("(undefined)") - definition)};
}

}  // namespace

NeedsSurvey::NeedsSurvey(LAMMPS* lmp) : lmp_(lmp), sampling_{motion | atom_tallies} {
  for (const Compute* compute : lmp->modify->get_compute_list()) {
    if (local_computes().count(plain_name(compute->style)) == 0) sampling_.reads |= neighbors;
  }
  for (const Fix* fix : lmp->modify->get_fix_list()) {
    const bool has_output = fix->scalar_flag || fix->vector_flag || fix->array_flag || fix->peratom_flag;
    const bool is_known =
        known_fixes().count(plain_name(fix->style)) > 0 || dynamic_cast<const DeviceFix*>(fix) != nullptr;
    if (has_output && !is_known) sampling_.reads |= neighbors;
  }
  for (int k = 0; k < differences::variable_count(lmp); ++k) {
    if (text_of_variable(lmp, k).style == "python") sampling_ = everything;
  }
}

std::optional<Needs> NeedsSurvey::needs_on_device(const Compute& compute) const {
  if (const auto* on_device = dynamic_cast<const DeviceCompute*>(&compute)) {
    return on_device->can_run_on_device() ? std::optional(on_device->needs(*this)) : std::nullopt;
  }
  const std::string style = compute.style;
  if (style == "pressure") {
    const char* id = PressureMembers::temperature_of(dynamic_cast<const LAMMPS_NS::ComputePressure&>(compute));
    const Compute* temperature = id != nullptr ? lmp_->modify->get_compute_by_id(id) : nullptr;
    return temperature != nullptr ? needs_on_device(*temperature) : Needs{};
  }
  if (style != "pe") return std::nullopt;
  Needs needs;
  for (const Fix* fix : lmp_->modify->get_fix_list()) {
    if (fix->energy_global_flag && fix->thermo_energy) needs |= of_output_of(fix);
  }
  return needs;
}

Needs NeedsSurvey::of_output_of(const Fix* fix) const {
  return fix != nullptr && (dynamic_cast<const DeviceFix*>(fix) != nullptr || is_observer(*fix)) ? Needs{} : sampling_;
}

// Thermo does not say which computes thermo_modify has given it, so any of their kind counts.
Needs NeedsSurvey::of_thermo_computes() const {
  Needs needs;
  for (const Compute* compute : lmp_->modify->get_compute_list()) {
    if (compute->tempflag || compute->pressflag || compute->peflag) needs |= of_compute(*compute);
  }
  for (const Fix* fix : lmp_->modify->get_fix_list()) {
    if (fix->ecouple_flag) needs |= of_output_of(fix);
  }
  return needs;
}

Needs NeedsSurvey::of_word(const std::string& word) const {
  if (plain_words().count(word) > 0) return {};
  if (reduced_words().count(word) > 0) return of_thermo_computes();
  if (word == "fmax" || word == "fnorm") return {forces, 0};
  if (!is_reference(word)) return sampling_;
  const std::string name = word.substr(2, word.find('[') - 2);
  if (word[0] == 'v') return of_variable(lmp_->input->variable->find(name.c_str()));
  if (word[0] == 'f') return of_output_of(lmp_->modify->get_fix_by_id(name));
  const Compute* compute = lmp_->modify->get_compute_by_id(name);
  return compute != nullptr ? of_compute(*compute) : sampling_;
}

Needs NeedsSurvey::of_formula(const std::string& formula) const {
  // Numbers are matched too, so that the e of an exponent does not pass for a word.
  static const std::regex token(R"([0-9.]+(?:[eE][-+]?[0-9]+)?|([A-Za-z_]\w*))");
  Needs needs;
  for (std::sregex_iterator match(formula.begin(), formula.end(), token), end; match != end; ++match) {
    if ((*match)[1].matched) needs |= of_word(match->str());
  }
  return needs;
}

Needs NeedsSurvey::of_variable(int index) const {
  if (index < 0) return sampling_;
  // A variable that is met again on the way from itself gets the cautious answer.
  if (const auto [known, is_new] = variables_.emplace(index, sampling_); !is_new) return known->second;
  const VariableText text = text_of_variable(lmp_, index);
  Needs needs;
  if (text.style == "equal" || text.style == "atom" || text.style == "vector") {
    needs = of_formula(text.definition);
  } else if (text.style == "format") {
    needs = of_word("v_" + LAMMPS_NS::utils::split_words(text.definition).at(0));
  } else if (text.style == "python") {
    needs = everything;
  }
  return variables_[index] = needs;
}

Needs NeedsSurvey::of_variables() const {
  Needs needs;
  for (int k = 0; k < differences::variable_count(lmp_); ++k) needs |= of_variable(k);
  return needs;
}

Needs NeedsSurvey::of_references(const std::vector<std::string>& words) const {
  Needs needs;
  for (const std::string& word : words) {
    if (is_reference(word)) needs |= of_word(word);
  }
  return needs;
}

Needs NeedsSurvey::of_text(const std::string& text) const {
  Needs needs;
  for (std::size_t at = text.find('$'); at != std::string::npos && at + 1 < text.size(); at = text.find('$', at + 1)) {
    const std::size_t start = at + 2;
    if (text[at + 1] == '(') {
      std::size_t end = start;
      for (int depth = 1; end < text.size() && depth > 0; ++end) depth += (text[end] == '(') - (text[end] == ')');
      needs |= of_formula(text.substr(start, std::min(end, text.find(":%", start)) - start));
    } else {
      needs |= of_word(
          "v_" + (text[at + 1] == '{' ? text.substr(start, text.find('}', start) - start) : text.substr(at + 1, 1)));
    }
  }
  return needs;
}

Needs NeedsSurvey::of_fix(const Fix& fix) const {
  const std::string style = plain_name(fix.style);
  if (const auto* given = dynamic_cast<const Arguments*>(&fix); given != nullptr && is_observer(fix)) {
    if (style == "halt" && given->has_word("bondmax")) return everything;
    return of_references(given->words()) | (style == "print" ? of_text(given->words().at(1)) : Needs{});
  }
  const auto known = known_fixes().find(style);
  if (known == known_fixes().end()) return everything;
  return known->second.own | of_variables() | (known->second.samples ? sampling_ : Needs{});
}

Needs NeedsSurvey::of_thermo() const {
  Needs needs = lmp_->output->var_thermo != nullptr ? of_word(std::string("v_") + lmp_->output->var_thermo) : Needs{};
  for (const std::string& heading : lmp_->output->thermo->get_keywords()) {
    if (heading.empty()) continue;
    const std::string lower = LAMMPS_NS::utils::lowercase(heading);
    const auto renamed = keyword_of_heading().find(lower);
    needs |= of_word(is_reference(heading) ? heading : renamed != keyword_of_heading().end() ? renamed->second : lower);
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
