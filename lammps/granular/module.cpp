// The styles whose base classes are in LAMMPS's GRANULAR package.
#include "compute_contact_atom.h"
#include "fix_damping_cundall.h"
#include "fix_freeze.h"
#include "lammps/core/computes/structure/structure_compute.h"
#include "lammps/core/fixes/scaled_damping.h"
#include "lammps/core/private_members.h"
#include "lammps/granular/styles.h"
#include "lib/ops/rotation.h"
#include "lib/ops/sums.h"

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(ComputeContactAtom, jgroupbit, int);

namespace {

/// This is fix freeze, whose output is the force that it takes away.
class Freeze : public ForceFix<LAMMPS_NS::FixFreeze> {
 public:
  using ForceFix::ForceFix;

 private:
  void apply(int /*vflag*/) override {
    totals_.push_back(for_each_atom([&](Task& task) {
      ops::sum_force(task);
      ops::set_force(task, {0, 0, 0}, /*axes=*/7);
      ops::clear_torque(task);
    }));
  }
};

/// This is fix damping/cundall.
class CundallDamping : public ScaledDamping<LAMMPS_NS::FixDampingCundall> {
 public:
  using ScaledDamping::ScaledDamping;

 private:
  void apply(int /*vflag*/) override {
    const Value factor = scale();
    for_each_atom([&](Task& task) { ops::damp_locally(task, gamma_lin * factor, gamma_ang * factor); });
  }
};

/// This is compute contact/atom.
class ContactAtom : public LocalStructureCompute<LAMMPS_NS::ComputeContactAtom> {
 public:
  using LocalStructureCompute::LocalStructureCompute;

 private:
  ListUse list_use() const override { return {force->pair->cutforce, partners_, ListUse::Kind::half}; }
  // Another pair style's cutoffs need not cover the radii.
  bool has_supported_settings() const override { return force->pair->finitecutflag != 0; }

  std::unique_ptr<LocalStructure> make_structure(Sampler& sampler) override {
    Neighborhood around = neighborhood(sampler);
    // The largest spheres count too if they just touch.
    around.reach *= 1 + 1e-6;
    list_by_radii(lmp, around.list);
    return std::make_unique<TouchingSpheres>(sampler.system(), std::move(around));
  }

  int partners_ = jgroupbit_of(*this);
};

}  // namespace

void list_by_radii(LAMMPS* lmp, ListRules& rules) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  const int types = lmp->atom->ntypes;
  for (int k = 0; k < types * types; ++k) {
    const bool is_excluded = neighbor.nex_type > 0 && neighbor.ex_type[k / types + 1][k % types + 1] != 0;
    rules.cutoffs[k] = is_excluded ? 0 : neighbor.cutneighmax;
  }
  rules.counted_cutoffs.clear();
  rules.skin_around_radii = neighbor.skin;
}

std::string reason_against_contacts(LAMMPS* lmp) {
  const auto fixes = fixes_of(*lmp->modify);
  if (std::any_of(fixes.begin(), fixes.end(), [](const Fix* fix) { return fix->rigid_flag != 0; }))
    return "a contact with the mass of a rigid body";
  // The histories advance with each force evaluation.
  return lmp->update->whichflag == 2 ? "a contact in a minimization" : "";
}

extern "C" void mdaccel_register_GRANULAR(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_granular_pairs(lmp);
  add_granular_walls(lmp);
  add_fix<Freeze>(lmp, "freeze");
  add_fix<CundallDamping>(lmp, "damping/cundall");
  add_compute<ContactAtom>(lmp, "contact/atom");
}

}  // namespace mdaccel::lammps
