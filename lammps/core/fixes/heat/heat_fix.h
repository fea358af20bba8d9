#pragma once

#include "lammps/core/bind/device_fix.h"
#include "lammps/core/host/host_regions.h"
#include "lib/methods/heat_source.h"

namespace mdaccel::lammps {

/// This is the base of fix heat and fix ehex, whose commands are an interval, a power and keywords. Their scalar is the
/// last factor on the velocities.
template <typename CpuStyle>
class HeatFix : public FixOnDevice<CpuStyle> {
 public:
  using FixOnDevice<CpuStyle>::FixOnDevice;

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    return given_region() != nullptr ? region_unsupported_reason(*given_region()) : "";
  }

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    return FixOnDevice<CpuStyle>::data_mask(survey) |
           (given_region() != nullptr ? survey.of_region(*given_region()) : DataMask{});
  }

  bool can_rehearse() const override { return true; }

  void end_of_step() override {
    if (this->on_device()) return heat_on_device();
    has_acted_on_device_ = false;
    scale_.reset();
    CpuStyle::end_of_step();
  }

  void take_results() override {
    if (has_acted_on_device_) scale_ = source_.value().scale();
  }

  double compute_scalar() override { return scale_ ? *scale_ : CpuStyle::compute_scalar(); }

 protected:
  /// Records the work of end_of_step. A rehearsal calls it too; see DeviceFix::can_rehearse.
  virtual void heat_on_device() = 0;

  LAMMPS_NS::Region* given_region() const {
    const auto name = this->value_of("region");
    return name ? this->domain->get_region_by_id(*name) : nullptr;
  }

  /// Returns the power that the command gives as a number.
  double constant_power() const { return LAMMPS_NS::utils::numeric(FLERR, this->words()[1], false, this->lmp); }

  /// Returns the settings of plain HEX at this power, which is in energy/time.
  HeatSource::Settings settings_for(double power) const {
    const double unit = this->force->ftm2v;
    return {power * this->nevery * this->update->dt * unit, this->update->dt, unit, 1, 0, 0, 0};
  }

  /// Brings the region up to date, and returns the source, which must then be given this step's addition.
  HeatSource& start_addition() {
    if (!this->is_rehearsing()) {
      if (given_region() != nullptr) given_region()->prematch();
      has_acted_on_device_ = true;
    }
    return source_ ? *source_ : source_.emplace(this->system());
  }

  /// Records the heating of the group's atoms that `select` leaves selected.
  void add_heat(const HeatSource::Settings& settings, const std::function<void(Task&)>& select) {
    using SolvedBy = HeatSource::SolvedBy;
    start_addition().add_heat({this->group_bits(), select, settings},
                              can_advance_scalars(this->session()) ? SolvedBy::device : SolvedBy::host);
  }

  bool plan_ahead(const Placement& /*placement*/) override {
    has_acted_on_device_ = false;
    return given_region() == nullptr || region_depends_on_time_alone(this->lmp, *given_region());
  }

 private:
  std::optional<HeatSource> source_;
  /// This is true once the source has a factor of the present run.
  bool has_acted_on_device_ = false;
  /// This is empty while the CPU style has the last factor.
  std::optional<double> scale_;
};

}  // namespace mdaccel::lammps
