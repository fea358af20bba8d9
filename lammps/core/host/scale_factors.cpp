#include "lammps/core/host/scale_factors.h"

#include <algorithm>

#include "input.h"
#include "lammps/core/host/declarations.h"
#include "pair_hybrid_scaled.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::PairHybridScaled;

struct ScaledMembers : PairHybridScaled {
  static constexpr auto names = &ScaledMembers::scalevars;
  static constexpr auto name_indices = &ScaledMembers::scaleidx;
  static constexpr auto factors = &ScaledMembers::scaleval;
  static constexpr auto sub_styles = &ScaledMembers::styles;
  static constexpr auto count = &ScaledMembers::nstyles;
};

PairHybridScaled* scaled_hybrid(LAMMPS* lmp) { return dynamic_cast<PairHybridScaled*>(lmp->force->pair); }

}  // namespace

bool has_scale_factors(LAMMPS* lmp) { return scaled_hybrid(lmp) != nullptr; }

std::vector<std::string> scale_variables(LAMMPS* lmp) {
  const PairHybridScaled* hybrid = scaled_hybrid(lmp);
  if (hybrid == nullptr || hybrid->compute_flag == 0) return {};
  std::vector<std::string> words = hybrid->*ScaledMembers::names;
  for (std::string& word : words) word.insert(0, "v_");
  return words;
}

// hybrid/scaled takes its virial from positions times the summed forces. The sub-styles' own virials, which are all
// that the device has, lack the scale of each atom and the forces that fixes add before the pair style.
std::string reason_to_scale_on_host(LAMMPS* lmp) {
  const PairHybridScaled* hybrid = scaled_hybrid(lmp);
  if (hybrid == nullptr) return "";
  for (const std::string& name : hybrid->*ScaledMembers::names) {
    const int variable = lmp->input->variable->find(name.c_str());
    if (variable < 0 || lmp->input->variable->equalstyle(variable) == 0)
      return "the scale factor v_" + name + " of pair hybrid/scaled is no equal-style variable";
  }
  constexpr int early = LAMMPS_NS::FixConst::PRE_FORCE | LAMMPS_NS::FixConst::MIN_PRE_FORCE;
  for (int i = 0; i < lmp->modify->nfix; ++i) {
    const Fix& fix = *lmp->modify->fix[i];
    if ((lmp->modify->fmask[i] & early) != 0 && !has_trait(lmp, fix, FixTrait::adds_no_early_forces))
      return "fix " + plain_name(fix.style) + " acts before pair hybrid/scaled";
  }
  return "";
}

void evaluate_scale_factors(LAMMPS* lmp) {
  PairHybridScaled* hybrid = scaled_hybrid(lmp);
  if (hybrid == nullptr || hybrid->compute_flag == 0) return;
  LAMMPS_NS::Variable& variables = *lmp->input->variable;
  const std::vector<std::string>& names = hybrid->*ScaledMembers::names;
  for (int index = 0; index < static_cast<int>(names.size()); ++index) {
    const int variable = variables.find(names[index].c_str());
    if (variable < 0) throw SharedError("the scale factor v_" + names[index] + " has been deleted in mid-run");
    const double value = variables.compute_equal(variable);
    for (int m = 0; m < hybrid->*ScaledMembers::count; ++m) {
      if ((hybrid->*ScaledMembers::name_indices)[m] == index) (hybrid->*ScaledMembers::factors)[m] = value;
    }
  }
}

double scale_factor_of(LAMMPS* lmp, const Pair& sub_style) {
  const PairHybridScaled& hybrid = *scaled_hybrid(lmp);
  Pair** first = hybrid.*ScaledMembers::sub_styles;
  return (hybrid.*ScaledMembers::factors)[std::find(first, first + hybrid.*ScaledMembers::count, &sub_style) - first];
}

void with_scale_factors_held(LAMMPS* lmp, ScaledAtoms atoms, const std::function<void()>& work) {
  PairHybridScaled* hybrid = scaled_hybrid(lmp);
  if (hybrid == nullptr) return work();
  const Temporarily<std::vector<std::string>> has_no_variables(hybrid->*ScaledMembers::names, {});
  if (atoms == ScaledAtoms::all) return work();
  const Temporarily no_atoms(lmp->atom->nlocal, 0);
  const Temporarily no_ghosts(lmp->atom->nghost, 0);
  work();
}

}  // namespace mdaccel::lammps
