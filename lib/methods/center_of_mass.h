// These methods act on the centers of mass of groups; see kernels/methods/center_of_mass.h. Outside single
// precision the device turns their sums into changes of the atoms. Otherwise the host waits for the sums.
#pragma once

#include <optional>

#include "kernels/methods/center_of_mass.h"
#include "lib/methods/relaxation.h"

namespace mdaccel {

/// Names a group whose center of mass is wanted.
struct MassiveGroup {
  /// This is 0 for all atoms.
  int bits = 0;
  /// This is the mass that the group is taken to have, and is empty if it is to be summed each time.
  std::optional<double> mass;
  /// Arms are measured from this point, which should lie near the atoms for the sake of floats.
  Vec3 origin{};
};

/// Owns a `State` that follows from sums over atoms, on whichever side can work it out.
template <template <typename, typename, typename> class State>
class SolvedMethod : ScalarMethod<State> {
 public:
  using Record = typename ScalarMethod<State>::Record;

  explicit SolvedMethod(System& system) : ScalarMethod<State>(system) {}

  /// Returns the state of the last solution, which must have been launched.
  Record solution() { return is_on_device_ ? this->state() : on_host_; }

 protected:
  /// Names an operation on scalars, and the struct of its state.
  struct OnDevice {
    const char* function;
    const char* state_type;
    KernelParams parameters;
  };
  using OnHost = std::function<void(const double* sums, Record& state)>;

  System& system() const { return this->system_; }
  /// Brings the state up to date with the sums of the last tasks, which are taken in order.
  void solve(const std::vector<ReductionResult>& sums, OnDevice on_device, const OnHost& on_host);
  /// Returns the number that lies so many bytes into the state, for a later task.
  Value number_at(std::size_t member) const;
  /// Returns the three numbers from there on.
  Value3 vector_at(std::size_t member) const;

 private:
  Record on_host_{};
  bool is_on_device_ = false;
};

/// Pulls a group's center of mass towards a point, or towards another group's, as fix spring does.
class CenterSpring : public SolvedMethod<SpringPull> {
 public:
  using SolvedMethod::SolvedMethod;

  /// Describes a spring with one end or two, as FindPull does.
  struct Settings {
    std::vector<MassiveGroup> ends;
    double stiffness, rest_length;
    Vec3 anchor;
    int axes;
  };

  /// Records the addition of the spring's forces, and returns the sums of each end.
  std::vector<ReductionResult> pull(const Settings& settings);
  /// Returns the pull that follows from those sums, one end's after the other's.
  Record pull_for(const Settings& settings, const double* sums) const;
};

/// Removes a group's linear or angular momentum, as fix momentum does.
class MomentumRemoval : public SolvedMethod<Standstill> {
 public:
  using SolvedMethod::SolvedMethod;

  struct Settings {
    MassiveGroup group;
    /// Linear momentum is removed along these axes, with a bit for each, x lowest.
    int axes;
    bool stops_rotation;
    bool keeps_energy;
  };

  /// Records one removal.
  void remove(const Settings& settings);
};

/// Shifts atoms so that a group's center of mass lies at a target, as fix recenter does.
class CenterPlacement : public SolvedMethod<Recentering> {
 public:
  using SolvedMethod::SolvedMethod;

  /// Describes the target as FindRecentering does. The atoms of `shifted_groups` move.
  struct Settings {
    MassiveGroup group;
    int shifted_groups;
    Vec3 target;
    int axes, fraction_axes;
  };

  /// Records one shift.
  void recenter(const Settings& settings);
};

}  // namespace mdaccel
