// The box's part in a line search.
#pragma once

#include <array>
#include <vector>

#include "kernels/methods/conjugate_gradient.h"
#include "lib/system/system.h"

namespace mdaccel {

/// Presents the box as a few more coordinates of a minimization, which LAMMPS calls extra global degrees of freedom.
/// Vectors have one number for each of them.
class BoxFreedoms {
 public:
  virtual ~BoxFreedoms() = default;

  /// Returns the energy's negative gradient at the last evaluation.
  virtual std::vector<double> gradient_forces() const = 0;
  /// Returns the largest alpha that a search along `direction` may take.
  virtual double longest_step(std::vector<double> direction) = 0;
  /// Notes the present box as the one from which a search starts.
  virtual void start_search() = 0;
  /// Changes the box to that one plus `alpha` times `direction`, and records how the atoms go with it.
  virtual void deform(double alpha, std::vector<double> direction) = 0;
  /// Hands the box to the device and the long-range solver, once a move has been recorded.
  virtual void finish_move() = 0;
  /// Takes the present box as the unstrained one if that is due, and returns whether it has.
  virtual bool reset_reference() = 0;
};

/// Extends the vectors of ConjugateGradient by the box's coordinates, which stay on the host. With x0 for the positions
/// at which a search starts, and M for the map from the box there to the one at alpha, the atoms go to
///   x = M(x0) + alpha h
class BoxSearch {
 public:
  using State = CgState<double, double, double>;

  /// `origins` is its work space for x0, with three coords for each atom in the host's order.
  BoxSearch(System& system, BoxFreedoms& box, AtomArray& origins) : system_(system), box_(box), origins_(origins) {}

  /// Updates the box's part of the direction, adds it to the atoms' `sums`, and leaves its bounds in `state`.
  void update_direction(double beta, std::array<double, DIRECTION_SUM_COUNT>& sums, State& state);
  /// Adds the box's part to the atoms' sums of an evaluation.
  void add_to_evaluation(std::array<double, CG_SUM_COUNT>& sums) const;
  /// Takes the box to the point that `state` asks for, and records the atoms' move along their `direction`.
  void move(AtomArray& direction, const State& state);
  /// Follows a search that has succeeded, and returns whether the energy must be evaluated again.
  bool reset_reference() { return box_.reset_reference(); }

 private:
  void record_move(AtomArray& direction, const State& state);
  /// Returns the box by whose edges x0 must follow the atoms that the last evaluation has wrapped.
  Box images_of_origins() const;

  System& system_;
  BoxFreedoms& box_;
  AtomArray& origins_;
  std::vector<double> direction_;
  std::vector<double> old_forces_;
  Box start_;
};

}  // namespace mdaccel
