#include "lammps/core/bind/coefficient_edits.h"

#include "lib/core/error.h"

namespace mdaccel::lammps {
namespace {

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

Potential potential_after(Edit edit, LoopReads reads, const std::string& style, const Potential& present,
                          const Potential& edited, const NumberFormat& format) {
  if (edit == Edit::pair_coeff && reads == LoopReads::derived_numbers) return present;
  const auto has_same_cutoff = [&](int i, int j) {
    const ManyBodyPotential* before = present->three_body();
    const ManyBodyPotential* after = edited->three_body();
    return present->cutoff(i, j) == edited->cutoff(i, j) && (before == nullptr) == (after == nullptr) &&
           (before == nullptr || before->cutoff(i, j) == after->cutoff(i, j));
  };
  // LAMMPS copies the coefficients of types i and j to j and i only in a set-up, so until then the CPU's forces between
  // unlike types depend on the order of its atoms. A many-body style's file has both.
  const auto can_change = [&](int i, int j) {
    return reads == LoopReads::coefficients && (i == j || edited->three_body() != nullptr);
  };
  const auto is_allowed = [&](int i, int j) {
    return can_change(i, j) || present->pair_parameters(i, j, format) == edited->pair_parameters(i, j, format);
  };
  if (!for_all_type_pairs(*edited, has_same_cutoff)) ask_for_setup("a cutoff of pair " + style + " has changed");
  if (!for_all_type_pairs(*edited, is_allowed)) ask_for_setup("the coefficients of pair " + style + " have changed");
  return edited;
}

}  // namespace mdaccel::lammps
