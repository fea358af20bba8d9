#pragma once

#include <vector>

#include "lammps/core/run/resident_run.h"
#include "lib/methods/box_search.h"

namespace mdaccel::lammps {

/// Presents all of a resident minimization's fixes box/relax as one set of coordinates, in the order of the fixes.
class RelaxedBox : public BoxFreedoms {
 public:
  /// `forces` is where the minimizer has Modify::min_energy leave its results.
  RelaxedBox(LAMMPS* lmp, const RunPlan& plan, ResidentRun& run, const double* forces)
      : lmp_(lmp), plan_(plan), run_(run), forces_(forces) {}

  std::vector<double> gradient_forces() const override { return {forces_, forces_ + lmp_->modify->min_dof()}; }
  double longest_step(std::vector<double> direction) override { return lmp_->modify->max_alpha(direction.data()); }
  void start_search() override { lmp_->modify->min_store(); }
  void deform(double alpha, std::vector<double> direction) override;
  void finish_move() override;
  bool reset_reference() override { return lmp_->modify->min_reset_ref() != 0; }

 private:
  LAMMPS* lmp_;
  const RunPlan& plan_;
  ResidentRun& run_;
  const double* forces_;
};

}  // namespace mdaccel::lammps
