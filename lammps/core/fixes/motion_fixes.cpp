// These fixes integrate, or move atoms and change velocities outright.
#include "fix_enforce2d.h"
#include "fix_momentum.h"
#include "fix_nve.h"
#include "fix_nve_limit.h"
#include "fix_nve_noforce.h"
#include "fix_recenter.h"
#include "fix_wall_reflect.h"
#include "lammps/core/fixes/integrators.h"
#include "lammps/core/fixes/massive_group.h"
#include "lammps/core/fixes/placed_walls.h"
#include "lammps/core/fixes/timestep_reset.h"
#include "lammps/core/styles.h"
#include "lib/ops/rotation.h"
#include "lib/ops/walls.h"

namespace mdaccel::lammps {
namespace {

/// This is fix nve, which inherits its time steps. It is the one integrator that the force kernel can do itself,
/// and the one that can read them from the device instead, where fix dt/reset keeps them there.
class Nve : public VelocityVerlet<LAMMPS_NS::FixNVE> {
 public:
  using VelocityVerlet::VelocityVerlet;

  std::optional<Integration> integration() const override {
    return keeper_ != nullptr ? std::nullopt : std::optional(Integration{dtv, dtf, group_bits()});
  }
  bool allows_timestep_on_device() const override { return true; }

 private:
  bool plan_ahead(const Placement& placement) override {
    keeper_ = TimestepReset::keeper_in(lmp, session(), placement);
    return true;
  }

  void add_kick(Task& task) override {
    keeper_ != nullptr ? ops::kick(task, keeper_->on_device_timestep().half_kick()) : ops::kick(task, dtf);
  }

  void add_drift(Task& task) override {
    keeper_ != nullptr ? ops::drift(task, keeper_->on_device_timestep().timestep()) : ops::drift(task, dtv);
  }

  TimestepReset* keeper_ = nullptr;
};

/// This is fix nve/limit, which caps each speed at xmax / dt after each half step. It inherits that limit and the count
/// of capped atoms, to which it adds the device's.
class NveLimit : public VelocityVerlet<LAMMPS_NS::FixNVELimit> {
 public:
  using VelocityVerlet::VelocityVerlet;

  double compute_scalar() override {
    guarded(lmp, [&] { return_to_host(); });
    return FixNVELimit::compute_scalar();
  }

  void return_to_host() override {
    if (!is_counting_) return;
    system().program().flush();
    ncount += system().context().device().read<int>(counter_, 1).front();
    // Tasks that a rebuild has held back may go on counting.
    system().context().device().fill(counter_, 0, sizeof(int));
  }

 private:
  void add_kick(Task& task) override {
    if (!std::exchange(is_counting_, true)) system().context().device().assign(counter_, std::vector<int>{0});
    ops::kick(task, dtf);
    ops::limit_speed(task, vlimitsq, counter_);
  }

  Buffer counter_;
  bool is_counting_ = false;
};

/// This is fix nve/noforce, which moves atoms at their velocities and inherits its time step.
class NveNoForce : public FixOnDevice<LAMMPS_NS::FixNVENoforce> {
 public:
  using FixOnDevice::FixOnDevice;

  bool can_rehearse() const override { return true; }

  void initial_integrate(int vflag) override {
    if (!on_device()) return FixNVENoforce::initial_integrate(vflag);
    for_each_atom([&](Task& task) { ops::drift(task, dtv); });
  }

 private:
  bool plan_ahead(const Placement& /*placement*/) override { return true; }
};

/// This is fix momentum, which inherits its settings. It removes the group's linear and angular momentum, and with
/// `rescale` restores the kinetic energy.
class Momentum : public FixOnDevice<LAMMPS_NS::FixMomentum> {
 public:
  using FixOnDevice::FixOnDevice;

  bool allows_timestep_on_device() const override { return true; }
  bool can_rehearse() const override { return true; }

  void init() override {
    FixOnDevice::init();
    const int axes = linear != 0 ? axis_bits(xflag != 0, yflag != 0, zflag != 0) : 0;
    settings_ = {massive_group(lmp, igroup), axes, angular != 0, rescale != 0};
    // Once its group has been dynamic, the CPU style always takes it for that.
    if (dynamic != 0) settings_.group.mass.reset();
  }

  void end_of_step() override { on_device() ? removal_.value().remove(settings_) : FixMomentum::end_of_step(); }

 private:
  bool plan_ahead(const Placement& /*placement*/) override {
    if (!removal_) removal_.emplace(system());
    return true;
  }

  MomentumRemoval::Settings settings_{};
  std::optional<MomentumRemoval> removal_;
};

/// This is fix recenter, which shifts atoms so that the group's center of mass is at its target. It inherits the
/// target, the initial center and its outputs.
class Recenter : public FixOnDevice<LAMMPS_NS::FixRecenter> {
 public:
  using FixOnDevice::FixOnDevice;

  bool allows_timestep_on_device() const override { return true; }
  bool can_rehearse() const override { return true; }

  void init() override {
    FixOnDevice::init();
    settings_ = {massive_group(lmp, igroup),
                 group2bit,
                 {xinitflag != 0 ? xinit : xcom, yinitflag != 0 ? yinit : ycom, zinitflag != 0 ? zinit : zcom},
                 axis_bits(xflag != 0, yflag != 0, zflag != 0),
                 value_of("units") == "fraction" ? axis_bits(xinitflag == 0, yinitflag == 0, zinitflag == 0) : 0};
  }

  void initial_integrate(int vflag) override {
    has_new_shift_ = on_device() && !is_rehearsing();
    on_device() ? centering_.value().recenter(settings_) : FixRecenter::initial_integrate(vflag);
  }

  void take_results() override {
    if (!std::exchange(has_new_shift_, false)) return;
    const CenterPlacement::Record move = centering_.value().solution();
    std::copy_n(move.shift, 3, shift);
    distance = std::hypot(shift[0], shift[1], shift[2]);
  }

 private:
  bool plan_ahead(const Placement& /*placement*/) override {
    if (!centering_) centering_.emplace(system());
    return true;
  }

  CenterPlacement::Settings settings_{};
  std::optional<CenterPlacement> centering_;
  bool has_new_shift_ = false;
};

/// This is fix enforce2d, which inherits its set-up. It zeroes z of velocity and force, and x and y of angular
/// velocity, angular momentum and torque.
class Enforce2d : public FixOnDevice<LAMMPS_NS::FixEnforce2D> {
 public:
  using FixOnDevice::FixOnDevice;

  bool allows_timestep_on_device() const override { return true; }
  bool can_rehearse() const override { return true; }

  void post_force(int vflag) override {
    if (!on_device()) return FixEnforce2D::post_force(vflag);
    const unsigned turning = (atom->omega_flag != 0 ? ATOM_OMEGA : 0) |
                             (atom->angmom_flag != 0 ? ATOM_ANGULAR_MOMENTUM : 0) |
                             (atom->torque_flag != 0 ? ATOM_TORQUE : 0);
    for_each_atom([&](Task& task) {
      ops::flatten(task);
      if (turning != 0) ops::flatten_rotation(task, turning);
    });
  }

 private:
  bool plan_ahead(const Placement& /*placement*/) override { return true; }
};

/// This is fix wall/reflect. It inherits the walls' positions, variables included. An atom beyond a wall is mirrored in
/// it, and its normal velocity is reversed.
class ReflectingWall : public PlacedWalls<FixOnDevice<LAMMPS_NS::FixWallReflect>> {
 public:
  using PlacedWalls::PlacedWalls;

  bool allows_timestep_on_device() const override { return !has_references(); }
  bool can_rehearse() const override { return true; }

  void post_integrate() override {
    if (!on_device() || (!compiles_variables() && !is_rehearsing())) return FixWallReflect::post_integrate();
    for (int index = 0; index < nwall; ++index) {
      const ops::Wall wall = wall_at(index, wallstyle[index] == VARIABLE ? varstr[index] : nullptr);
      for_each_atom([&](Task& task) { ops::reflect(task, wall); });
    }
  }

 private:
  void wall_particle(int wall, int face, double place) override {
    if (!on_device()) return FixWallReflect::wall_particle(wall, face, place);
    for_each_atom([&](Task& task) { ops::reflect(task, {face / 2, face % 2 == 1, place}); });
  }
};

}  // namespace

void add_motion_fixes(LAMMPS* lmp) {
  add_fix<Nve>(lmp, "nve", integrator_uses);
  add_fix<NveLimit>(lmp, "nve/limit", integrator_uses);
  add_fix<NveNoForce>(lmp, "nve/noforce");
  add_fix<Momentum>(lmp, "momentum", HostUses{positions, velocities});
  add_fix<Recenter>(lmp, "recenter");
  add_fix<Enforce2d>(lmp, "enforce2d", HostUses{0, velocities | forces});
  add_fix<ReflectingWall>(lmp, "wall/reflect", HostUses{0, positions | velocities});
  add_fix<TimestepReset>(lmp, "dt/reset");
}

}  // namespace mdaccel::lammps
