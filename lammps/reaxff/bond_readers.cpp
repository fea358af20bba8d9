// These are fix reaxff/species and reaxff/bonds, and compute reaxff/atom. They are the CPU's, and get the device's
// bonds on the steps on which they sample.
#include "compute_reaxff_atom.h"
#include "fix_reaxff_bonds.h"
#include "fix_reaxff_species.h"
#include "lammps/core/bind/sampling/averaging_schedule.h"
#include "lammps/core/host/arguments.h"
#include "lammps/reaxff/pair_reaxff_gpu.h"
#include "lammps/reaxff/styles.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::FixConst::POST_INTEGRATE;

void with_bonds_of(LAMMPS_NS::PairReaxFF* pair, const std::function<void()>& read) {
  auto* own = dynamic_cast<ReaxPair*>(pair);
  own != nullptr ? own->with_bonds_on_host(read) : read();
}

class Species : public FixWithArguments<LAMMPS_NS::FixReaxFFSpecies>,
                public Observer,
                public AveragingSchedule,
                public BondReader {
 public:
  Species(LAMMPS* lmp, int count, char** command) : FixWithArguments(lmp, count, command), AveragingSchedule(command) {}

  // Its samples hold the velocities too.
  DataMask data_mask(const DataMaskSurvey& survey) const override {
    return delflag != 0 ? everything | survey.of_references(words()) : DataMask{positions | velocities | neighbors, 0};
  }

  int rare_hooks() const override { return POST_INTEGRATE; }

  int hooks_due(bigint step) const override {
    const bool writes = nvalid == -1 || (step >= nvalid && (step - nvalid) % nfreq == 0);
    return writes || AveragingSchedule::hooks_due(step) != 0 ? POST_INTEGRATE : 0;
  }

  // The window of the limit on deletions moves on with every step.
  void pass(int /*hook*/) override {
    if (delete_Nsteps > 0)
      std::copy_backward(delete_Tcount, delete_Tcount + delete_Nsteps - 1, delete_Tcount + delete_Nsteps);
  }

  void post_integrate() override {
    if (hooks_due(update->ntimestep) == 0) return FixReaxFFSpecies::post_integrate();
    with_bonds_of(reaxff, [this] { FixReaxFFSpecies::post_integrate(); });
  }
};

class BondFile : public FixWithArguments<LAMMPS_NS::FixReaxFFBonds>, public Observer, public BondReader {
 public:
  using FixWithArguments::FixWithArguments;

  DataMask data_mask(const DataMaskSurvey& /*survey*/) const override { return {positions | neighbors, 0}; }

 private:
  void Output_ReaxFF_Bonds() override {
    with_bonds_of(reaxff, [this] { FixReaxFFBonds::Output_ReaxFF_Bonds(); });
  }
};

class AtomBonds : public LAMMPS_NS::ComputeReaxFFAtom, public SuffixedStyle, public BondReader {
 public:
  using ComputeReaxFFAtom::ComputeReaxFFAtom;

  void compute_local() override {
    with_bonds_of(reaxff, [this] { ComputeReaxFFAtom::compute_local(); });
  }

  void compute_peratom() override {
    with_bonds_of(reaxff, [this] { ComputeReaxFFAtom::compute_peratom(); });
  }
};

}  // namespace

void add_bond_readers(LAMMPS* lmp) {
  add_fix<Species>(lmp, "reaxff/species");
  add_fix<BondFile>(lmp, "reaxff/bonds");
  // A bond is sampled by the earlier of its atoms, and the file lists the atoms in their order.
  for (const char* name : {"reaxff/species", "reaxff/bonds"})
    declare_fix_trait(lmp, name, FixTrait::picks_atoms_by_order);
  add_compute<AtomBonds>(lmp, "reaxff/atom");
}

}  // namespace mdaccel::lammps
