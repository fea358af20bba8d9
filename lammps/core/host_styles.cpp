// The styles of LAMMPS's core that always run on the host, and belong to no family with device versions.
#include "fix_adapt.h"
#include "fix_halt.h"
#include "lammps/core/bind/data_mask_survey.h"
#include "lammps/core/fixes/adapt.h"
#include "lammps/core/host/arguments.h"
#include "lammps/core/host/formulas/host_formulas.h"
#include "lammps/core/styles.h"

namespace mdaccel::lammps {
namespace {

// Binds fix halt, whose condition follows its interval.
struct Halt : FixWithArguments<LAMMPS_NS::FixHalt>, Observer {
  using FixWithArguments::FixWithArguments;

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    return words().at(1) == "bondmax" ? everything : survey.of_references({words().at(1)});
  }
};

// Declares the fixes that change atoms or bonds now and then. That takes none of the MC package's headers.
void declare_occasional_fixes(LAMMPS* lmp) {
  constexpr HostUses adds_or_removes_atoms{positions | velocities, positions | velocities | attributes};
  for (const char* name : {"deposit", "evaporate", "pour"}) declare_host_fix(lmp, name, adds_or_removes_atoms);
  for (const char* name : {"atom/swap", "balance", "gcmc"}) declare_host_fix(lmp, name, unlimited_uses);
  for (const char* name : {"atom/swap", "balance", "deposit", "evaporate", "gcmc", "pour"})
    declare_fix_trait(lmp, name, FixTrait::acts_at_forced_rebuilds);
  for (const char* name : {"atom/swap", "evaporate", "gcmc"})
    declare_fix_trait(lmp, name, FixTrait::picks_atoms_by_order);
  for (const char* name : {"bond/break", "bond/create", "bond/create/angle"}) {
    // Any change of the bonds forces a rebuild, which loads them again.
    declare_host_fix(lmp, name, {positions | neighbors, attributes});
    declare_fix_trait(lmp, name, FixTrait::acts_every_nevery_steps);
    declare_fix_trait(lmp, name, FixTrait::picks_atoms_by_order);
  }
}

}  // namespace

void add_host_styles(LAMMPS* lmp) {
  add_fix<Halt>(lmp, "halt");

  add_adapt<LAMMPS_NS::FixAdapt>(lmp, "adapt");
  declare_fix_trait(lmp, "adapt", FixTrait::acts_every_nevery_steps);
  declare_occasional_fixes(lmp);
  declare_fix_trait(lmp, "halt", FixTrait::acts_every_nevery_steps);
  // This trait restricts a run, so it must hold even where the KSPACE module has not been built.
  declare_fix_trait(lmp, "tune/kspace", FixTrait::changes_force_field);

  declare_plain_host_force(lmp, "bond", "mm3");
  for (const char* name : {"cross", "mm3"}) declare_plain_host_force(lmp, "angle", name);
  for (const char* name : {"distharm", "inversion/harmonic", "sqdistharm"})
    declare_plain_host_force(lmp, "improper", name);

  declare_host_compute(lmp, "pe", Reach::owned_atoms);
  declare_host_compute(lmp, "pressure", Reach::owned_atoms);

  declare_host_dump(lmp, "atom", Reach::owned_atoms);
  declare_host_dump(lmp, "cfg", Reach::owned_atoms);
  declare_host_dump(lmp, "custom", Reach::owned_atoms);
  declare_host_dump(lmp, "xyz", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
