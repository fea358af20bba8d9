#include "lammps/core/bind/sampling/sample_batch.h"

#include <algorithm>

#include "lammps/core/bind/session.h"
#include "lammps/core/host/host_box.h"

namespace mdaccel::lammps {
namespace {

constexpr std::size_t most_samples_in_batch = 1024;
constexpr bigint most_steps_in_batch = 10000;

void call_inside(const std::vector<Replay>& inputs, std::size_t first, Fix& fix) {
  first == inputs.size() ? fix.end_of_step() : inputs[first]([&] { call_inside(inputs, first + 1, fix); });
}

// A pressure reuses a temperature that has been found on its step, which an older sample must not undo.
struct LastTemperature {
  Compute* compute;
  bigint invoked_scalar, invoked_vector;
  double scalar;
  std::vector<double> vector;

  explicit LastTemperature(Compute* temperature)
      : compute(temperature),
        invoked_scalar(compute->invoked_scalar),
        invoked_vector(compute->invoked_vector),
        scalar(compute->scalar),
        vector(compute->vector, compute->vector + (compute->vector_flag != 0 ? compute->size_vector : 0)) {}

  void restore() const {
    compute->invoked_scalar = invoked_scalar;
    compute->invoked_vector = invoked_vector;
    compute->scalar = scalar;
    std::copy(vector.begin(), vector.end(), compute->vector);
  }
};

}  // namespace

void SampleBatch::add(Fix& fix, std::vector<Replay> inputs) {
  if (lmp_->domain->box_change != 0) inputs.insert(inputs.begin(), record_box());
  log_.commit_by_end_of_turn();
  if (!system_.context().is_rehearsing()) samples_.push_back({&fix, lmp_->update->ntimestep, std::move(inputs)});
}

Replay SampleBatch::record_box() {
  return [lmp = lmp_, bounds = log_.read(ScalarPlace::of_box(), 9)](const std::function<void()>& hook) {
    const Box present = view_box(lmp);
    set_host_box(
        lmp, {{bounds[0], bounds[1], bounds[2]}, {bounds[3], bounds[4], bounds[5]}, bounds[6], bounds[7], bounds[8]});
    try {
      hook();
    } catch (...) {
      set_host_box(lmp, present);
      throw;
    }
    set_host_box(lmp, present);
  };
}

bool SampleBatch::is_full() const {
  return samples_.size() >= most_samples_in_batch ||
         (!samples_.empty() && lmp_->update->ntimestep - samples_.front().step >= most_steps_in_batch);
}

void SampleBatch::replay() {
  if (samples_.empty() || is_replaying_) return;
  system_.check_faults();
  const auto computes = computes_of(*lmp_->modify);
  // The hook that has made the host catch up may be half way through marking its computes.
  std::vector<int> marks;
  std::vector<LastTemperature> temperatures;
  for (Compute* compute : computes) {
    marks.push_back(compute->invoked_flag);
    if (compute->tempflag != 0) temperatures.emplace_back(compute);
  }
  const bigint now = lmp_->update->ntimestep;
  replay_before(now);
  for (const LastTemperature& temperature : temperatures) temperature.restore();
  replay_before(now + 1);
  for (std::size_t k = 0; k < marks.size(); ++k) computes[k]->invoked_flag = marks[k];
}

void SampleBatch::salvage() {
  const bigint end = std::min<bigint>(lmp_->update->ntimestep, system_.take_step_of_failure().value_or(MAXBIGINT));
  replay_before(end);
}

void SampleBatch::replay_before(bigint step) {
  const Temporarily replays(is_replaying_, true);
  const Temporarily keeps_step(lmp_->update->ntimestep, lmp_->update->ntimestep);
  if (!samples_.empty()) log_.fetch();
  // If a fix fails, the later samples are lost, as they would never have been taken on the CPU.
  std::deque<Sample> waiting = std::exchange(samples_, {});
  HostCosts& costs = LAMMPS_NS::FixGPU::of(lmp_).session().report().costs();
  for (; !waiting.empty() && waiting.front().step < step; waiting.pop_front()) {
    lmp_->update->ntimestep = waiting.front().step;
    const HostCosts::Charge charge(costs, {{"fix", waiting.front().fix->id}});
    call_inside(waiting.front().inputs, 0, *waiting.front().fix);
  }
  samples_ = std::move(waiting);
}

}  // namespace mdaccel::lammps
