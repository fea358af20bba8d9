#include "lammps/core/bind/coefficient_edits.h"

#include <algorithm>

#include "lammps/core/host/declarations.h"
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

// A fix without the suffix keeps no words, and `if_unknown` is the answer for it.
template <typename Predicate>
bool any_adaptation(LAMMPS* lmp, bool if_unknown, const Predicate& holds) {
  for (const Fix* fix : fixes_of(*lmp->modify)) {
    if (!has_trait(lmp, *fix, FixTrait::adapts_coefficients)) continue;
    const auto* arguments = dynamic_cast<const Arguments*>(fix);
    const std::vector<Adaptation> all = arguments != nullptr ? adaptations_of(*arguments) : std::vector<Adaptation>();
    if (arguments != nullptr ? std::any_of(all.begin(), all.end(), holds) : if_unknown) return true;
  }
  return false;
}

}  // namespace

std::vector<Adaptation> adaptations_of(const Arguments& fix) {
  const std::vector<std::string>& words = fix.words();
  std::vector<Adaptation> all;
  // Each ends in a variable, and none of the keywords that follow has one.
  for (std::size_t first = 1, last = 2; last < words.size(); ++last) {
    const std::string& kind = words[first];
    const bool names_style = kind != "atom" && kind != "kspace";
    const std::size_t least_arguments = kind == "pair" ? 5 : names_style ? 4 : 1;
    if (last < first + least_arguments || words[last].rfind("v_", 0) != 0) continue;
    Adaptation& one = all.emplace_back(Adaptation{kind, "", ""});
    if (names_style) {
      one.style = kind + " " + plain_name(words[first + 1].substr(0, words[first + 1].find(':')));
      one.parameter = words[first + 2];
    }
    first = last + 1;
  }
  return all;
}

bool may_be_adapted(LAMMPS* lmp, const std::string& style) {
  return any_adaptation(lmp, /*if_unknown=*/true, [&](const Adaptation& one) { return one.style == style; });
}

bool adapts_a_cutoff(LAMMPS* lmp) {
  return any_adaptation(lmp, /*if_unknown=*/false, [](const Adaptation& one) {
    return one.kind == "pair" && (one.parameter.rfind("cut", 0) == 0 || one.parameter == "delta");
  });
}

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
