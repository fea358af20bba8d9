// These bind fix shake and fix rattle.
#pragma once

#include <numeric>

#include "fix_rattle.h"
#include "fix_shake.h"
#include "lammps/core/fixes/terms/term_fix.h"
#include "lammps/core/host/host_topology.h"
#include "lib/methods/shake_constraints.h"

namespace mdaccel::lammps {

/// Fix ehex sees fix shake and fix rattle through this interface.
class ClusterOwner {
 public:
  // LAMMPS's destructors may throw.
  virtual ~ClusterOwner() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Returns the clusters on the device. It and mend_forces must be called through DeviceFix::run_on_device.
  virtual ShakeConstraints& constraints() = 0;
  /// Records what the CPU style's shake_end_of_step does after the velocities have changed.
  virtual void mend_forces() = 0;
  /// Brings the CPU style's list of clusters up to date, for code on the host that has ghosts.
  virtual void renew_host_list() = 0;
};

/// This is the base of fix shake and fix rattle, whose constraint forces the device computes. The CPU style still finds
/// the clusters, and makes the corrections of a run's set-up. That is also when `store yes` takes its forces.
/// Ryckaert, Ciccotti and Berendsen, J of Comp Phys, 23, 327-341 (1977).
template <typename CpuStyle>
class ConstraintFix : public TermFix<CpuStyle>, public ClusterOwner {
 public:
  using TermFix<CpuStyle>::TermFix;

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    // Later releases, whose bond_force returns the length, count a restraint once for each image of its cluster.
    if (this->minimizes() && !std::is_void_v<decltype(std::declval<ConstraintFix&>().bond_force(0, 0, 0))>)
      return "the restraint that stands in for it in this release's minimizations";
    // Without the suffix, it would go through the host's list of clusters unannounced.
    for (const Fix* fix : this->modify->get_fix_by_style("^ehex")) {
      if (dynamic_cast<const DeviceFix*>(fix) == nullptr)
        return "sharing its clusters with fix ehex without the suffix";
    }
    // The device takes the nearest image on every step, and the CPU keeps that of the last rebuild.
    return spans_much_of_the_box() ? "a constraint longer than a third of the box" : "";
  }

  void pre_neighbor() override {
    CpuStyle::pre_neighbor();
    host_list_is_stale_ = false;
  }

  void min_post_force(int vflag) override {
    if (!this->on_device()) {
      go_back_to_host();
      return CpuStyle::min_post_force(vflag);
    }
    host_list_is_stale_ = true;
    const bigint step = this->update->ntimestep;
    if (this->output_every != 0) {
      if (step == this->next_output) print_statistics();
      this->next_output = (step / this->output_every + 1) * this->output_every;
    }
    // Fix rattle lacks the hook through which fix shake learns this.
    if (this->rattle == 0) this->eflag_pre_reverse = this->present_eflag();
    constraints().use(ShakeConstraints::Restraint{this->kbond});
    this->add_term(constraints(), this->eflag_pre_reverse & this->present_eflag(), vflag, Tallies::totals);
  }

  // The CPU style prints its statistics once more after a minimization.
  void post_run() override {
    if (this->minimizes() && this->output_every != 0) renew_host_list();
    TermFix<CpuStyle>::post_run();
  }

  ShakeConstraints& constraints() override { return constraints_.value(); }

  void mend_forces() override {
    const double timestep = this->update->dt;
    constraints().use(step_with(timestep * timestep * this->force->ftm2v / 2));
    this->system().add_forces(constraints(), Tallies::none);
  }

  void renew_host_list() override {
    const Temporarily keeps_energy(this->ebond, this->ebond);
    if (host_list_is_stale_) pre_neighbor();
  }

 protected:
  /// Prepares for a hook of the CPU style.
  void go_back_to_host() {
    this->forget_tallies();
    renew_host_list();
  }

  /// Records the forces that satisfy the constraints after the next step.
  void constrain_positions(int vflag) {
    if (!this->is_rehearsing()) {
      host_list_is_stale_ = true;
      if (this->update->ntimestep == this->next_output) print_statistics();
    }
    constraints().use(step_with(this->dtfsq));
    this->add_term(constraints(), this->eflag_pre_reverse & this->present_eflag(), vflag, Tallies::none);
  }

 private:
  // LAMMPS's shake_flag is the number of atoms in a cluster, or this for three atoms whose angle is fixed too.
  static constexpr int angle_cluster = 1;

  // A minimizer that runs ahead does not know on which evaluation the statistics are due.
  bool plan_ahead(const Placement& placement) override {
    return TermFix<CpuStyle>::plan_ahead(placement) && !(this->minimizes() && this->output_every != 0);
  }

  void take_energy(double energy) override { this->ebond = energy; }

  ShakeConstraints::Step step_with(double drift_per_acceleration) const {
    return {this->dtv, drift_per_acceleration, this->tolerance, this->max_iter};
  }

  bool spans_much_of_the_box() const {
    for (int type = 1; type <= this->atom->nbondtypes; ++type) {
      for (int axis = 0; axis < this->domain->dimension; ++axis) {
        if (this->domain->periodicity[axis] != 0 && 3 * this->bond_distance[type] > this->domain->prd[axis])
          return true;
      }
    }
    return false;
  }

  void atoms_were_loaded() override {
    if (!constraints_) constraints_.emplace(this->system());
    constraints_->tallies_centroids = wants_centroid_stress(this->lmp);
    std::vector<HostShakeCluster> clusters = owned_clusters();
    if (this->system().packed().halo() != nullptr) return report_missing(constraints_->set_local_clusters(clusters));
    for (HostShakeCluster& cluster : clusters) {
      const HostShakeCluster named = cluster;
      for (int& member : cluster.atom) {
        if (member >= 0 && (member = this->atom->map(member)) < 0) report_missing({named.atom, named.atom + 4});
      }
    }
    constraints_->set_clusters(clusters);
  }

  void atoms_have_migrated() override { report_missing(constraints_.value().follow_migration()); }

  // Returns the clusters whose central atom is an owned one. They name their atoms by ID.
  std::vector<HostShakeCluster> owned_clusters() const {
    std::vector<HostShakeCluster> clusters;
    for (int i = 0; i < this->atom->nlocal; ++i) {
      if (this->shake_flag[i] == 0 || this->shake_atom[i][0] != this->atom->tag[i]) continue;
      HostShakeCluster cluster{
          {}, {static_cast<int>(this->atom->tag[i]), -1, -1, -1}, this->shake_flag[i] == angle_cluster};
      for (int k = 1; k < (this->shake_flag[i] == angle_cluster ? 3 : this->shake_flag[i]); ++k) {
        cluster.atom[k] = static_cast<int>(this->shake_atom[i][k]);
        cluster.distance[k - 1] = this->bond_distance[this->shake_type[i][k - 1]];
      }
      if (this->shake_flag[i] == angle_cluster) cluster.distance[2] = this->angle_distance[this->shake_type[i][2]];
      clusters.push_back(cluster);
    }
    return clusters;
  }

  void report_missing(const std::vector<int>& ids) const {
    if (!ids.empty()) stop_for_missing_atoms(this->lmp, "Shake", ids);
  }

  // Has the CPU style measure and print the bonds and angles, on stand-ins for the device's clusters.
  void print_statistics() {
    this->system().program().flush();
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
    const Temporarily positions(this->atom->x, coordinate_rows.data());
    const Temporarily atom_count(this->atom->nlocal, static_cast<int>(members.size()));
    const Temporarily cluster_count(this->nlist, static_cast<int>(centers.size()));
    const Temporarily cluster_centers(this->list, centers.data());
    const Temporarily cluster_members(this->closest_list, member_rows.data());
    this->stats();
  }

  std::optional<ShakeConstraints> constraints_;
  bool host_list_is_stale_ = false;
};

/// This is fix shake, which adds its forces in post_force.
class Shake : public ConstraintFix<LAMMPS_NS::FixShake> {
 public:
  using ConstraintFix::ConstraintFix;

  void post_force(int vflag) override {
    if (on_device()) return constrain_positions(vflag);
    go_back_to_host();
    FixShake::post_force(vflag);
  }
};

/// This is fix rattle. It corrects the velocities ahead of the second kick, and adds SHAKE's forces after that.
/// Andersen, J of Comp Phys, 52, 24-34 (1983).
class Rattle : public ConstraintFix<LAMMPS_NS::FixRattle> {
 public:
  using ConstraintFix::ConstraintFix;

  void post_force(int vflag) override {
    if (!on_device()) {
      go_back_to_host();
      return FixRattle::post_force(vflag);
    }
    vflag_post_force = vflag;
    constraints().correct_velocities(update->dt * force->ftm2v / 2);
  }

  void final_integrate() override {
    if (on_device()) return constrain_positions(vflag_post_force);
    go_back_to_host();
    FixRattle::final_integrate();
  }
};

}  // namespace mdaccel::lammps
