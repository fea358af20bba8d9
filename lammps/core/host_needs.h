// What host code beside a resident run must find in the host's arrays. Code that is not known here gets everything.
#pragma once

#include "lammps/core/host.h"

namespace mdaccel::lammps {

enum Data : unsigned {
  positions = 1,  ///< with image flags
  velocities = 2,
  forces = 4,
  neighbors = 8,    ///< ghosts and the host's lists; only ever read
  attributes = 16,  ///< types, groups and masses; always current on the host, so only writing matters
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

constexpr Needs everything{motion | neighbors, motion | attributes};

constexpr int every_step_hooks = LAMMPS_NS::FixConst::INITIAL_INTEGRATE | LAMMPS_NS::FixConst::POST_INTEGRATE |
                                 LAMMPS_NS::FixConst::PRE_FORCE | LAMMPS_NS::FixConst::PRE_REVERSE |
                                 LAMMPS_NS::FixConst::POST_FORCE | LAMMPS_NS::FixConst::FINAL_INTEGRATE;
constexpr int rebuild_hooks =
    LAMMPS_NS::FixConst::PRE_EXCHANGE | LAMMPS_NS::FixConst::PRE_NEIGHBOR | LAMMPS_NS::FixConst::POST_NEIGHBOR;

/// Looks over the input's computes, fixes and variables once, and then answers for each consumer.
class NeedsSurvey {
 public:
  explicit NeedsSurvey(LAMMPS* lmp);

  Needs of_fix(const Fix& fix) const;
  Needs of_thermo() const;
  Needs of_dumps() const;
  /// Of evaluating any of the input's variables.
  Needs of_variables() const { return variables_; }
  /// Of invoking any compute, or reading any fix's output.
  Needs of_sampling() const { return sampling_; }

 private:
  bool is_reduced_on_device(const Compute& compute) const;
  /// A thermo keyword, or a word of a formula.
  Needs of_word(const std::string& word) const;
  Needs survey_variables() const;

  LAMMPS* lmp_;
  bool temperatures_on_device_ = true;
  bool fixes_add_energy_ = false;
  Needs sampling_;
  Needs variables_;
};

}  // namespace mdaccel::lammps
