// This file finds what fix adapt changes, and decides what a pair style computes in `run ... pre no` after its
// coefficients have been edited.
//
// LAMMPS's manual asks for a set-up after such an edit, but does not enforce it. Without one, each CPU style goes on
// with whatever its force loop reads: the new coefficients, the numbers that it derived from the old ones, or a mix.
#pragma once

#include <string>
#include <vector>

#include "lammps/core/host/arguments.h"
#include "lib/forces/pair/pair_potential.h"

namespace mdaccel::lammps {

/// Names the most far-reaching command that a pair style has seen since it was last initialised.
enum class Edit { none, pair_coeff, pair_style };

/// Says what the force loop of a CPU pair style reads.
enum class LoopReads {
  /// It reads nothing that pair_coeff sets, so an edit acts only after the next set-up.
  derived_numbers,
  /// It reads the very members that the device's parameters are made of, so an edit acts at once.
  coefficients,
  /// It may apply an edit only in part, so an edit needs a set-up.
  either,
};

/// Chooses between the potential that the device has and the edited one, as the CPU style would. Throws, with the
/// name `style`, if that would compute neither.
Potential potential_after(Edit edit, LoopReads reads, const std::string& style, const Potential& present,
                          const Potential& edited, const NumberFormat& format);

/// Throws the error for an edit that cannot do without a set-up. `what` says what has changed.
[[noreturn]] void ask_for_setup(const std::string& what);

/// Describes one thing that a fix adapt or adapt/fep changes.
struct Adaptation {
  /// This is a word such as "pair", "kspace" or "atom".
  std::string kind;
  /// This reads like "pair soft", and is empty for an attribute of the atoms and for the k-space style.
  std::string style;
  /// This is the name of the style's parameter.
  std::string parameter;
};

/// Returns what the command of a fix adapt or adapt/fep changes.
std::vector<Adaptation> adaptations_of(const Arguments& fix);
/// Returns whether some fix may change the coefficients of a style, which is named like "pair soft".
bool may_be_adapted(LAMMPS* lmp, const std::string& style);
/// Returns whether some fix changes a parameter that a pair style's cutoff depends on. The CPU styles then go on with a
/// mix of old and new cutoffs.
bool adapts_a_cutoff(LAMMPS* lmp);

}  // namespace mdaccel::lammps
