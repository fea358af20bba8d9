/// \file
/// Potentials by the names of LAMMPS's pair styles, and potentials of the caller's own. docs/library/models.md lists
/// the styles and their parameters. Types count from 0. Each function throws if its input is bad, and names the cause.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mdaccel/potentials.h"

namespace mdaccel {

/// Holds parameters by name, in the model's units.
using NamedValues = std::map<std::string, double>;

/// Holds the parameters of one pair of types, which serve for both orders of the two.
struct PairCoeff {
  int first_type = 0;
  int second_type = 0;
  NamedValues values;  ///< A "cutoff" of 0 stands alone, and says that the two types do not interact.
};

/// Names a rule that gives two unlike types their parameters, as LAMMPS's `pair_modify mix` does.
enum class Mix { geometric, arithmetic, sixthpower };

/// Holds the options of LAMMPS's pair_modify command.
struct PairModify {
  std::optional<Mix> mix;  ///< Without it, the style has LAMMPS's default.
  bool shift = false;      ///< subtracts the energy at the cutoff, but for that of the charges
};

/// Returns a potential that is a function of distance and charges, such as "morse" or "lj/cut/coul/long". A parameter
/// may stand in `settings` for all pairs, and in `coefficients` for one. Every type needs an entry with itself, and so
/// does every other pair unless the style mixes.
Potential pair_style(const std::string& style, const NamedValues& settings, const std::vector<PairCoeff>& coefficients,
                     const PairModify& modify = {});

/// Returns the pair potential whose energy is a formula in the distance r, such as "A * exp(-r / rho) - C / r^6". The
/// force is derived from it, and both are compiled into the pair loop. Every other name in it is a parameter, given as
/// for pair_style beside a "cutoff", or is defined after a semicolon: "4 * epsilon * s * (s - 1); s = (sigma / r)^6".
/// Parameters are mixed only if `modify` names a rule.
Potential pair_formula(const std::string& energy, const NamedValues& settings,
                       const std::vector<PairCoeff>& coefficients, const PairModify& modify = {});

/// Holds the potential of one pair of types, sampled at equal steps from `inner` to `cutoff`, both included.
struct PairSamples {
  int first_type = 0;
  int second_type = 0;
  double inner = 0;              ///< length; a closer pair is an error
  double cutoff = 0;             ///< length
  std::vector<double> energies;  ///< two or more
  std::vector<double> forces;    ///< -dE/dr at the same distances
};

/// Returns the pair potential that interpolates the samples by cubics. Every pair of types needs its samples.
Potential pair_table(const std::vector<PairSamples>& tables);

/// Holds what one entry of a three-body potential's file says.
struct ThreeBodyEntry {
  std::array<std::string, 3> elements;  ///< the center first
  std::vector<double> values;           ///< in the order of the columns in LAMMPS's manual
};

/// Returns the potential "sw", "vashishta", "tersoff", "tersoff/zbl", "tersoff/mod" or "tersoff/mod/c". `elements`
/// names each type's element, or is "NULL" for a type that takes no part. Entries of other elements are passed over.
Potential three_body_style(const std::string& style, const std::vector<std::string>& elements,
                           const std::vector<ThreeBodyEntry>& entries);

/// Returns the sum of potentials with the same number of types, as LAMMPS's `pair_style hybrid/overlay` does.
Potential overlay(const std::vector<Potential>& parts);

}  // namespace mdaccel
