#include "lammps/core/bind/coefficient_edits.h"

#include <set>

#include "lib/core/error.h"

namespace mdaccel::lammps {
namespace {

// The force loops of these CPU styles read nothing that pair_coeff sets.
bool ignores_pair_coeff(const std::string& style) {
  static const std::set<std::string> styles{"lj/charmm/coul/charmm",
                                            "lj/charmm/coul/long",
                                            "lj/charmmfsw/coul/long",
                                            "lj/class2",
                                            "lj/class2/coul/long",
                                            "lj/cut",
                                            "lj/cut/coul/cut",
                                            "lj/cut/coul/debye",
                                            "lj/cut/coul/dsf",
                                            "lj/cut/coul/long",
                                            "lj/cut/coul/msm",
                                            "lj/cut/dipole/cut",
                                            "lj/cut/dipole/long",
                                            "lj/cut/tip4p/long",
                                            "lj96/cut"};
  return styles.count(style) > 0;
}

// The force loops of these CPU styles read the very members that the device's parameters are made of.
bool follows_edits(const std::string& style) {
  static const std::set<std::string> styles{"beck",        "dpd",       "gauss",   "soft",
                                            "sw",          "table",     "tersoff", "tersoff/mod",
                                            "tersoff/zbl", "vashishta", "yukawa",  "yukawa/colloid"};
  return styles.count(style) > 0;
}

template <typename Predicate>
bool for_all_type_pairs(const PairPotential& potential, const Predicate& holds) {
  const int types = potential.type_count();
  for (int k = 0; k < types * types; ++k) {
    if (!holds(k / types, k % types)) return false;
  }
  return true;
}

}  // namespace

void ask_for_setup(const std::string& what) {
  throw Error(what + " since the last set-up, which 'run pre no' leaves out; use 'pre yes' for this run");
}

Potential potential_after(Edit edit, const std::string& style, const Potential& present, const Potential& edited,
                          const NumberFormat& format) {
  if (edit == Edit::pair_coeff && ignores_pair_coeff(style)) return present;
  const auto has_same_cutoff = [&](int i, int j) {
    const ManyBodyPotential* before = present->three_body();
    const ManyBodyPotential* after = edited->three_body();
    return present->cutoff(i, j) == edited->cutoff(i, j) && (before == nullptr) == (after == nullptr) &&
           (before == nullptr || before->cutoff(i, j) == after->cutoff(i, j));
  };
  // LAMMPS copies the coefficients of types i and j to j and i only in a set-up, so until then the CPU's forces between
  // unlike types depend on the order of its atoms. A many-body style's file has both.
  const auto can_change = [&](int i, int j) {
    return follows_edits(style) && (i == j || edited->three_body() != nullptr);
  };
  const auto is_allowed = [&](int i, int j) {
    return can_change(i, j) || present->pair_parameters(i, j, format) == edited->pair_parameters(i, j, format);
  };
  if (!for_all_type_pairs(*edited, has_same_cutoff)) ask_for_setup("a cutoff of pair " + style + " has changed");
  if (!for_all_type_pairs(*edited, is_allowed)) ask_for_setup("the coefficients of pair " + style + " have changed");
  return edited;
}

}  // namespace mdaccel::lammps
