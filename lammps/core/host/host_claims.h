// The host code that is known to need less than everything. tests/lammps/host_claims_test.cpp goes through these
// tables, and fails for an entry that it has no case for.
#pragma once

#include <map>
#include <set>
#include <string>

#include "lammps/core/host/data_mask.h"

namespace mdaccel::lammps::claims {

using Names = std::set<std::string>;

/// They read owned atoms only, and no list.
inline const Names& local_computes() {
  static const Names names{"com",
                           "displace/atom",
                           "erotate/asphere",
                           "erotate/sphere",
                           "gyration",
                           "heat/flux",
                           "ke",
                           "ke/atom",
                           "msd",
                           "pe",
                           "pe/atom",
                           "pressure",
                           "property/atom",
                           "reduce",
                           "reduce/region",
                           "stress/atom",
                           "temp",
                           "temp/asphere",
                           "temp/com",
                           "temp/deform",
                           "temp/partial",
                           "temp/ramp",
                           "temp/region",
                           "temp/sphere",
                           "vacf"};
  return names;
}

/// So do these, apart from the computes, fixes and variables that they name.
inline const Names& local_dumps() {
  static const Names names{"atom", "cfg", "custom", "xyz"};
  return names;
}

enum class Invokes { variables, variables_and_computes };

struct KnownFix {
  /// Of its hooks, without what they invoke. Its outputs are numbers that the hooks have stored.
  DataMask own;
  Invokes invokes = Invokes::variables;
};

inline const std::map<std::string, KnownFix>& known_fixes() {
  constexpr DataMask field{positions, forces};
  constexpr DataMask integrator{motion, positions | velocities};
  constexpr Invokes computes = Invokes::variables_and_computes;
  static const std::map<std::string, KnownFix> table{
      {"addforce", {field}},
      {"ave/correlate", {{}, computes}},
      {"ave/time", {{}, computes}},
      {"aveforce", {field}},
      {"efield", {field}},
      {"enforce2d", {{0, velocities | forces}}},
      {"gravity", {field}},
      {"indent", {field}},
      {"langevin", {{motion, velocities | forces}, computes}},
      {"lineforce", {{0, forces}}},
      {"momentum", {{positions, velocities}}},
      {"nve", {integrator}},
      {"nve/limit", {integrator}},
      {"nvt", {integrator, computes}},
      {"nvt/sllod", {integrator, computes}},
      {"planeforce", {{0, forces}}},
      {"setforce", {field}},
      {"spring", {field}},
      {"spring/self", {field}},
      {"temp/berendsen", {{0, velocities}, computes}},
      {"temp/rescale", {{0, velocities}, computes}},
      {"viscous", {{velocities, forces}}},
      {"wall/harmonic", {field}},
      {"wall/lj126", {field}},
      {"wall/lj93", {field}},
      {"wall/reflect", {{0, positions | velocities}}},
  };
  return table;
}

/// Fixes that only sample what their commands name, and whose outputs are stored numbers.
inline const Names& observers() {
  static const Names names{"ave/correlate", "ave/time", "halt", "print"};
  return names;
}

enum class VariableKind {
  stored,
  /// A number for each atom, which a formula may look up by ID.
  stored_per_atom,
  formula,
  per_atom_formula,
  /// Its definition starts with another variable's name.
  alias,
};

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

/// They read nothing but their arguments.
inline const Names& plain_functions() {
  static const Names names{"abs",     "acos",  "asin",    "atan", "atan2",    "ave",     "ceil",     "cos",
                           "cwiggle", "exp",   "floor",   "ln",   "log",      "logfreq", "logfreq2", "logfreq3",
                           "max",     "min",   "normal",  "ramp", "random",   "round",   "rsort",    "sign",
                           "sin",     "slope", "sort",    "sqrt", "stagger",  "stride",  "stride2",  "sum",
                           "swiggle", "tan",   "ternary", "trap", "vdisplace"};
  return names;
}

inline const Names& constants() {
  static const Names names{"PI", "false", "no", "off", "on", "true", "version", "yes"};
  return names;
}

enum ThermoSource : unsigned {
  temperature = 1,  ///< these three are thermo's computes
  pressure = 2,
  energy = 4,
  couplings = 8,  ///< the energy that thermostats have exchanged
  atom_forces = 16,
};

/// With the sources of each.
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
