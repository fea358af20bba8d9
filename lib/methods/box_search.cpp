#include "lib/methods/box_search.h"

#include <algorithm>
#include <cmath>

#include "lib/ops/descent.h"

namespace mdaccel {

void BoxSearch::update_direction(double beta, std::array<double, DIRECTION_SUM_COUNT>& sums, State& state) {
  old_forces_ = box_.gradient_forces();
  direction_.resize(old_forces_.size());
  state.largest_box_component = 0;
  for (std::size_t k = 0; k < direction_.size(); ++k) {
    const double force = old_forces_[k];
    direction_[k] = force + beta * direction_[k];
    sums[DIRECTION_SLOPE] += force * direction_[k];
    sums[DIRECTION_FORCE_SQUARED] += force * force;
    state.largest_box_component = std::max(state.largest_box_component, std::abs(direction_[k]));
  }
  state.longest_box_step = box_.longest_step(direction_);
}

void BoxSearch::add_to_evaluation(std::array<double, CG_SUM_COUNT>& sums) const {
  const std::vector<double> forces = box_.gradient_forces();
  for (std::size_t k = 0; k < forces.size(); ++k) {
    const double squared = forces[k] * forces[k];
    sums[NORM_TWO] += squared;
    // LAMMPS's norm `max` looks at only the first of every three.
    if (k % 3 == 0) sums[NORM_MAX] = std::max(sums[NORM_MAX], squared);
    sums[NORM_INF] = std::max(sums[NORM_INF], squared);
    sums[CG_ALONG_DIRECTION] += forces[k] * direction_[k];
    sums[CG_ALONG_OLD_FORCE] += forces[k] * old_forces_[k];
  }
}

// LAMMPS takes the lengths of the box at the search's start, but the tilts of the present one. A wrapped atom's later
// trials are thus off by the change of tilt, and a minimization takes the CPU's steps only if they are so here too.
Box BoxSearch::images_of_origins() const {
  Box images = system_.packed().domain().box;
  images.low = start_.low;
  images.high = start_.high;
  if (system_.program().schedule.age != 0) images.periodic = {};
  return images;
}

void BoxSearch::move(AtomArray& direction, const State& state) {
  if (state.phase == CG_FOUND) return;
  try {
    record_move(direction, state);
  } catch (...) {
    // The box may have collapsed, and no task must outlive the arrays that it names.
    system_.program().flush();
    throw;
  }
}

void BoxSearch::record_move(AtomArray& direction, const State& state) {
  const bool starts_search = state.starts_search != 0;
  if (starts_search) {
    box_.start_search();
    start_ = system_.packed().domain().box;
  }
  const OwnArray origins(origins_, starts_search ? Access::overwrite : Access::modify);
  system_.run(0, [&](Task& task) { ops::keep_origin(task, origins, starts_search, images_of_origins()); });
  box_.deform(0, direction_);
  system_.run(0, [&](Task& task) { ops::return_to_origin(task, origins); });
  box_.deform(state.travelled, direction_);
  system_.run(0, [&](Task& task) { ops::move_along(task, {direction, Access::read}, state.travelled); });
  box_.finish_move();
}

}  // namespace mdaccel
