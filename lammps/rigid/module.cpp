// The styles whose base classes are in LAMMPS's RIGID package.
#include <numeric>

#include "fix_shake.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/registry.h"
#include "lammps/core/host/host_topology.h"
#include "lib/methods/shake_constraints.h"

namespace mdaccel::lammps {
namespace {

// Binds fix shake, whose constraint forces the device computes. The CPU style still finds the clusters, and makes the
// corrections of a run's set-up.
// Ryckaert, Ciccotti and Berendsen, J of Comp Phys, 23, 327-341 (1977).
class Shake : public FixOnDevice<LAMMPS_NS::FixShake> {
 public:
  using FixOnDevice::FixOnDevice;

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    if (update->whichflag == 2) return "the restraint that stands in for it in a minimization";
    if (value_of("store").value_or("no") != "no") return "store";
    // With `constrain`, it goes through the host's list of clusters, which only a rebuild on the host renews.
    if (!modify->get_fix_by_style("^ehex").empty()) return "sharing its clusters with fix ehex";
    // The device takes the nearest image on every step, and the CPU keeps that of the last rebuild.
    if (spans_much_of_the_box()) return "a constraint longer than a third of the box";
    return wants_centroid_stress(lmp) ? "centroid stress" : "";
  }

  bool can_rehearse() const override { return true; }

  void pre_neighbor() override {
    FixShake::pre_neighbor();
    host_list_is_stale_ = false;
  }

  void post_force(int vflag) override {
    if (!on_device()) {
      if (host_list_is_stale_) pre_neighbor();
      return FixShake::post_force(vflag);
    }
    if (is_rehearsing())
      return system().add_forces(constraints_.value(), tallies_for(vflag != 0, (vflag & LAMMPS_NS::VIRIAL_ATOM) != 0));
    host_list_is_stale_ = true;
    if (update->ntimestep == next_output) print_statistics();
    ev_init(eflag_pre_reverse, vflag);
    vflag_post_force = vflag;
    ShakeConstraints& constraints = constraints_.value();
    constraints.settings = {dtv, dtfsq, tolerance, max_iter};
    system().add_forces(constraints, tallies_for(vflag_global != 0, vflag_atom != 0));
    lacks_virial_ = vflag_global != 0;
    if (vflag_atom == 0) return;
    system().fetch_sums();
    constraints.add_atom_tallies(nullptr, flat(vatom));
    session().report().note_copy();
  }

  void take_results() override {
    if (std::exchange(lacks_virial_, false))
      TallyTargets{nullptr, nullptr, virial, nullptr, nullptr}.take_from(constraints_.value());
  }

 private:
  // LAMMPS's shake_flag is the number of atoms in a cluster, or this for three atoms whose angle is fixed too.
  static constexpr int angle_cluster = 1;

  bool plan_ahead(const Placement& /*placement*/) override {
    lacks_virial_ = false;
    return true;
  }

  bool spans_much_of_the_box() const {
    for (int type = 1; type <= atom->nbondtypes; ++type) {
      for (int axis = 0; axis < domain->dimension; ++axis) {
        if (domain->periodicity[axis] != 0 && 3 * bond_distance[type] > domain->prd[axis]) return true;
      }
    }
    return false;
  }

  void atoms_were_loaded() override {
    if (!constraints_) constraints_.emplace(system().context(), system().atoms(), system().packed());
    std::vector<HostShakeCluster> clusters = clusters_from(0);
    if (system().packed().halo() != nullptr)
      return report_missing(constraints_->follow_atoms(clusters, Arrival::by_load));
    for (HostShakeCluster& cluster : clusters) {
      const HostShakeCluster named = cluster;
      for (int& member : cluster.atom) {
        if (member >= 0 && (member = atom->map(member)) < 0) report_missing({named.atom, named.atom + 4});
      }
    }
    constraints_->set_clusters(clusters);
  }

  void atoms_have_arrived(int first) override {
    report_missing(constraints_.value().follow_atoms(clusters_from(first), Arrival::by_migration));
  }

  // Returns the clusters whose central atom is an owned one from index `first` on. They name their atoms by ID.
  std::vector<HostShakeCluster> clusters_from(int first) const {
    std::vector<HostShakeCluster> clusters;
    for (int i = first; i < atom->nlocal; ++i) {
      if (shake_flag[i] == 0 || shake_atom[i][0] != atom->tag[i]) continue;
      HostShakeCluster cluster{{}, {static_cast<int>(atom->tag[i]), -1, -1, -1}, shake_flag[i] == angle_cluster};
      for (int k = 1; k < (shake_flag[i] == angle_cluster ? 3 : shake_flag[i]); ++k) {
        cluster.atom[k] = static_cast<int>(shake_atom[i][k]);
        cluster.distance[k - 1] = bond_distance[shake_type[i][k - 1]];
      }
      if (shake_flag[i] == angle_cluster) cluster.distance[2] = angle_distance[shake_type[i][2]];
      clusters.push_back(cluster);
    }
    return clusters;
  }

  void report_missing(const std::vector<int>& ids) const {
    if (!ids.empty()) stop_for_missing_atoms(lmp, "Shake", ids);
  }

  // Has the CPU style measure and print the bonds and angles, on stand-ins for the device's clusters.
  void print_statistics() {
    system().program().flush();
    std::vector<double> coordinates = constraints_.value().outlines();
    std::vector<int> centers = constraints_.value().centers();
    std::vector<int> members(4 * centers.size());
    std::iota(members.begin(), members.end(), 0);
    std::vector<double*> coordinate_rows;
    std::vector<int*> member_rows;
    for (int& member : members) {
      coordinate_rows.push_back(&coordinates[3 * static_cast<std::size_t>(member)]);
      if (member % 4 == 0) member_rows.push_back(&member);
    }
    const Temporarily positions(atom->x, coordinate_rows.data());
    const Temporarily atom_count(atom->nlocal, static_cast<int>(members.size()));
    const Temporarily cluster_count(nlist, static_cast<int>(centers.size()));
    const Temporarily cluster_centers(list, centers.data());
    const Temporarily cluster_members(closest_list, member_rows.data());
    stats();
  }

  std::optional<ShakeConstraints> constraints_;
  bool host_list_is_stale_ = false;
  bool lacks_virial_ = false;
};

}  // namespace

extern "C" const char* mdaccel_register_RIGID(void* handle) {
  add_fix<Shake>(static_cast<LAMMPS*>(handle), "shake");
  return nullptr;
}

}  // namespace mdaccel::lammps
