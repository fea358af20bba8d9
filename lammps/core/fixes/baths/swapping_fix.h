#pragma once

#include "lammps/core/bind/device_fix.h"
#include "lib/methods/transport/velocity_swaps.h"

namespace mdaccel::lammps {

/// This is the base of fix thermal/conductivity and fix viscosity; see VelocitySwaps. Parsing is inherited, and the
/// output adds what the device has swapped to what the CPU style has.
template <typename CpuStyle>
class SwappingFix : public FixOnDevice<CpuStyle> {
 public:
  using FixOnDevice<CpuStyle>::FixOnDevice;

  bool allows_timestep_on_device() const override { return true; }
  bool can_rehearse() const override { return true; }

  void end_of_step() override { this->on_device() ? swaps_.value().swap(settings()) : CpuStyle::end_of_step(); }
  void take_results() override { swapped_ += swaps_ ? unit() * swaps_->take_total() : 0; }
  double compute_scalar() override { return CpuStyle::compute_scalar() + swapped_; }

 protected:
  virtual VelocitySwaps::Settings settings() const = 0;
  /// Returns the factor that turns the device's total into the output.
  virtual double unit() const { return 1; }

  int axis_at(std::size_t word) const { return this->words()[word][0] - 'x'; }
  /// Returns the settings for whole velocities. The slabs' axis and their number are the words from `first` on.
  VelocitySwaps::Settings slabs_from(std::size_t first) const {
    const int axis = axis_at(first);
    const bigint swaps = std::min<bigint>(std::stoi(this->value_of("swap").value_or("1")), this->atom->natoms / 2 + 1);
    return {this->group_bits(),
            axis,
            this->domain->periodicity[axis] != 0,
            std::stoi(this->words()[first + 1]),
            static_cast<int>(swaps),
            std::nullopt,
            0};
  }

 private:
  bool plan_ahead(const Placement& /*placement*/) override {
    if (!swaps_) swaps_.emplace(this->system());
    return true;
  }

  std::optional<VelocitySwaps> swaps_;
  double swapped_ = 0;
};

}  // namespace mdaccel::lammps
