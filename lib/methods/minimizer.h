// What the minimizers share.
#pragma once

#include <array>

#include "kernels/methods/descent.h"
#include "lib/system/system.h"

namespace mdaccel {

using HostDescent = Descent<double, double, double>;

/// A minimizer is a machine that is given the energy and some sums after each evaluation of the forces, and answers
/// with the next move of the atoms. Its decisions are written once, in kernels/methods/, and either side can take them.
/// On the host an evaluation is `move`, the forces, `measure` and `take_evaluation`. On the device it is the forces and
/// `record_decisions`, which needs doubles for the sums.
class Minimizer {
 public:
  Minimizer(const Minimizer&) = delete;
  Minimizer& operator=(const Minimizer&) = delete;
  virtual ~Minimizer() = default;

  /// Returns the host's copy of the counters, the tolerances and the reason to stop.
  virtual HostDescent& descent() = 0;
  /// Returns whether an evaluation must come before the first iteration.
  virtual bool starts_with_evaluation() const { return false; }
  /// Begins the next iteration.
  virtual void begin_iteration() = 0;
  /// Records the move that the last decision asks for.
  virtual void move() = 0;
  /// Records the task that sums what the method needs of new forces.
  virtual ReductionResult measure() = 0;
  /// Takes the potential energy and those sums, and decides what comes next.
  virtual void take_evaluation(double energy, const ReductionResult& sums) = 0;

  /// Hands the state to the device. No recorded work may depend on it.
  virtual void send_state() = 0;
  /// Records all that follows the forces of an evaluation, as far as the next move. It may pause the program; see
  /// kernels/methods/minimizers.cl.
  virtual void record_decisions() = 0;
  /// Takes the state after the work that has been launched.
  virtual void fetch_state() = 0;

  /// Returns whether one operation on scalars can add up the energies of the last forces.
  bool can_sum_energy() const { return system_.energy_inputs(0).size() < MOST_SUM_INPUTS; }
  /// Returns the energy that such an operation would find.
  double summed_energy() const;

 protected:
  Minimizer(System& system, const char* state_type, std::size_t state_bytes)
      : system_(system), scalars_(system.context().status(), state_bytes), state_type_(state_type) {}

  /// Returns the place of the state's member that starts at this byte.
  ScalarPlace place(std::size_t member) const { return {scalars_.offset() + static_cast<int>(member)}; }
  /// Records an operation of minimizers.cl on the last task's sums, and on `more`.
  void decide(const char* function, const ReductionResult& sums, std::vector<SumInput> more = {});
  /// Adds the sums that NORM_TWO, NORM_MAX and NORM_INF name to a task.
  static void sum_norms(Task& task);

  /// Returns the first values of a result, over all ranks.
  template <int count>
  static std::array<double, count> values_of(const ReductionResult& sums) {
    std::array<double, count> values{};
    for (int k = 0; k < count; ++k) values[k] = sums[k];
    return values;
  }

  System& system_;
  Scalars scalars_;

 private:
  const char* state_type_;
};

/// Keeps the host's copy of a minimizer's `State`.
template <template <typename, typename, typename> class State>
class MinimizerWith : public Minimizer {
 public:
  using Record = State<double, double, double>;

  HostDescent& descent() override { return state_.descent; }
  void send_state() override { scalars_.write(&state_, sizeof(state_)); }
  void fetch_state() override { state_ = scalars_.template read<Record>(); }

 protected:
  MinimizerWith(System& system, const char* state_type, const HostDescent& descent)
      : Minimizer(system, state_type, sizeof(Record)) {
    state_.descent = descent;
  }

  Record state_{};
};

}  // namespace mdaccel
