#pragma once

#include "lammps/core/bind/dynamic_groups.h"
#include "lammps/core/fixes/baths/atom_noise.h"
#include "lammps/core/fixes/gauges.h"
#include "lammps/rigid/bodies/host_bodies.h"

namespace mdaccel::lammps {

/// The computes of rigid bodies see their fix through this interface.
class BodyOwner {
 public:
  // LAMMPS's destructors may throw.
  virtual ~BodyOwner() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Brings the CPU style's bodies up to date. All ranks must call it together.
  virtual void fetch_bodies() = 0;
};

/// This is fix rigid or rigid/small, and the base of their variants. The CPU style finds the bodies in a run's set-up,
/// and gets them back whenever it needs them, so its output and its files are inherited.
template <typename CpuStyle, RigidBodies::Rotation rotation = RigidBodies::Rotation::richardson>
class Rigid : public HostBodies<CpuStyle>, public BodyOwner {
  using Base = HostBodies<CpuStyle>;

 public:
  Rigid(LAMMPS* lammps, int count, char** words) : Base(lammps, count, words) { this->maxexchange += 6; }

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (!survey.has_doubles()) return "a rigid body in single precision";
    if (this->atom->line_flag != 0 || this->atom->tri_flag != 0) return "a body of lines or triangles";
    if (this->thermo_virial != 0 && wants_centroid_stress(this->lmp)) return "the centroid stress of a body";
    return "";
  }
  // The variable of `custom` is evaluated only once, when the fix is made.
  DataMask data_mask(const DataMaskSurvey& /*survey*/) const override { return {}; }
  bool can_rehearse() const override { return true; }

  void init() override {
    bodies_.reset();
    is_planned_ = false;
    Base::init();
  }

  void setup(int vflag) override {
    if (this->langflag != 0) noise_.set_up(this->lmp);
    this->forget_virial();
    links_are_stale_ = false;
    Base::setup(vflag);
  }

  void initial_integrate(int vflag) override {
    if (!this->on_device()) {
      this->forget_virial();
      return CpuStyle::initial_integrate(vflag);
    }
    start_step(vflag);
    bodies().start_step(step());
    place_atoms();
  }

  void post_force(int vflag) override {
    if (!this->on_device()) return CpuStyle::post_force(vflag);
    if (this->earlyflag != 0) bodies().finish_step(surroundings(), std::nullopt);
  }

  void final_integrate() override {
    if (!this->on_device()) return CpuStyle::final_integrate();
    bodies().finish_step(this->earlyflag != 0 ? std::nullopt : std::optional(surroundings()), step());
    move_atoms(Half::final, vflag_, std::nullopt);
  }

  void pre_neighbor() override {
    if (bodies_ && this->session().is_arranging) return link_bodies();
    CpuStyle::pre_neighbor();
    links_are_stale_ = false;
  }

  void post_run() override {
    if (links_are_stale_) link_bodies();
    is_planned_ = false;
    Base::post_run();
  }

  // A fix on the device that changes the box carries the device's bodies along.
  void deform(int to_box) override {
    if (!is_resident()) CpuStyle::deform(to_box);
  }

  bigint dof(int group) override {
    if (is_resident() && this->group->dynamic[group] != 0) fetch_groups(this->lmp);
    if constexpr (is_small) {
      if (links_are_stale_) return guarded(this->lmp, [&] { return count_constraints(this->group->bitmask[group]); });
    }
    return CpuStyle::dof(group);
  }

  double compute_scalar() override {
    fetch_bodies();
    return CpuStyle::compute_scalar();
  }
  double compute_array(int row, int column) override {
    fetch_bodies();
    return CpuStyle::compute_array(row, column);
  }

  void return_to_host() override {
    if (auto table = bodies_ ? bodies_->changed_bodies() : std::nullopt) this->take_bodies(std::move(*table));
  }
  void fetch_bodies() override {
    if (is_resident()) guarded(this->lmp, [&] { return_to_host(); });
  }

  // The virial of a step's first half goes with the atoms, since the host may rebuild before the second.
  void copy_arrays(int from, int to, int deletes) override {
    CpuStyle::copy_arrays(from, to, deletes);
    if (from != to) std::copy_n(half_virial_of(from), 6, half_virial_of(to));
  }
  void set_arrays(int atom) override {
    CpuStyle::set_arrays(atom);
    std::fill_n(half_virial_of(atom), 6, 0.0);
  }
  int pack_exchange(int atom, double* buffer) override {
    const int count = CpuStyle::pack_exchange(atom, buffer);
    std::copy_n(half_virial_of(atom), 6, buffer + count);
    return count + 6;
  }
  int unpack_exchange(int atom, double* buffer) override {
    const int count = CpuStyle::unpack_exchange(atom, buffer);
    std::copy_n(buffer + count, 6, half_virial_of(atom));
    return count + 6;
  }

 protected:
  using Base::is_small;

  bool can_tally_virial() const override { return true; }
  bool reads_time_alone() const override { return true; }

  bool plan_ahead(const Placement& /*placement*/) override {
    // Commands between two runs may have changed the bodies, even if the atoms have stayed on the device.
    host_may_have_changed_ = host_may_have_changed_ || !std::exchange(is_planned_, true);
    return true;
  }

  void atoms_were_loaded() override {
    return_to_host();
    if (!bodies_)
      bodies_.emplace(this->system(), rotation, this->possible_traits(), [this] { return this->view_members(); });
    bodies_->load(this->view_bodies());
    host_may_have_changed_ = false;
  }
  void atoms_have_migrated() override { bodies().follow_migration(); }

  RigidBodies& bodies() { return bodies_.value(); }
  virtual RigidBodies::Step step() { return {this->dtv, this->dtf, std::nullopt}; }

  /// Comes first in each step.
  void start_step(int vflag) {
    vflag_ = vflag;
    if (this->is_rehearsing()) return;
    if (host_may_have_changed_) atoms_were_loaded();
    this->forget_virial();
    links_are_stale_ = true;
  }

  /// Records the task that ends the first half of a step; see RigidBodies::move_atoms.
  void place_atoms(std::optional<ScalarPlace> lattice = std::nullopt) {
    // A later barostat measures the pressure at once, and sees the virial of this half alone.
    move_atoms(Half::initial, vflag_ & ~this->per_atom_virials, lattice);
  }

 private:
  void move_atoms(Half half, int vflag, std::optional<ScalarPlace> lattice) {
    this->start_virial(vflag);
    const ReductionResult sums = this->run_with_virial(
        0, [&](Task& task) { bodies().move_atoms(task, half, this->dtf, half_virials(), lattice); });
    bodies().virial = this->thermo_virial != 0 && vflag != 0 ? std::optional(sums) : std::nullopt;
  }

  bool is_resident() { return is_planned_ && bodies_ && this->session().sampler != nullptr; }
  AtomArray* half_virials() { return this->thermo_virial != 0 && vflag_ != 0 ? &*half_virials_ : nullptr; }

  double* half_virial_of(int atom) {
    host_half_virials_.resize(std::max(host_half_virials_.size(), 6 * static_cast<std::size_t>(this->atom->nmax)));
    return host_half_virials_.data() + 6 * static_cast<std::size_t>(atom);
  }

  RigidBodies::Surroundings surroundings() {
    RigidBodies::Surroundings around;
    if (this->id_gravity != nullptr) std::copy_n(this->gvec, 3, around.gravity.begin());
    if (this->langflag == 0) return around;
    const LAMMPS_NS::Force& units = *this->force;
    const auto keyword = std::find(this->words().rbegin(), this->words().rend(), "langevin");
    around.bath = {1 / (this->t_period * units.ftm2v),
                   std::sqrt(24 * units.boltz / (this->t_period * this->update->dt * units.mvv2e)) / units.ftm2v,
                   this->t_start,
                   this->t_stop,
                   progress_of(this->lmp),
                   noise_.next(this->lmp, this->system().context(), std::stoi(*(keyword - 4)))};
    if constexpr (!is_small) {
      if (!this->is_rehearsing()) this->t_target = ramp_over_run(this->lmp, this->t_start, this->t_stop);
    }
    return around;
  }

  // Has the CPU style find each atom's body among the present ghosts, without wrapping the bodies as a rebuild would.
  void link_bodies() {
    const Temporarily not_along_x(this->domain->xperiodic, 0);
    const Temporarily not_along_y(this->domain->yperiodic, 0);
    const Temporarily not_along_z(this->domain->zperiodic, 0);
    CpuStyle::pre_neighbor();
    links_are_stale_ = false;
  }

  // Returns the degrees of freedom that the bodies wholly in a group take from it. The CPU style would count through
  // ghosts, which the host lacks.
  bigint count_constraints(int group_bit) {
    namespace flags = LAMMPS_NS::RigidConst;
    const bool is_flat = this->domain->dimension == 2;
    const int of_point = is_flat ? 2 : 3;
    const int of_body = is_flat ? 3 : 6;
    // For each body, these are its atoms' degrees of freedom, and the number of its atoms outside the group.
    std::vector<std::int64_t> counts(2 * this->owner_count());
    for (int i = 0; i < this->atom->nlocal; ++i) {
      const int row = this->row_of_atom(i);
      if (row < 0) continue;
      const bool turns = this->extended != 0 && (this->eflags[i] & ~(flags::POINT | flags::DIPOLE)) != 0;
      counts[2 * static_cast<std::size_t>(row)] += turns ? of_body : of_point;
      counts[2 * static_cast<std::size_t>(row) + 1] += (this->atom->mask[i] & group_bit) == 0 ? 1 : 0;
    }
    Communicator& ranks = this->system().context().ranks();
    if (ranks.drivers() > 1) ranks.sum_exactly(counts.data(), counts.size());
    std::int64_t removed = 0;
    this->nlinear = 0;
    for (int index = 0; index < this->bodies_here(); ++index) {
      const auto row = static_cast<std::size_t>(this->row_of_body(index));
      if (counts[2 * row + 1] != 0) continue;
      const double* moments = this->body[index].inertia;
      const int is_linear = !is_flat && std::count(moments, moments + 3, 0.0) > 0 ? 1 : 0;
      this->nlinear += is_linear;
      removed += counts[2 * row] - of_body + is_linear;
    }
    ranks.sum_exactly(&removed, 1);
    return removed;
  }

  std::optional<RigidBodies> bodies_;
  AtomNoise noise_;
  int vflag_ = 0;
  /// This is true from the planning of a resident run to its end.
  bool is_planned_ = false;
  bool host_may_have_changed_ = false;
  /// The CPU style's ties from atoms to bodies are those of the host's last rebuild, and the device may have rebuilt
  /// since.
  bool links_are_stale_ = false;
  std::vector<double> host_half_virials_;
  typename Base::OwnField half_virials_{
      *this, {AtomArray::Element::accum, 6, AtMigration::follows}, [this] { return half_virial_of(0); }};
};

}  // namespace mdaccel::lammps
