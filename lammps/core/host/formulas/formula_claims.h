// These tables list the words of formulas, and the variable styles, that are known to need less than everything.
// tests/lammps/host/formula_claims_test.cpp goes through them, and fails for an entry that has no case.
#pragma once

#include <map>
#include <set>
#include <string>

namespace mdaccel::lammps::claims {

using Names = std::set<std::string>;

/// Says how a variable gets its value.
enum class VariableKind {
  stored,
  /// It holds a number for each atom, which a formula may look up by ID.
  stored_per_atom,
  formula,
  per_atom_formula,
  /// Its definition starts with another variable's name.
  alias,
};

/// Returns the kind of each known variable style.
inline const std::map<std::string, VariableKind>& variable_styles() {
  using Kind = VariableKind;
  static const std::map<std::string, Kind> table{{"atom", Kind::per_atom_formula}, {"atomfile", Kind::stored_per_atom},
                                                 {"equal", Kind::formula},         {"file", Kind::stored},
                                                 {"format", Kind::alias},          {"getenv", Kind::stored},
                                                 {"index", Kind::stored},          {"internal", Kind::stored},
                                                 {"loop", Kind::stored},           {"string", Kind::stored},
                                                 {"timer", Kind::stored},          {"uloop", Kind::stored},
                                                 {"universe", Kind::stored},       {"vector", Kind::formula},
                                                 {"world", Kind::stored}};
  return table;
}

/// Returns the functions whose arguments are formulas, each with the number of those.
inline const std::map<std::string, std::size_t>& math_functions() {
  static const std::map<std::string, std::size_t> table{
      {"abs", 1},     {"acos", 1},     {"asin", 1},     {"atan", 1},    {"atan2", 2},    {"ceil", 1},
      {"cos", 1},     {"cwiggle", 3},  {"exp", 1},      {"floor", 1},   {"ln", 1},       {"log", 1},
      {"logfreq", 3}, {"logfreq2", 3}, {"logfreq3", 3}, {"normal", 3},  {"ramp", 2},     {"random", 3},
      {"round", 1},   {"sign", 1},     {"sin", 1},      {"sqrt", 1},    {"stagger", 2},  {"stride", 3},
      {"stride2", 6}, {"swiggle", 3},  {"tan", 1},      {"ternary", 3}, {"vdisplace", 2}};
  return table;
}

/// Returns the functions of a formula that read nothing but their arguments: those, and the functions of a vector.
inline const Names& plain_functions() {
  static const Names names = [] {
    Names all{"ave", "max", "min", "rsort", "slope", "sort", "sum", "trap"};
    for (const auto& [name, arguments] : math_functions()) all.insert(name);
    return all;
  }();
  return names;
}

/// Returns the constants that a formula may name.
inline const Names& constants() {
  static const Names names{"PI", "false", "no", "off", "on", "true", "version", "yes"};
  return names;
}

/// Each bit stands for something that a thermo keyword is computed from. The first three are thermo's computes.
enum ThermoSource : unsigned {
  temperature = 1,
  pressure = 2,
  energy = 4,
  couplings = 8,  ///< This is the energy that thermostats have exchanged.
  atom_forces = 16,
};

/// Returns the known thermo keywords, each with its `ThermoSource` bits.
inline const std::map<std::string, unsigned>& thermo_keywords() {
  static const std::map<std::string, unsigned> table = [] {
    std::map<std::string, unsigned> all{{"econserve", temperature | energy | couplings},
                                        {"ecouple", energy | couplings},
                                        {"enthalpy", temperature | pressure | energy},
                                        {"etotal", temperature | energy},
                                        {"fmax", atom_forces},
                                        {"fnorm", atom_forces},
                                        {"ke", temperature},
                                        {"temp", temperature}};
    for (const char* keyword : {"press", "pxx", "pxy", "pxz", "pyy", "pyz", "pzz"}) all[keyword] = pressure;
    for (const char* keyword :
         {"eangle", "ebond", "ecoul", "edihed", "eimp", "elong", "emol", "epair", "etail", "evdwl", "pe"})
      all[keyword] = energy;
    for (const char* keyword :
         {"angles", "atoms",     "avecx",   "avecy",     "avecz", "bonds",     "bvecx",   "bvecy",     "bvecz",
          "cella",  "cellalpha", "cellb",   "cellbeta",  "cellc", "cellgamma", "cpu",     "cpuremain", "cvecx",
          "cvecy",  "cvecz",     "density", "dihedrals", "dt",    "elaplong",  "elapsed", "impropers", "lx",
          "ly",     "lz",        "nbuild",  "ndanger",   "part",  "spcpu",     "step",    "time",      "timeremain",
          "tpcpu",  "vol",       "xhi",     "xlat",      "xlo",   "xy",        "xz",      "yhi",       "ylat",
          "ylo",    "yz",        "zhi",     "zlat",      "zlo"})
      all[keyword] = 0;
    return all;
  }();
  return table;
}

}  // namespace mdaccel::lammps::claims
