// The random numbers that the styles of dissipative particle dynamics share.
#pragma once

#include "lammps/core/bind/device_pair.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/noise_counter.h"
#include "respa.h"

namespace mdaccel::lammps {

/// Adds the random numbers to a style on the device, whose CPU style has a member `seed`.
template <typename Style>
struct WithNoise : Style {
  explicit WithNoise(LAMMPS* lmp) : Style(lmp) {}

  std::optional<Noise> noise() const override {
    return Noise{shared_seed_, counter_.at(this->update->ntimestep), std::sqrt(thermal_energy() / this->update->dt)};
  }

  void settings(int count, char** words) override {
    Style::settings(count, words);
    is_newly_seeded_ = true;
  }

  void compute(int eflag, int vflag) override {
    if (!this->is_on_device()) return Style::compute(eflag, vflag);
    // A resident run comes here after its draw, and only if it wants tallies, as a minimizer always does.
    const bool has_drawn = this->session().holds_resident_atoms() && this->update->setupflag == 0;
    if (!has_drawn) prepare_draw();
    Style::compute(eflag, vflag);
    if (this->update->whichflag == 2) counter_.jump();
  }

  // The next run may go over the same steps, and need not have a set-up.
  void finish() override {
    Style::finish();
    counter_.jump();
  }

  /// Returns k_B T for the noise's scale, or 1 if the formula's sigma already holds it.
  virtual double thermal_energy() const { return 1; }

  /// Requires 32-bit IDs and at most one draw in a step, since the numbers are keyed on the IDs and the step.
  bool device_can_run() const override {
    const auto* respa = dynamic_cast<const LAMMPS_NS::Respa*>(this->update->integrate);
    const bool has_substeps = respa != nullptr && (respa->level_pair < respa->nlevels - 1 || respa->nhybrid_styles > 0);
    return this->atom->tag_enable != 0 && sizeof(LAMMPS_NS::tagint) == sizeof(int) && !has_substeps;
  }

 private:
  // Brings the counter to this step, and agrees on a new seed with the other ranks.
  void prepare_draw() {
    if (std::exchange(is_newly_seeded_, false)) {
      counter_.start(this->lmp);
      // Without a positive seed, each rank of mdpd takes one from its own clock.
      shared_seed_ = this->seed;
      MPI_Bcast(&shared_seed_, 1, MPI_INT, 0, this->world);
    }
    // Commands such as prd set up again and again in one run.
    if (this->update->setupflag != 0) counter_.jump();
    counter_.go_to(this->update->ntimestep);
  }

  NoiseCounter counter_;
  int shared_seed_ = 0;
  bool is_newly_seeded_ = true;
};

}  // namespace mdaccel::lammps
