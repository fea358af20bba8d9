// These are compute msd, vacf and displace/atom, which compare each atom with what it was when they were defined.
#include "compute_displace_atom.h"
#include "compute_msd.h"
#include "compute_vacf.h"
#include "fix_store_atom.h"
#include "lammps/core/bind/sampling/stored_rows.h"
#include "lammps/core/computes/sums/group_sums.h"
#include "lammps/core/styles.h"
#include "lib/ops/values/attributes.h"

namespace mdaccel::lammps {
namespace {

// Later releases stop if the group of compute msd changes its size.
constexpr int last_release_with_open_msd_group = 20250204;

// Returns the vectors that the CPU style keeps in a fix of its own, and so writes to restart files.
Field& origins_of(LAMMPS* lmp, Sampler& sampler, const Compute& compute) {
  return stored_rows(sampler, &compute, 3, [lmp, &compute] {
    const Fix* store = lmp->modify->get_fix_by_id(std::string(compute.id) + "_COMPUTE_STORE");
    return flat(dynamic_cast<const LAMMPS_NS::FixStoreAtom&>(*store).astore);
  });
}

// Fills in the means along x, y and z, and then their sum.
void store_means(const double* sums, bigint atoms, double* vector) {
  std::copy_n(sums, 3, vector);
  vector[3] = sums[0] + sums[1] + sums[2];
  for (int k = 0; k < 4 && atoms != 0; ++k) vector[k] /= static_cast<double>(atoms);
}

/// This is compute msd, which inherits the origins, and the group's size and mass at the start of the run.
class MeanSquaredDisplacement : public GlobalOnDevice<LAMMPS_NS::ComputeMSD> {
 public:
  using GlobalOnDevice::GlobalOnDevice;

  // In a triclinic box, the CPU style averages y and z with x.
  bool can_run_on_device() const override { return avflag == 0 || domain->triclinic == 0; }

  void init() override {
    GlobalOnDevice::init();
    if (comflag != 0) central_ = moments_about_center(lmp, *this, masstotal);
  }

  void compute_vector() override {
    Sampler* sampler = avflag != 0 ? Sampler::find(lmp) : nullptr;
    if (sampler != nullptr && Sampler::serving(lmp, *this) == nullptr)
      guarded(lmp, [&] { origins_of(lmp, *sampler, *this).on_host(Access::modify); });
    GlobalOnDevice::compute_vector();
  }

  Finish record(Sampler& sampler) override {
    Field& origins = origins_of(lmp, sampler, *this);
    if (comflag != 0 && avflag == 0) {
      const Reading sums = sum_over_group(sampler, *this, central_.displacement_terms(values::vector_in(origins)));
      return [this, sums, then = central_] {
        central_ = then;
        finish(central_.squared_displacements(sums.over_ranks(), masstotal).data(), sums[3]);
      };
    }
    const Value3 place = comflag != 0 ? values::unwrapped_position() - center(sampler) : values::unwrapped_position();
    if (avflag != 0) average_origins(sampler, origins, place);
    const Reading sums =
        sum_over_group(sampler, *this, moments::displacement_terms(place - values::vector_in(origins)));
    return [this, sums] { finish(sums.over_ranks().data(), sums[3]); };
  }

 private:
  Value3 center(Sampler& sampler) const {
    const Value3 moment = values::mass() * values::unwrapped_position();
    const std::vector<Value> sums = sampler.formulas().group_functions().reduce(
        "mass moment", sampler.subset(group_bits_of(*this)), {moment.begin(), moment.end()});
    return 1 / (masstotal > 0 ? masstotal : 1) * Value3{sums[0], sums[1], sums[2]};
  }

  void average_origins(Sampler& sampler, Field& origins, const Value3& place) {
    const Value3 means = moments::running_mean(values::vector_in(origins), naverage + 1, place);
    if (!sampler.is_rehearsing()) ++naverage;
    sampler.system().run(group_bits_of(*this), [&](Task& task) {
      for (int axis = 0; axis < 3; ++axis) task.store(means[axis], {origins, Access::modify}, 3, axis);
    });
  }

  void finish(const double* squares, double atoms) {
    if (lmp->num_ver > last_release_with_open_msd_group && atoms != static_cast<double>(nmsd))
      error->all(FLERR, "Number of atoms in compute msd group must not change.");
    store_means(squares, nmsd, vector);
  }

  moments::CentralMoments central_;
};

/// This is compute vacf, which inherits the first velocities, and the group's size at the start of the run.
class VelocityAutocorrelation : public GlobalOnDevice<LAMMPS_NS::ComputeVACF> {
 public:
  using GlobalOnDevice::GlobalOnDevice;

  Finish record(Sampler& sampler) override {
    const Value3 first = values::vector_in(origins_of(lmp, sampler, *this));
    const Reading sums = sum_over_group(sampler, *this, moments::autocorrelation_terms(first));
    return [this, sums] { store_means(sums.over_ranks().data(), nvacf, vector); };
  }

 private:
  bool needs_doubles() const override { return false; }
};

/// This is compute displace/atom, whose columns are the displacement along x, y and z, and its length.
class AtomDisplacement : public PerAtomOnDevice<LAMMPS_NS::ComputeDisplaceAtom> {
 public:
  using PerAtomOnDevice::PerAtomOnDevice;

  // A dump then moves the origins on the host.
  bool can_run_on_device() const override { return !has_word("refresh"); }

  Value atom_value(Sampler& sampler, int column) override {
    const Value3 d = values::unwrapped_position() - values::vector_in(origins_of(lmp, sampler, *this));
    return column < 3 ? d[column] : calculate("sqrt", dot(d, d));
  }
};

}  // namespace

void add_diffusion_computes(LAMMPS* lmp) {
  add_compute<MeanSquaredDisplacement>(lmp, "msd", Reach::owned_atoms);
  add_compute<VelocityAutocorrelation>(lmp, "vacf", Reach::owned_atoms);
  add_compute<AtomDisplacement>(lmp, "displace/atom", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
