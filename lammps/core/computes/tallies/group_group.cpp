#include <deque>

#include "compute_group_group.h"
#include "kspace.h"
#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/computes/tallies/pair_singles.h"
#include "lammps/core/host/scale_factors.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"
#include "lib/forces/kspace/kspace_force.h"

namespace mdaccel::lammps {
namespace {

MDACCEL_OPEN_MEMBER(ComputeGroupGroup, jgroupbit, int);
MDACCEL_OPEN_MEMBER(ComputeGroupGroup, pairflag, int);
MDACCEL_OPEN_MEMBER(ComputeGroupGroup, kspaceflag, int);
MDACCEL_OPEN_MEMBER(ComputeGroupGroup, boundaryflag, int);
MDACCEL_OPEN_MEMBER(ComputeGroupGroup, e_self, double);
MDACCEL_OPEN_MEMBER(ComputeGroupGroup, e_correction, double);

// The factor `scale`, which fix adapt may set, counts in a pair style's forces but not in its single().
bool may_be_scaled(LAMMPS* lmp, const PairSlot& slot) {
  int dimensions = 0;
  auto* const* scale = static_cast<double**>(slot.pair->extract("scale", dimensions));
  if (scale == nullptr || dimensions != 2) return false;
  const int types = lmp->atom->ntypes;
  for (int i = 1; i <= types; ++i) {
    for (int j = i; j <= types; ++j) {
      if (slot.pair->setflag[i][j] != 0 && scale[i][j] != 1) return true;
    }
  }
  return may_be_adapted(lmp, "pair " + slot.name);
}

bool device_has_single(LAMMPS* lmp, const PairSlot& slot) {
  if (slot.name == "zero") return true;
  // The CPU style refuses a sub-style with special weights of its own.
  return styles_with_plain_single().count(slot.name) > 0 && device_style(slot) != nullptr &&
         !is_switched_off(lmp, slot) && slot.special_lj == lmp->force->special_lj &&
         slot.special_coul == lmp->force->special_coul && !may_be_scaled(lmp, slot) && !has_scale_factors(lmp);
}

// The CPU style then meets atoms that have moved since the forces, and ghosts that have not.
bool box_changes_after_forces(LAMMPS* lmp) {
  const LAMMPS_NS::Modify& modify = *lmp->modify;
  for (int k = 0; k < modify.nfix; ++k) {
    if (modify.fix[k]->box_change != 0 && (modify.fmask[k] & LAMMPS_NS::FixConst::END_OF_STEP) != 0) return true;
  }
  return false;
}

/// This is compute group/group. Its scalar is the energy between two groups, and its vector the force on the first. It
/// inherits the self energy and the boundary term of the long-range part, which are found when a run is set up.
class GroupGroup : public GlobalOnDevice<LAMMPS_NS::ComputeGroupGroup> {
 public:
  using GlobalOnDevice::GlobalOnDevice;

  bool can_run_on_device() const override {
    const std::vector<PairSlot> slots = has_pairs_ ? LAMMPS_NS::FixGPU::pair_slots(lmp) : std::vector<PairSlot>();
    const auto has_single = [&](const PairSlot& slot) { return device_has_single(lmp, slot); };
    const bool has_solver = solver() != nullptr && force->kspace->compute_flag != 0 && solver()->can_sum_groups();
    return std::all_of(slots.begin(), slots.end(), has_single) && (has_solver || !has_kspace_) &&
           !box_changes_after_forces(lmp);
  }

  Finish record(Sampler& sampler) override {
    // The last sample's sums are about to be overwritten.
    sampler.log().commit();
    System& system = sampler.system();
    Sums& sums = sampler.own<Sums>(this, system);
    const GroupPair groups{groupbit, jgroupbit_of(*this), molecules_};
    std::vector<Reading> parts;
    for (std::size_t index = 0; index < system.term_count() && has_pairs_; ++index) {
      BlockSums& own = sums.of_pairs[index];
      system.program().add(std::make_unique<PlainStage>(
          [&system, &own, index, groups] { system.term(index).sum_between(groups, own); }));
      parts.push_back(sampler.read(SumInput{&own, 0, INTERACTION_COUNT, 0}));
    }
    const Finish add_kspace = has_kspace_ ? record_kspace(sampler, sums, groups) : [] {};
    return [this, parts, add_kspace] {
      scalar = 0;
      std::fill_n(vector, 3, 0.0);
      for (const Reading& part : parts) add_to_outputs(part.over_ranks().data());
      add_kspace();
    };
  }

 private:
  struct Sums {
    explicit Sums(System& system) : of_kvectors(system.context()), moments(system.context()) {
      while (of_pairs.size() < system.term_count()) of_pairs.emplace_back(system.context());
    }

    std::deque<BlockSums> of_pairs;
    BlockSums of_kvectors;
    BlockSums moments;
  };

  bool needs_doubles() const override { return false; }

  DeviceTerms* solver() const { return dynamic_cast<DeviceTerms*>(force->kspace); }

  Finish record_kspace(Sampler& sampler, Sums& sums, const GroupPair& groups) {
    // A solver has no term while no atom is charged.
    if (solver()->latest_terms.empty()) return [this] { subtract_corrections(); };
    auto& term = dynamic_cast<KSpaceForce&>(*solver()->latest_terms.front());
    sampler.system().program().add(std::make_unique<PlainStage>(
        [&term, &sums, groups] { term.sum_between(groups, sums.of_kvectors, sums.moments); }));
    const Reading waves = sampler.read(SumInput{&sums.of_kvectors, 0, INTERACTION_COUNT, 0});
    const Reading moments = sampler.read(SumInput{&sums.moments, 0, CHARGE_MOMENTS, 0});
    const double length_unit = sampler.session().context().format().length_unit;
    return [this, waves, moments, settings = term.settings, length_unit] {
      add_to_outputs(waves.over_ranks().data());
      add_to_outputs(settings.slab_interaction(moments.over_ranks(), length_unit).data());
      subtract_corrections();
    };
  }

  void add_to_outputs(const double* interaction) {
    scalar += interaction[0];
    for (int axis = 0; axis < 3; ++axis) vector[axis] += interaction[1 + axis];
  }

  void subtract_corrections() {
    const double volume = domain->xprd * domain->yprd * domain->zprd * force->kspace->slab_volfactor;
    scalar -= e_self_of(*this) + (boundaryflag_of(*this) != 0 ? e_correction_of(*this) / volume : 0);
  }

  // The command's first word is a group's ID, which may look like a keyword.
  int chosen_molecules() const {
    std::string choice = "off";
    for (std::size_t k = 1; k + 1 < words().size(); k += 2) {
      if (words()[k] == "molecule") choice = words()[k + 1];
    }
    return choice == "inter" ? BETWEEN_MOLECULES : choice == "intra" ? WITHIN_MOLECULES : ANY_MOLECULES;
  }

  const bool has_pairs_ = pairflag_of(*this) != 0;
  const bool has_kspace_ = kspaceflag_of(*this) != 0;
  const int molecules_ = chosen_molecules();
};

}  // namespace

void add_group_group(LAMMPS* lmp) { add_compute<GroupGroup>(lmp, "group/group"); }

}  // namespace mdaccel::lammps
