// The survey finds the data mask of the host code beside a resident run. Undeclared code gets everything.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lammps/core/host/declarations.h"
#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// These three sets hold the hooks that LAMMPS calls on every step, at rebuilds, and in a minimization.
constexpr int every_step_hooks = LAMMPS_NS::FixConst::INITIAL_INTEGRATE | LAMMPS_NS::FixConst::POST_INTEGRATE |
                                 LAMMPS_NS::FixConst::PRE_FORCE | LAMMPS_NS::FixConst::PRE_REVERSE |
                                 LAMMPS_NS::FixConst::POST_FORCE | LAMMPS_NS::FixConst::FINAL_INTEGRATE;
constexpr int rebuild_hooks =
    LAMMPS_NS::FixConst::PRE_EXCHANGE | LAMMPS_NS::FixConst::PRE_NEIGHBOR | LAMMPS_NS::FixConst::POST_NEIGHBOR;

constexpr int minimizer_hooks = LAMMPS_NS::FixConst::MIN_PRE_EXCHANGE | LAMMPS_NS::FixConst::MIN_PRE_NEIGHBOR |
                                LAMMPS_NS::FixConst::MIN_POST_NEIGHBOR | LAMMPS_NS::FixConst::MIN_PRE_FORCE |
                                LAMMPS_NS::FixConst::MIN_PRE_REVERSE | LAMMPS_NS::FixConst::MIN_POST_FORCE |
                                LAMMPS_NS::FixConst::MIN_ENERGY;

/// Returns whether this is the fix behind a dynamic group. Such a fix declares no hook, but LAMMPS calls it before
/// every other post_force.
inline bool is_dynamic_group(const Fix& fix) { return std::string_view(fix.style) == "GROUP"; }

/// Marks each fix of mdaccel's own, whose outputs need nothing of the host's atoms.
struct SelfContainedFix {};

class DataMaskSurvey;
class FormulaCatalog;
struct FormulaInputs;
struct Word;

/// A fix that stays on the host, but only samples what its command names, derives from this.
class Observer {
 public:
  // LAMMPS's destructors may throw.
  virtual ~Observer() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns the mask of what its hooks evaluate.
  virtual DataMask data_mask(const DataMaskSurvey& survey) const = 0;
};

/// Names, for the report, something that reads atoms or has another do so.
struct Reader {
  /// This reads like `compute msd`. It is empty for a word of a formula.
  std::string style;
  /// This reads like `compute m (msd)`.
  std::string name;

  /// Names a fix, compute, dump or region; `kind` is the command's first word.
  static Reader with_id(const std::string& kind, const char* id, const char* style);
  static Reader of(const Fix& fix) { return with_id("fix", fix.id, fix.style); }
};

/// In a chain each reader reads the next, and the last reads atoms.
using Chain = std::vector<Reader>;

/// Returns a mask that covers invoking any compute and reading any fix's output, given which computes are on the
/// device.
DataMask mask_of_sampling(LAMMPS* lmp, const std::function<bool(const Compute&)>& runs_on_device);

/// Works out the data mask of each piece of host code, from the input's computes, fixes and variables. It must not be
/// made before LAMMPS has initialized the run, since it reads the cutoffs.
class DataMaskSurvey {
 public:
  explicit DataMaskSurvey(LAMMPS* lmp);
  DataMaskSurvey(const DataMaskSurvey&) = delete;
  DataMaskSurvey& operator=(const DataMaskSurvey&) = delete;

  /// Returns whether values have doubles, as they need to hold positions and IDs.
  bool has_doubles() const;
  /// Returns whether the compute has a device version that serves this run.
  bool runs_on_device(const Compute& compute) const;
  /// Returns whether Sampler::of takes this per-atom input.
  bool can_sample(const std::string& word) const;
  /// Returns what the host must provide for such inputs.
  DataMask of_atom_inputs(const std::vector<std::string>& words) const;

  /// Returns the mask of a fix's hooks when they run on the host.
  DataMask of_fix(const Fix& fix) const;
  /// Returns the mask of one line of thermo output.
  DataMask of_thermo() const;
  /// Returns the mask of invoking a compute, on whichever side it runs.
  DataMask of_compute(const Compute& compute) const;
  /// Returns what a compute that runs on the device still reads on the host, or nothing for a compute that reads the
  /// host's atoms.
  std::optional<DataMask> data_mask_on_device(const Compute& compute) const;
  /// Returns the mask of the computes, fixes and variables that some of a command's words refer to.
  DataMask of_references(const std::vector<std::string>& words) const;
  /// Returns the mask of evaluating the words of a formula.
  DataMask of_words(const std::vector<Word>& words) const;
  /// Returns the mask of providing what a formula needs from the host.
  DataMask of_inputs(const FormulaInputs& inputs) const;
  /// Returns the mask of the variables that move or shape a region.
  DataMask of_region(const LAMMPS_NS::Region& region) const;
  /// Returns a mask that covers invoking any compute and reading any fix's output.
  DataMask of_sampling() const { return sampling_; }
  /// Returns what the device can make of the variables. The masks count on a ProbeServer for this very catalog.
  const std::shared_ptr<FormulaCatalog>& formulas() const { return formulas_; }

  /// Runs `question`, which asks this survey for masks, and returns the chains by which those come to copy atoms.
  std::vector<Chain> chains_behind(const std::function<void()>& question) const;
  /// Runs `question` likewise, and returns the computes that it meets.
  std::vector<const Compute*> computes_behind(const std::function<void()>& question) const;

 private:
  bool is_source(const std::string& word) const;
  DataMask of_output_of(const Fix& fix) const;
  DataMask of_variable(int index) const;
  DataMask of_every_variable() const;
  DataMask of_reference(const std::string& word) const;
  DataMask of_thermo_keyword(const std::string& keyword, unsigned sources) const;

  /// Asks `question` on behalf of a compute, fix or variable, unless the outermost such question has met it before.
  DataMask through(const Reader& reader, const std::function<DataMask()>& question) const;
  /// Returns `own`, the mask of the innermost reader or of its `word`. If that copies atoms, the chain is noted.
  DataMask blame(const DataMask& own, const std::string& word = "") const;

  LAMMPS* lmp_;
  std::shared_ptr<FormulaCatalog> formulas_;
  DataMask sampling_;
  mutable std::map<const Compute*, bool> runs_on_device_;
  mutable Chain trail_;
  mutable std::set<std::string> met_;
  /// This is null unless chains are being collected.
  mutable std::vector<Chain>* chains_ = nullptr;
  /// This is null unless computes are being collected.
  mutable std::vector<const Compute*>* computes_ = nullptr;
};

}  // namespace mdaccel::lammps
