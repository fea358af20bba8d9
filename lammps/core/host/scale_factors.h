// These functions serve the scale factors of pair_style hybrid/scaled. They may be called with any pair style.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Returns whether the pair style is hybrid/scaled.
bool has_scale_factors(LAMMPS* lmp);
/// Returns a word such as `v_lambda` for each variable among the scale factors, unless the pair style is switched off.
std::vector<std::string> scale_variables(LAMMPS* lmp);
/// Says, in the words of the report, why the sub-styles must compute on the host, or returns an empty string.
std::string reason_to_scale_on_host(LAMMPS* lmp);

/// Gives the factors that are equal-style variables their values for the present step.
void evaluate_scale_factors(LAMMPS* lmp);
/// Returns a sub-style's factor as it was last evaluated. The pair style must be hybrid/scaled.
double scale_factor_of(LAMMPS* lmp, const Pair& sub_style);
/// Says whose forces and tallies the pair style scales. That takes several passes, which mere totals do not need.
enum class ScaledAtoms { none, all };
/// Runs `work`, in which the pair style keeps its factors and evaluates no variable.
void with_scale_factors_held(LAMMPS* lmp, ScaledAtoms atoms, const std::function<void()>& work);

}  // namespace mdaccel::lammps
