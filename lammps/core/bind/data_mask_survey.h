// What host code beside a resident run must find in the host's arrays. Code that is not known here gets everything.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lammps/core/host/data_mask.h"
#include "lammps/core/host/host.h"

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

/// A base of each fix of mdaccel's own, whose outputs need nothing of the host's atoms.
struct SelfContainedFix {};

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
class DataMaskSurvey {
 public:
  explicit DataMaskSurvey(LAMMPS* lmp);

  /// Of its hooks on the host.
  DataMask of_fix(const Fix& fix) const;
  DataMask of_thermo() const;
  DataMask of_dumps() const;
  DataMask of_compute(const Compute& compute) const;
  /// Null for a compute that reads the host's atoms.
  std::optional<DataMask> data_mask_on_device(const Compute& compute) const;
  /// Of the computes, fixes and variables that some of a command's words refer to.
  DataMask of_references(const std::vector<std::string>& words) const;
  /// Of the variables that move or shape it.
  DataMask of_region(const LAMMPS_NS::Region& region) const;
  /// Of invoking any compute, or reading any fix's output.
  DataMask of_sampling() const { return sampling_; }

  /// Runs `question`, which asks this survey for needs, and returns the ways by which those come to copy atoms.
  std::vector<Chain> chains_behind(const std::function<void()>& question) const;

 private:
  DataMask of_observer(const std::string& style, const std::vector<std::string>& words) const;
  DataMask of_output_of(const Fix& fix) const;
  DataMask of_variable(int index) const;
  DataMask of_every_variable() const;
  DataMask of_words(const std::vector<Word>& words) const;
  DataMask of_reference(const std::string& word) const;
  DataMask of_thermo_keyword(const std::string& keyword, unsigned sources) const;

  /// Asks `question` on behalf of a compute, fix or variable, unless the outermost such question has met it before.
  DataMask through(const Reader& reader, const std::function<DataMask()>& question) const;
  /// Returns `data_mask`, which are the innermost reader's own, or those of its `word`.
  DataMask blame(const DataMask& data_mask, const std::string& word = "") const;

  LAMMPS* lmp_;
  DataMask sampling_;
  mutable Chain trail_;
  mutable std::set<std::string> met_;
  /// Null unless chains are being collected.
  mutable std::vector<Chain>* chains_ = nullptr;
};

}  // namespace mdaccel::lammps
