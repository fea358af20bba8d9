// These are fix ave/atom and store/state, whose outputs are per-atom arrays.
#include "fix_ave_atom.h"
#include "fix_store_state.h"
#include "lammps/core/bind/sampling/atom_attributes.h"
#include "lammps/core/bind/sampling/averaging_schedule.h"
#include "lammps/core/fixes/averages/sampling_fix.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"
#include "lib/ops/values/groups.h"
#include "lib/ops/values/rows.h"

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(FixAveAtom, irepeat, int);
MDACCEL_OPEN_MEMBER(FixAveAtom, nrepeat, int);
MDACCEL_OPEN_MEMBER(FixAveAtom, nvalid, bigint);
MDACCEL_OPEN_MEMBER(FixStoreState, comflag, int);

namespace {

/// This is fix ave/atom. It shares the CPU style's array and counters, so an average may span runs on either side.
class AtomAverage : public AtomStoringFix<LAMMPS_NS::FixAveAtom>, public AveragingSchedule {
 public:
  AtomAverage(LAMMPS* lmp, int count, char** command)
      : AtomStoringFix(lmp, count, command), AveragingSchedule(command), next_sample_(nvalid_of(*this)) {
    inputs_ = expand_atom_inputs(lmp, {words().begin() + 3, words().end()}, width());
  }

  int hooks_due(bigint step) const override { return step >= next_sample_ ? AveragingSchedule::hooks_due(step) : 0; }

 private:
  void record(Field& sums) override {
    if (update->ntimestep != next_sample_ && !is_rehearsing()) return;
    const int sample = irepeat_of(*this);
    const int samples = nrepeat_of(*this);
    const bigint next = next_sample_after(update->ntimestep);
    system().run(0, [&](Task& task) { ops::clear_row(task, sums, width(), sample); });
    sample_until(next, [&] {
      const std::vector<Value> sampled = sample_inputs();
      for (int column = 0; column < width(); ++column)
        for_each_atom([&](Task& task) { ops::add_to_column(task, sums, width(), column, sampled[column]); });
    });
    system().run(0, [&](Task& task) { ops::divide_row(task, sums, width(), sample + 1 == samples ? samples : 1); });
    if (is_rehearsing()) return;
    irepeat_of(*this) = (sample + 1) % samples;
    next_sample_ = next;
  }

  bigint& next_sample_;
};

/// This is fix store/state, which inherits the first values and the restart data.
class StoredState : public AtomStoringFix<LAMMPS_NS::FixStoreState> {
 public:
  StoredState(LAMMPS* lmp, int count, char** command) : AtomStoringFix(lmp, count, command) {
    inputs_.assign(words().begin() + 1, words().begin() + 1 + width());
  }

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    for (const char* keyword : {"history", "thresh"}) {
      if (has_word(keyword)) return keyword;
    }
    return AtomStoringFix::unsupported_reason(survey);
  }

  // The CPU style does not ask for the tallies that its inputs need.
  void setup(int vflag) override {
    FixStoreState::setup(vflag);
    if (nevery > 0 && has_references()) modify->addstep_compute_all(next_step());
  }

 private:
  DataMask data_mask_on_host(const DataMaskSurvey& survey) const override {
    return survey.of_references(words()) | survey.of_sampling();
  }

  bigint next_step() const { return (update->ntimestep / nevery + 1) * nevery; }

  // Outside the group, LAMMPS clears variables and its own attributes, and leaves all else as it is.
  static bool is_cleared_outside_group(const std::string& word) {
    return word[0] == 'v' || word.find('_') == std::string::npos;
  }

  // A variable may read the columns before its own.
  void record(Field& stored) override {
    const OwnArray target(stored, Access::modify);
    std::optional<Value3> center;
    if (comflag_of(*this) != 0) center = sampler().formulas().group_functions().xcm(sampler().subset(group_bits()));
    sample_until(next_step(), [&] {
      for (int column = 0; column < width(); ++column) {
        const std::string& word = inputs_[column];
        Value value = sampler().of(word);
        if (center && (word == "xu" || word == "yu" || word == "zu")) value = value - (*center)[word[0] - 'x'];
        for_each_atom([&](Task& task) { task.store(value, target, width(), column); });
        if (group_bits() == 0 || !is_cleared_outside_group(word)) continue;
        system().run(0, [&](Task& task) {
          ops::select_where(task, calculate("!", values::is_in_group(groupbit)));
          task.store(0, target, width(), column);
        });
      }
    });
  }
};

}  // namespace

void add_atom_averages(LAMMPS* lmp) {
  add_fix<AtomAverage>(lmp, "ave/atom");
  add_fix<StoredState>(lmp, "store/state");
}

}  // namespace mdaccel::lammps
