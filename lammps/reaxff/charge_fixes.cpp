// These are fix qeq/reaxff and acks2/reaxff, which feel the field of a fix efield.
#include "fix_acks2_reaxff.h"
#include "fix_efield.h"
#include "fix_qeq_reaxff.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/core/private_members.h"
#include "lammps/qeq/charge_fix.h"
#include "lammps/reaxff/styles.h"
#include "lib/ops/values/sources.h"
#include "memory.h"

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(FixEfield, ex, double);
MDACCEL_OPEN_MEMBER(FixEfield, ey, double);
MDACCEL_OPEN_MEMBER(FixEfield, ez, double);
MDACCEL_OPEN_MEMBER(FixEfield, varflag, int);
MDACCEL_OPEN_MEMBER(FixEfield, region, LAMMPS_NS::Region*);
MDACCEL_OPEN_MEMBER(FixEfield, maxatom, int);
MDACCEL_OPEN_MEMBER(FixEfield, efield, double**);
MDACCEL_OPEN_ANY_MEMBER(FixEfield, update_efield_variables);

namespace {

using LAMMPS_NS::FixEfield;

template <typename CpuStyle>
class ChargesInField : public ChargeFix<CpuStyle> {
 public:
  using ChargeFix<CpuStyle>::ChargeFix;

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    if (has_steady_field()) return {};
    const auto* on_device = dynamic_cast<const DeviceFix*>(this->efield);
    if (on_device == nullptr || !task_can_find_potential()) return {survey.of_fix(*this->efield).reads | positions, 0};
    return {on_device->data_mask(survey).reads, 0};
  }

 protected:
  bool plan_ahead(const Placement& /*placement*/) override { return has_steady_field(); }

 private:
  bool task_can_find_potential() const {
    LAMMPS_NS::Region* region = region_of(*this->efield);
    return varflag_of(*this->efield) != FixEfield::ATOM &&
           (region == nullptr || (region_unsupported_reason(*region).empty() && !region_changes(*region))) &&
           LAMMPS_NS::FixGPU::of(this->lmp).session().precision() != Precision::single;
  }

  bool has_steady_field() const {
    return this->efield == nullptr || (varflag_of(*this->efield) == FixEfield::CONSTANT && task_can_find_potential());
  }

  AtomArray* external_potential() override {
    if (this->efield == nullptr) return nullptr;
    if (!potential_) {
      potential_.emplace(this->system().atoms().fields,
                         FieldTraits{AtomArray::Element::accum, 1, AtMigration::starts_over, HostData::none},
                         [this] { return on_host_.data(); });
    }
    this->on_device() && task_can_find_potential() ? record_potential(*this->efield) : find_potential(*this->efield);
    return &*potential_;
  }

  void record_potential(FixEfield& source) {
    if (varflag_of(source) != FixEfield::CONSTANT && !this->is_rehearsing())
      (source.*update_efield_variables_in(&source))();
    const Value3 slope = -1 / this->force->qe2f * Value3{ex_of(source), ey_of(source), ez_of(source)};
    Value potential = dot(slope, values::unwrapped_position()) * values::is_in_group(source.groupbit);
    if (LAMMPS_NS::Region* region = region_of(source)) {
      region->prematch();
      potential = potential * values::passes([region](Task& task) { add_region_test(task, *region); });
    }
    this->system().run(0, [&](Task& task) { task.store(potential, {*potential_, Access::overwrite}); });
  }

  void find_potential(FixEfield& source) {
    potential_->on_host(Access::overwrite);
    on_host_.resize(this->atom->nmax);
    if (this->is_rehearsing()) return;
    if (maxatom_of(source) < this->atom->nmax) {
      maxatom_of(source) = this->atom->nmax;
      this->memory->grow(efield_of(source), this->atom->nmax, 4, "efield:efield");
    }
    const Temporarily target(this->chi_field, on_host_.data());
    this->get_chi_field();
  }

  std::vector<double> on_host_;
  std::optional<Field> potential_;
};

class QeqCharges : public ChargesInField<LAMMPS_NS::FixQEqReaxFF> {
 public:
  using ChargesInField::ChargesInField;

 private:
  ChargeModel model() override { return shared_model(imax); }
  int count_products(const std::array<int, 2>& iterations) const override { return iterations[0] + iterations[1]; }

  void warn_of_failure(bigint step) override {
    error->warning(FLERR, "Fix qeq/reaxff CG convergence failed after {} iterations at step {}", imax, step);
  }
};

// An iteration of the CPU style has two products with the matrix, and one of the device has one.
class Acks2Charges : public ChargesInField<LAMMPS_NS::FixACKS2ReaxFF> {
 public:
  using ChargesInField::ChargesInField;

  std::string obstacle() override { return bond_softness < 0 ? "a negative softness" : ChargesInField::obstacle(); }

 private:
  ChargeModel model() override {
    ChargeModel acks2 = shared_model(2 * imax);
    acks2.softness = bond_softness;
    acks2.ranges.assign(bcut_acks2 + 1, bcut_acks2 + 1 + atom->ntypes);
    return acks2;
  }

  int count_products(const std::array<int, 2>& iterations) const override { return (iterations[0] + 1) / 2; }

  void warn_of_failure(bigint step) override {
    error->warning(FLERR, "Fix acks2/reaxff convergence failed after {} iterations at step {}", imax, step);
  }

  bool has_potentials() const override { return true; }
  double** second_history() override { return s_hist_X; }
};

}  // namespace

void add_reaxff_charge_fixes(LAMMPS* lmp) {
  for (const char* name : {"qeq/reaxff", "qeq/reax"}) add_charge_fix<QeqCharges>(lmp, name);
  for (const char* name : {"acks2/reaxff", "acks2/reax"}) add_charge_fix<Acks2Charges>(lmp, name);
}

}  // namespace mdaccel::lammps
