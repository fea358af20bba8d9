#include "fix_electron_stopping.h"
#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/bind/force_placement.h"
#include "lammps/core/fixes/timestep_reset.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/core/host/host_view.h"
#include "lammps/core/private_members.h"
#include "lammps/extra-fix/styles.h"
#include "lib/ops/baths/stopping.h"
#include "lib/ops/selection.h"
#include "lib/step/kept_sums.h"

namespace mdaccel::lammps {
namespace {

MDACCEL_OPEN_MEMBER(FixElectronStopping, Ecut, double);
MDACCEL_OPEN_MEMBER(FixElectronStopping, table_entries, int);
MDACCEL_OPEN_MEMBER(FixElectronStopping, elstop_ranges, double**);
MDACCEL_OPEN_MEMBER(FixElectronStopping, minneigh, int);
MDACCEL_OPEN_MEMBER(FixElectronStopping, region, LAMMPS_NS::Region*);

/// This is fix electron/stopping, which inherits its table; see ops::StoppingTable. Its output is the energy that the
/// electrons have taken in this run. `minneigh` counts the entries of the pair styles' lists.
class ElectronStopping : public FixOnDevice<LAMMPS_NS::FixElectronStopping>, public NeighborCounter {
 public:
  using FixOnDevice::FixOnDevice;

  bool counts_neighbors() const override { return least_neighbors_ > 0; }

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    if (counts_neighbors() && !lists_show_neighbors()) return "minneigh with this force field";
    return region_ != nullptr ? region_unsupported_reason(*region_) : "";
  }

  // Unlike other fixes, the CPU style leaves its region where it finds it, and so evaluates no variable.
  DataMask data_mask(const DataMaskSurvey& /*survey*/) const override { return {}; }
  bool allows_timestep_on_device() const override { return has_fixed_region(); }
  bool can_rehearse() const override { return true; }

  void init() override {
    FixOnDevice::init();
    lost_ = 0;
  }

  void post_force(int vflag) override {
    if (!on_device()) return FixElectronStopping::post_force(vflag);
    const double* energies = elstop_ranges_of(*this)[0];
    const int entries = table_entries_of(*this);
    const ops::StoppingTable table{table_, entries, std::max(Ecut_of(*this), energies[0]), energies[entries - 1],
                                   force->mvv2e};
    std::variant<double, ScalarPlace> timestep = update->dt;
    if (keeper_ != nullptr) timestep = keeper_->on_device_timestep().timestep();
    losses_.value().add(for_each_atom([&](Task& task) {
      for (std::size_t k = 0; counts_neighbors() && k < system().term_count(); ++k)
        ops::count_neighbors(task, system().term(k).neighbor_counts());
      ops::select_fast_atoms(task, table, least_neighbors_);
      if (region_ != nullptr) {
        add_region_test(task, *region_);
        ops::select_inside(task);
      }
      ops::stop_by_electrons(task, table, timestep);
    }));
  }

  void take_results() override { lost_ += losses_ ? losses_->take().total : 0; }

  double compute_scalar() override {
    double on_all_ranks = 0;
    MPI_Allreduce(&lost_, &on_all_ranks, 1, MPI_DOUBLE, MPI_SUM, world);
    return FixElectronStopping::compute_scalar() + on_all_ranks;
  }

 private:
  bool plan_ahead(const Placement& placement) override {
    if (!losses_) losses_.emplace(system().program());
    keeper_ = TimestepReset::keeper_in(lmp, session(), placement);
    return has_fixed_region();
  }

  void atoms_were_loaded() override {
    std::vector<double> values;
    for (int column = 0; column <= atom->ntypes; ++column) {
      const double* first = elstop_ranges_of(*this)[column];
      values.insert(values.end(), first, first + table_entries_of(*this));
    }
    system().context().device().assign(table_, system().context().format().accums(values));
  }

  bool has_fixed_region() const { return region_ == nullptr || !region_changes(*region_); }

  /// Returns whether the longest of an atom's lists on the device tells if LAMMPS's list has `minneigh` entries.
  bool lists_show_neighbors() const {
    const ForcePlacement placement(lmp);
    const auto& styles = placement.styles();
    const bool has_all_lists = std::all_of(styles.begin(), styles.end(), [](const ForcePlacement::Style& one) {
      return !one.is_pair() || one.side == ForcePlacement::Side::device;
    });
    const std::vector<PairSlot> slots = LAMMPS_NS::FixGPU::pair_slots(lmp);
    // The table and the region take a kernel's other arrays. A style may leave out bonded partners that LAMMPS lists.
    const std::size_t most_lists = TaskBatch::data_slots - (region_ != nullptr ? 2 : 1);
    if (!has_all_lists || slots.empty() || slots.size() > most_lists || atom->nbonds > 0) return false;
    return least_neighbors_ == 1 ||
           std::any_of(slots.begin(), slots.end(), [&](const PairSlot& slot) { return reaches_furthest(slot); });
  }

  /// Returns whether a style has the longest cutoff for every pair of types.
  bool reaches_furthest(const PairSlot& slot) const {
    const int types = atom->ntypes;
    for (int k = 0; k < types * types; ++k) {
      const int i = k / types + 1;
      const int j = k % types + 1;
      if ((slot.assigned[k] ? slot.pair->cutsq[i][j] : 0) < force->pair->cutsq[i][j]) return false;
    }
    return true;
  }

  const int& least_neighbors_ = minneigh_of(*this);
  LAMMPS_NS::Region*& region_ = region_of(*this);
  Buffer table_;
  TimestepReset* keeper_ = nullptr;
  std::optional<RunningTotal> losses_;
  /// This is what this rank's atoms have lost on the device.
  double lost_ = 0;
};

}  // namespace

void add_electron_stopping(LAMMPS* lmp) { add_fix<ElectronStopping>(lmp, "electron/stopping"); }

}  // namespace mdaccel::lammps
