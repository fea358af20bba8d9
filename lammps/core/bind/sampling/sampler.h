#pragma once

#include <functional>
#include <map>
#include <memory>
#include <typeindex>

#include "lammps/core/bind/data_mask_survey.h"
#include "lammps/core/bind/sampling/sample_batch.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/formulas/formula_compiler.h"
#include "lib/output/atom_columns.h"
#include "lib/output/sample_log.h"

namespace mdaccel::lammps {

/// Fills in the outputs of a compute or fix from the readings of one sample.
using Finish = std::function<void()>;

/// Gives computes, averaging fixes and dumps their inputs on the device. It lives while a resident run takes steps, and
/// another one serves the rehearsal.
class Sampler {
 public:
  /// Holds what the sampler asks of the run.
  struct Run {
    std::function<void()> catch_up;
    /// This returns whether the host's ghosts and lists are those of the present step.
    std::function<bool()> host_has_neighbors;
  };

  Sampler(LAMMPS* lmp, Session& session, const DataMaskSurvey& survey, Run run);
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  ~Sampler();

  /// Returns the sampler of the run under way, or null if there is none or the device lacks the atoms.
  static Sampler* find(LAMMPS* lmp);
  /// Returns the sampler if a compute that has been invoked must work on the device. If not, the host has all that its
  /// CPU style needs.
  static Sampler* serving(LAMMPS* lmp, const Compute& compute);

  Session& session() { return session_; }
  System& system() { return session_.system(); }
  const DataMaskSurvey& survey() const { return survey_; }
  /// Returns whether launches are being dropped. Record the usual work then, but change no state and raise no error.
  bool is_rehearsing() { return session_.context().is_rehearsing(); }
  /// Waits for the device, and makes LAMMPS's box and the outputs of its fixes those of the present step.
  void catch_up() { run_.catch_up(); }
  /// Returns a number that grows whenever the step or the atoms' own arrays change, for a source that keeps its
  /// results.
  std::uint64_t revision();

  /// Records any work that a per-atom input needs, and returns its value. The word is an attribute, such as `vx`, or a
  /// reference, and DataMaskSurvey::can_sample must hold for it. A task that uses the value must be begun afterwards.
  Value of(const std::string& word);
  /// Does the same for a column, from 0, of a compute that is a PerAtomSource.
  Value of(Compute& source, int column);
  /// Puts a region where it is on this step, for add_region_test.
  void place(LAMMPS_NS::Region& region);
  /// Returns the formula compiler, whose group functions then sum anew.
  FormulaCompiler& formulas();
  /// Returns the group of a fix or compute for those functions, which need no wait where that is possible.
  GroupFunctions::Subset subset(int group_bits) const { return {group_bits, compiler_.best_kept()}; }

  /// Has results sent to the host; see SampleLog::read.
  template <typename... Source>
  Reading read(const Source&... source) {
    return log_.read(source...);
  }
  SampleLog& log() { return log_; }
  SampleBatch& batch() { return batch_; }

  /// Returns the `State` that `owner` keeps until the run ends, such as its memory on the device. The first call makes
  /// it from the arguments.
  template <typename State, typename... Arguments>
  State& own(const void* owner, Arguments&&... arguments) {
    std::shared_ptr<void>& state = states_[{owner, typeid(State)}];
    if (!state) state = std::make_shared<State>(std::forward<Arguments>(arguments)...);
    return *static_cast<State*>(state.get());
  }

  /// Waits for the readings of a sample that has just been recorded, and calls its `finish`.
  void finish_now(const Finish& finish);
  /// Returns the per-atom output of a compute that is a PerAtomSource, row by row in the host's order. That counts as a
  /// copy of atoms.
  const std::vector<double>& download(Compute& source);

 private:
  Value of_variable(const std::string& word);
  /// Returns whether LAMMPS's time and time step may lag behind the device's.
  bool may_lack_time() const { return !lmp_->modify->get_fix_by_style("dt/reset").empty(); }
  /// Has LAMMPS schedule the next tally for `source`, as it does for computes that have been invoked.
  void note_use(Compute& source);

  LAMMPS* lmp_;
  Session& session_;
  const DataMaskSurvey& survey_;
  Run run_;
  FormulaCompiler compiler_;
  SampleLog log_;
  SampleBatch batch_;
  std::map<std::pair<const void*, std::type_index>, std::shared_ptr<void>> states_;
};

/// Returns a formula compiler that takes per-atom computes and fixes from the sampler of the run under way.
FormulaCompiler::Sources sources_of_sampler(LAMMPS* lmp);

}  // namespace mdaccel::lammps
