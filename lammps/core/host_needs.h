// What host code beside a resident run must find in the host's arrays. Code that is not known here gets everything.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lammps/core/host.h"

namespace mdaccel::lammps {

enum Data : unsigned {
  positions = 1,      ///< with image flags, orientations and dipoles
  velocities = 2,     ///< with spins and angular momenta
  forces = 4,         ///< with torques
  neighbors = 8,      ///< ghosts and the host's lists; only ever read
  attributes = 16,    ///< types, groups, masses, charges and sizes; always current on the host
  atom_tallies = 32,  ///< the pair styles' per-atom energy and virial; only ever read
  motion = positions | velocities | forces,
};

struct Needs {
  unsigned reads = 0;
  unsigned writes = 0;

  Needs& operator|=(const Needs& other) {
    reads |= other.reads;
    writes |= other.writes;
    return *this;
  }
  friend Needs operator|(Needs a, const Needs& b) { return a |= b; }
};

constexpr Needs everything{motion | neighbors | atom_tallies, motion | attributes};

constexpr int every_step_hooks = LAMMPS_NS::FixConst::INITIAL_INTEGRATE | LAMMPS_NS::FixConst::POST_INTEGRATE |
                                 LAMMPS_NS::FixConst::PRE_FORCE | LAMMPS_NS::FixConst::PRE_REVERSE |
                                 LAMMPS_NS::FixConst::POST_FORCE | LAMMPS_NS::FixConst::FINAL_INTEGRATE;
constexpr int rebuild_hooks =
    LAMMPS_NS::FixConst::PRE_EXCHANGE | LAMMPS_NS::FixConst::PRE_NEIGHBOR | LAMMPS_NS::FixConst::POST_NEIGHBOR;

constexpr int minimizer_hooks = LAMMPS_NS::FixConst::MIN_PRE_EXCHANGE | LAMMPS_NS::FixConst::MIN_PRE_NEIGHBOR |
                                LAMMPS_NS::FixConst::MIN_POST_NEIGHBOR | LAMMPS_NS::FixConst::MIN_PRE_FORCE |
                                LAMMPS_NS::FixConst::MIN_PRE_REVERSE | LAMMPS_NS::FixConst::MIN_POST_FORCE |
                                LAMMPS_NS::FixConst::MIN_ENERGY;

/// Such a fix declares no hook, but LAMMPS calls it before every other post_force.
inline bool is_dynamic_group(const Fix& fix) { return std::string_view(fix.style) == "GROUP"; }

/// Works out what each consumer needs, from the input's computes, fixes and variables.
class NeedsSurvey {
 public:
  explicit NeedsSurvey(LAMMPS* lmp);

  /// Of its hooks on the host.
  Needs of_fix(const Fix& fix) const;
  Needs of_thermo() const;
  Needs of_dumps() const;
  Needs of_compute(const Compute& compute) const { return needs_on_device(compute).value_or(sampling_); }
  /// Null for a compute that reads the host's atoms.
  std::optional<Needs> needs_on_device(const Compute& compute) const;
  /// Of the computes, fixes and variables that some of a command's words refer to.
  Needs of_references(const std::vector<std::string>& words) const;
  /// Of evaluating any of the input's variables.
  Needs of_variables() const;
  /// Of invoking any compute, or reading any fix's output.
  Needs of_sampling() const { return sampling_; }

 private:
  Needs of_output_of(const Fix* fix) const;
  Needs of_variable(int index) const;
  Needs of_formula(const std::string& formula) const;
  /// A thermo keyword, or a word of a formula.
  Needs of_word(const std::string& word) const;
  Needs of_thermo_computes() const;
  /// Of the substitutions that `fix print` makes.
  Needs of_text(const std::string& text) const;

  LAMMPS* lmp_;
  Needs sampling_;
  mutable std::map<int, Needs> variables_;
};

}  // namespace mdaccel::lammps
