#pragma once

#include <vector>

#include "lib/forces/pair/pair_potential.h"
#include "potentials/snap/model.h"

namespace mdaccel {

/// Gives a SnapModel to the atoms' types, which count from 0. SnapForce computes it.
class SnapPotential : public PairPotential {
 public:
  /// Holds a type's element, or SNAP_NONE if it takes no part, and the factor on the energy of its atoms.
  struct Type {
    int element;
    double scale;
  };

  SnapPotential(SharedSnapModel model, std::vector<Type> types) : model_(std::move(model)), types_(std::move(types)) {}

  const SharedSnapModel& model() const { return model_; }
  const std::vector<Type>& types() const { return types_; }

  const char* formula() const override;
  int type_count() const override { return static_cast<int>(types_.size()); }
  double cutoff(int center, int neighbor) const override;
  KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override;

 private:
  SharedSnapModel model_;
  std::vector<Type> types_;
};

}  // namespace mdaccel
