// These tables list the host code that is known to need less than everything. The tests/lammps/*_claims_test.cpp
// files go through them, and fail for an entry that it has no case for.
#pragma once

#include <map>
#include <set>
#include <string>

#include "lammps/core/host/data_mask.h"

namespace mdaccel::lammps::claims {

using Names = std::set<std::string>;

/// Returns the compute styles that read only owned atoms, and no neighbor list.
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

/// Returns the dump styles that read only owned atoms and no neighbor list, apart from the computes, fixes and
/// variables that they name.
inline const Names& local_dumps() {
  static const Names names{"atom", "cfg", "custom", "xyz"};
  return names;
}

/// Says what a fix's hooks may evaluate.
enum class Invokes { variables, variables_and_computes };

/// Describes a fix on the host whose outputs are numbers that its hooks have stored.
struct KnownFix {
  /// This is the mask of its hooks, without what they invoke.
  DataMask own;
  Invokes invokes = Invokes::variables;
};

/// Returns the known fixes by style.
inline const std::map<std::string, KnownFix>& known_fixes() {
  constexpr DataMask external_force{positions, forces};
  constexpr DataMask integrator{motion, positions | velocities};
  constexpr Invokes computes = Invokes::variables_and_computes;
  static const std::map<std::string, KnownFix> table{
      {"addforce", {external_force}},
      {"ave/correlate", {{}, computes}},
      {"ave/time", {{}, computes}},
      {"aveforce", {external_force}},
      {"efield", {external_force}},
      {"enforce2d", {{0, velocities | forces}}},
      {"gravity", {external_force}},
      {"indent", {external_force}},
      {"langevin", {{motion, velocities | forces}, computes}},
      {"lineforce", {{0, forces}}},
      {"momentum", {{positions, velocities}}},
      {"nve", {integrator}},
      {"nve/limit", {integrator}},
      {"nvt", {integrator, computes}},
      {"nvt/sllod", {integrator, computes}},
      {"planeforce", {{0, forces}}},
      {"setforce", {external_force}},
      {"spring", {external_force}},
      {"spring/self", {external_force}},
      {"temp/berendsen", {{0, velocities}, computes}},
      {"temp/rescale", {{0, velocities}, computes}},
      {"viscous", {{velocities, forces}}},
      {"wall/harmonic", {external_force}},
      {"wall/lj126", {external_force}},
      {"wall/lj93", {external_force}},
      {"wall/reflect", {{0, positions | velocities}}},
  };
  return table;
}

/// Returns the fix styles that only sample what their commands name, and whose outputs are stored numbers.
inline const Names& observers() {
  static const Names names{"ave/correlate", "ave/time", "halt", "print"};
  return names;
}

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

/// Returns the functions of a formula that read nothing but their arguments.
inline const Names& plain_functions() {
  static const Names names{"abs",     "acos",  "asin",    "atan", "atan2",    "ave",     "ceil",     "cos",
                           "cwiggle", "exp",   "floor",   "ln",   "log",      "logfreq", "logfreq2", "logfreq3",
                           "max",     "min",   "normal",  "ramp", "random",   "round",   "rsort",    "sign",
                           "sin",     "slope", "sort",    "sqrt", "stagger",  "stride",  "stride2",  "sum",
                           "swiggle", "tan",   "ternary", "trap", "vdisplace"};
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
