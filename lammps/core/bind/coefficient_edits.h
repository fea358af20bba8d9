// This file decides what a pair style computes in `run ... pre no` after its coefficients have been edited.
//
// LAMMPS's manual asks for a set-up after such an edit, but does not enforce it. Without one, each CPU style goes on
// with whatever its force loop reads: the new coefficients, the numbers that it derived from the old ones, or a mix.
#pragma once

#include <string>

#include "lib/forces/pair/pair_potential.h"

namespace mdaccel::lammps {

/// Names the most far-reaching command that a pair style has seen since it was last initialised.
enum class Edit { none, pair_coeff, pair_style };

/// Chooses between the potential that the device has and the edited one, as the CPU style of this name would. Throws if
/// that would compute neither.
Potential potential_after(Edit edit, const std::string& style, const Potential& present, const Potential& edited,
                          const NumberFormat& format);

/// Throws the error for an edit that cannot do without a set-up. `what` says what has changed.
[[noreturn]] void ask_for_setup(const std::string& what);

}  // namespace mdaccel::lammps
