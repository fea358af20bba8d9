// What host code beside a resident run must find in the host's arrays. Code that is not known here gets everything.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lammps/core/host.h"
#include "lammps/core/needs.h"

namespace mdaccel::lammps {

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

struct Word;

/// Something that reads atoms, or has another do so.
struct Reader {
  /// Such as `compute msd`. It is empty for a word of a formula.
  std::string style;
  /// Such as `compute m (msd)`.
  std::string name;

  static Reader with_id(const std::string& kind, const char* id, const char* style);
  static Reader of(const Fix& fix) { return with_id("fix", fix.id, fix.style); }
};

/// Each reads the next, and the last reads atoms.
using Chain = std::vector<Reader>;

/// Works out what each consumer needs, from the input's computes, fixes and variables.
class NeedsSurvey {
 public:
  explicit NeedsSurvey(LAMMPS* lmp);

  /// Of its hooks on the host.
  Needs of_fix(const Fix& fix) const;
  Needs of_thermo() const;
  Needs of_dumps() const;
  Needs of_compute(const Compute& compute) const;
  /// Null for a compute that reads the host's atoms.
  std::optional<Needs> needs_on_device(const Compute& compute) const;
  /// Of the computes, fixes and variables that some of a command's words refer to.
  Needs of_references(const std::vector<std::string>& words) const;
  /// Of the variables that move or shape it.
  Needs of_region(const LAMMPS_NS::Region& region) const;
  /// Of invoking any compute, or reading any fix's output.
  Needs of_sampling() const { return sampling_; }

  /// Runs `question`, which asks this survey for needs, and returns the ways by which those come to copy atoms.
  std::vector<Chain> chains_behind(const std::function<void()>& question) const;

 private:
  Needs of_observer(const std::string& style, const std::vector<std::string>& words) const;
  Needs of_output_of(const Fix& fix) const;
  Needs of_variable(int index) const;
  Needs of_every_variable() const;
  Needs of_words(const std::vector<Word>& words) const;
  Needs of_reference(const std::string& word) const;
  Needs of_thermo_keyword(const std::string& keyword, unsigned sources) const;

  /// Asks `question` on behalf of a compute, fix or variable, unless the outermost such question has met it before.
  Needs through(const Reader& reader, const std::function<Needs()>& question) const;
  /// Returns `needs`, which are the innermost reader's own, or those of its `word`.
  Needs blame(const Needs& needs, const std::string& word = "") const;

  LAMMPS* lmp_;
  Needs sampling_;
  mutable Chain trail_;
  mutable std::set<std::string> met_;
  /// Null unless chains are being collected.
  mutable std::vector<Chain>* chains_ = nullptr;
};

}  // namespace mdaccel::lammps
