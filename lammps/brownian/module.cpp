// The styles whose base classes are in LAMMPS's BROWNIAN package. The equations are in lib/ops/baths/brownian.h.
#include "fix_brownian.h"
#include "fix_brownian_asphere.h"
#include "fix_brownian_sphere.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/registry.h"
#include "lammps/core/fixes/baths/atom_noise.h"
#include "lammps/core/private_members.h"
#include "lib/ops/baths/brownian.h"

namespace mdaccel::lammps {
namespace {

/// This is the base of the Brownian integrators. They inherit their frictions and the factors g1 and g2 on forces and
/// random numbers, but draw those numbers themselves.
template <typename CpuStyle>
class BrownianFix : public FixOnDevice<CpuStyle> {
 public:
  using FixOnDevice<CpuStyle>::FixOnDevice;

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    return this->noise_flag != 0 ? AtomNoise::unsupported_reason(this->lmp) : "";
  }

  bool can_rehearse() const override { return true; }

  void setup(int vflag) override {
    noise_.set_up(this->lmp);
    CpuStyle::setup(vflag);
  }

  void initial_integrate(int vflag) override {
    if (!this->on_device()) return CpuStyle::initial_integrate(vflag);
    source_ = noise_.next(this->lmp, this->system().context(), this->seed);
    this->for_each_atom([&](Task& task) { add_step(task); });
  }

 protected:
  /// Adds the whole step to a task.
  virtual void add_step(Task& task) { ops::diffuse_points(task, translation()); }

  ops::Diffusion diffusion(const Vec3& mobility, const Vec3& amplitude) const {
    using ops::Distribution;
    const Distribution kind = this->gaussian_noise_flag != 0 ? Distribution::gaussian : Distribution::uniform;
    return {mobility, amplitude, this->dt, this->noise_flag != 0 ? kind : Distribution::none, source_};
  }

  /// Returns whether bodies turn about z alone.
  bool turns_in_plane() const { return this->domain->dimension == 2 || this->planar_rot_flag != 0; }

 private:
  bool plan_ahead(const Placement& /*placement*/) override { return true; }

  ops::Diffusion translation() const {
    const double along_z = this->domain->dimension == 3 ? 1 : 0;
    return diffusion({this->g1, this->g1, along_z * this->g1}, {this->g2, this->g2, along_z * this->g2});
  }

  AtomNoise noise_;
  ops::NoiseSource source_{};
};

MDACCEL_OPEN_MEMBER(FixBrownianSphere, g3, double);
MDACCEL_OPEN_MEMBER(FixBrownianSphere, g4, double);

/// This is fix brownian/sphere, whose g3 and g4 are the factors of the dipoles' rotation. A rotation in the plane has
/// no noise about x and y, but still follows the torques about them.
class BrownianSpheres : public BrownianFix<LAMMPS_NS::FixBrownianSphere> {
 public:
  using BrownianFix::BrownianFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (value_of("rotation_style") == "geometric") return "rotation_style geometric";
    return lacks_dipoles_ != 0 ? "an atom without a dipole" : BrownianFix::unsupported_reason(survey);
  }

  // Releases differ in what becomes of such an atom.
  void init() override {
    BrownianFix::init();
    int lacks_here = 0;
    for (int i = 0; i < atom->nlocal; ++i) {
      const double* mu = atom->mu[i];
      if ((atom->mask[i] & groupbit) != 0 && mu[0] == 0 && mu[1] == 0 && mu[2] == 0) lacks_here = 1;
    }
    MPI_Allreduce(&lacks_here, &lacks_dipoles_, 1, MPI_INT, MPI_MAX, world);
  }

 private:
  void add_step(Task& task) override {
    BrownianFix::add_step(task);
    const double mobility = g3_of(*this);
    const double across = turns_in_plane() ? 0 : g4_of(*this);
    ops::diffuse_dipoles(task, diffusion({mobility, mobility, mobility}, {across, across, g4_of(*this)}));
  }

  int lacks_dipoles_ = 0;
};

MDACCEL_OPEN_MEMBER(FixBrownianAsphere, g4, double);

/// This is fix brownian/asphere, which has a friction for each of a body's axes, and the factor g4 on the rotation's
/// random numbers.
class BrownianEllipsoids : public BrownianFix<LAMMPS_NS::FixBrownianAsphere> {
 public:
  using BrownianFix::BrownianFix;

 private:
  ops::Diffusion along_axes(const double* inverse_frictions, double of_noise, int first_axis) const {
    Vec3 mobility{};
    Vec3 amplitude{};
    for (int axis = first_axis; axis < 3; ++axis) {
      mobility[axis] = g1 * inverse_frictions[axis];
      amplitude[axis] = of_noise * std::sqrt(inverse_frictions[axis]);
    }
    return diffusion(mobility, amplitude);
  }

  void add_step(Task& task) override {
    ops::diffuse_ellipsoids(task, along_axes(gamma_t_inv, g2, 0),
                            along_axes(gamma_r_inv, g4_of(*this), turns_in_plane() ? 2 : 0));
    if (dipole_flag != 0) ops::carry_dipoles(task, {dipole_body[0], dipole_body[1], dipole_body[2]});
  }
};

}  // namespace

extern "C" void mdaccel_register_BROWNIAN(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_fix<BrownianFix<LAMMPS_NS::FixBrownian>>(lmp, "brownian");
  add_fix<BrownianSpheres>(lmp, "brownian/sphere");
  add_fix<BrownianEllipsoids>(lmp, "brownian/asphere");
}

}  // namespace mdaccel::lammps
