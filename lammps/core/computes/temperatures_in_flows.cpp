// These are compute temp/ramp and temp/profile, whose bias is a streaming velocity.
#include "compute_temp_profile.h"
#include "compute_temp_ramp.h"
#include "lammps/core/computes/renewed_bias.h"
#include "lammps/core/computes/temperature.h"
#include "lammps/core/host/ranks/carried_rows.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"
#include "lib/methods/transport/velocity_profile.h"
#include "lib/ops/baths/streaming.h"
#include "memory.h"

namespace mdaccel::lammps {
namespace {

MDACCEL_OPEN_MEMBER(ComputeTempRamp, v_dim, int);
MDACCEL_OPEN_MEMBER(ComputeTempRamp, v_lo, double);
MDACCEL_OPEN_MEMBER(ComputeTempRamp, v_hi, double);
MDACCEL_OPEN_MEMBER(ComputeTempRamp, coord_dim, int);
MDACCEL_OPEN_MEMBER(ComputeTempRamp, coord_lo, double);
MDACCEL_OPEN_MEMBER(ComputeTempRamp, coord_hi, double);

/// This is compute temp/ramp. It inherits its degrees of freedom, and the ramp of velocities that is its bias.
class RampTemperature : public Temperature<LAMMPS_NS::ComputeTempRamp> {
 public:
  using Temperature::Temperature;

  bool measures_without_host() const override { return dynamic == 0; }
  void add_bias(Task& task) override {
    ops::bias_by_ramp(task, {v_dim_of(*this), v_lo_of(*this), v_hi_of(*this), coord_dim_of(*this), coord_lo_of(*this),
                             coord_hi_of(*this)});
  }
};

MDACCEL_OPEN_MEMBER(ComputeTempProfile, xflag, int);
MDACCEL_OPEN_MEMBER(ComputeTempProfile, yflag, int);
MDACCEL_OPEN_MEMBER(ComputeTempProfile, zflag, int);
MDACCEL_OPEN_MEMBER(ComputeTempProfile, nbinx, int);
MDACCEL_OPEN_MEMBER(ComputeTempProfile, nbiny, int);
MDACCEL_OPEN_MEMBER(ComputeTempProfile, nbinz, int);
MDACCEL_OPEN_MEMBER(ComputeTempProfile, nbins, int);
MDACCEL_OPEN_MEMBER(ComputeTempProfile, maxatom, int);
MDACCEL_OPEN_MEMBER(ComputeTempProfile, bin, int*);
MDACCEL_OPEN_MEMBER(ComputeTempProfile, binave, double**);

/// This is compute temp/profile, which inherits its grid and its degrees of freedom. Its bias is the velocity of each
/// atom's bin as of the last invocation, which may have been on either side. The other side gets it when it asks.
class ProfileTemperature : public Temperature<LAMMPS_NS::ComputeTempProfile>,
                           public RenewedBias,
                           public KeepsAtomResults {
 public:
  using Temperature::Temperature;

  bool measures_without_host() const override { return dynamic == 0; }

  // On the device, these three go on to call renew_bias.
  double compute_scalar() override {
    latest_ = Latest::on_host;
    return Temperature::compute_scalar();
  }

  void compute_vector() override {
    latest_ = Latest::on_host;
    Temperature::compute_vector();
  }

  void compute_array() override {
    latest_ = Latest::on_host;
    System* system = system_if_host_is_stale(lmp);
    if (system == nullptr) return ComputeTempProfile::compute_array();
    invoked_array = update->ntimestep;
    guarded(lmp, [&] {
      renew_bias(*system);
      fill_array(profile().sums());
    });
  }

  void renew_bias(System& system) override {
    profile().measure(group_bits_of(*this),
                      axis_bits(domain->xperiodic != 0, domain->yperiodic != 0, domain->zperiodic != 0));
    if (system.context().is_rehearsing()) return;
    latest_ = Latest::on_device;
    step_of_bias = update->ntimestep;
  }

  BlockSums* thermal_motion() override { return &profile().thermal_motion(); }

  void add_bias(Task& task) override {
    if (latest_ == Latest::on_host && !task.context().is_rehearsing()) hand_to_device();
    profile().add_bias(task);
  }

  void remove_bias(int index, double* velocity) override {
    hand_to_host();
    ComputeTempProfile::remove_bias(index, velocity);
  }

  void remove_bias_all() override {
    hand_to_host();
    ComputeTempProfile::remove_bias_all();
  }

  // A rehearsal may follow, which spoils the device's copy.
  void init() override {
    Temperature::init();
    hand_to_host();
    latest_ = Latest::on_host;
    step_of_bias = -1;
  }

  void add_rows_to(CarriedRows& rows) override {
    hand_to_host();
    latest_ = Latest::on_host;
    // A device on standby has no sums to hand over.
    const int numbers = nbins_of(*this) * (static_cast<int>(streaming_axes().size()) + 2);
    MPI_Bcast(flat(binave_of(*this)), numbers, MPI_DOUBLE, 0, world);
    carried_bins_.assign(bin_of(*this), bin_of(*this) + std::min(atom->nlocal, maxatom_of(*this)));
    carried_bins_.resize(atom->nlocal);
    rows.add(1, carried_bins_.data(), [this] {
      carried_bins_.resize(atom->nlocal);
      return carried_bins_.data();
    });
  }

  void atoms_have_changed_ranks() override {
    make_room_for_bins();
    std::copy(carried_bins_.begin(), carried_bins_.end(), bin_of(*this));
    carried_bins_ = {};
  }

 private:
  enum class Latest { on_host, on_device, on_both };
  using Bin = VelocityProfile::Bin;

  /// Returns the axes along which the bias acts. The CPU style keeps a bin's velocities along them, then its mass and
  /// its number of atoms.
  std::vector<int> streaming_axes() {
    const std::array<int, 3> flags{xflag_of(*this), yflag_of(*this), zflag_of(*this)};
    std::vector<int> axes;
    for (int axis = 0; axis < 3; ++axis) {
      if (flags[axis] != 0) axes.push_back(axis);
    }
    return axes;
  }

  VelocityProfile& profile() {
    if (const auto present = LAMMPS_NS::FixGPU::find_session(lmp); present != session_) {
      profile_.reset();
      session_ = present;
    }
    if (!profile_) {
      profile_.emplace(session_->system(), std::array{nbinx_of(*this), nbiny_of(*this), nbinz_of(*this)},
                       axis_bits(xflag_of(*this) != 0, yflag_of(*this) != 0, zflag_of(*this) != 0));
    }
    return profile_.value();
  }

  void hand_to_device() {
    latest_ = Latest::on_both;
    const std::vector<int> axes = streaming_axes();
    std::vector<Bin> sums(nbins_of(*this));
    for (std::size_t k = 0; k < sums.size(); ++k) {
      const double* means = binave_of(*this)[k];
      sums[k][PROFILE_MASS] = means[axes.size()];
      sums[k][PROFILE_ATOMS] = means[axes.size() + 1];
      for (std::size_t n = 0; n < axes.size(); ++n) sums[k][axes[n]] = means[n] * sums[k][PROFILE_MASS];
    }
    profile().adopt(sums, bin_of(*this), maxatom_of(*this));
  }

  void make_room_for_bins() {
    if (atom->nmax > maxatom_of(*this)) memory->grow(bin_of(*this), maxatom_of(*this) = atom->nmax, "temp/profile:bin");
  }

  void hand_to_host() {
    if (latest_ != Latest::on_device) return;
    latest_ = Latest::on_both;
    make_room_for_bins();
    const std::vector<Bin> sums = guarded(lmp, [&] {
      profile_.value().get_bins(bin_of(*this), maxatom_of(*this));
      return profile_.value().sums();
    });
    const std::vector<int> axes = streaming_axes();
    for (std::size_t k = 0; k < sums.size(); ++k) {
      double* means = binave_of(*this)[k];
      const double mass = means[axes.size()] = sums[k][PROFILE_MASS];
      means[axes.size() + 1] = sums[k][PROFILE_ATOMS];
      for (std::size_t n = 0; n < axes.size(); ++n) means[n] = mass > 0 ? sums[k][axes[n]] / mass : 0;
    }
  }

  /// Gives each bin its number of atoms and its temperature. The bins share the lost degrees of freedom by their atoms.
  void fill_array(const std::vector<Bin>& sums) {
    double atoms = 0;
    for (const Bin& of_bin : sums) atoms += of_bin[PROFILE_ATOMS];
    const double of_atom = domain->dimension - (extra_dof + fix_dof) / atoms;
    const auto of_stream = static_cast<double>(streaming_axes().size());
    for (std::size_t k = 0; k < sums.size(); ++k) {
      array[k][0] = sums[k][PROFILE_ATOMS];
      const double freedom = of_atom * array[k][0] - of_stream;
      array[k][1] = freedom > 0 ? force->mvv2e * profile().thermal_squares(sums[k]) / (freedom * force->boltz) : 0;
    }
  }

  std::shared_ptr<Session> session_;
  std::optional<VelocityProfile> profile_;
  std::vector<double> carried_bins_;
  Latest latest_ = Latest::on_host;
};

}  // namespace

void add_flow_temperatures(LAMMPS* lmp) {
  add_compute<RampTemperature>(lmp, "temp/ramp", Reach::owned_atoms);
  add_compute<ProfileTemperature>(lmp, "temp/profile", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
