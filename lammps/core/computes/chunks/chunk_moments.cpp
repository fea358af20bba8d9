// These are compute com, vcm, msd, dipole, gyration, inertia, angmom, torque and omega, each with /chunk. Positions are
// unwrapped, and d is an atom's arm from its chunk's center of mass. Tensors are xx, yy, zz, xy, xz, yz.
#include <cmath>

#include "compute_angmom_chunk.h"
#include "compute_com_chunk.h"
#include "compute_dipole_chunk.h"
#include "compute_gyration_chunk.h"
#include "compute_inertia_chunk.h"
#include "compute_msd_chunk.h"
#include "compute_omega_chunk.h"
#include "compute_torque_chunk.h"
#include "compute_vcm_chunk.h"
#include "fix_store_global.h"
#include "lammps/core/computes/chunks/per_chunk.h"
#include "lammps/core/host/host_differences.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"
#include "math_eigen.h"
#include "math_extra.h"

namespace mdaccel::lammps {
namespace {

MDACCEL_OPEN_ANY_MEMBER(ComputeVCMChunk, masstotal);
MDACCEL_OPEN_ANY_MEMBER(ComputeMSDChunk, msdnchunk);
MDACCEL_OPEN_ANY_MEMBER(ComputeMSDChunk, fix);

/// This is the base of the computes that start from the mean of a vector over each chunk, weighted by mass.
template <typename CpuStyle>
class ChunkMean : public PerChunk<CpuStyle> {
 public:
  using PerChunk<CpuStyle>::PerChunk;

 protected:
  ChunkReading sum_with_masses(Sampler& sampler, const Value3& quantity) {
    return this->reduce(sampler, this->chunks_now(sampler),
                        with_components({values::mass()}, values::mass() * quantity));
  }

  /// Puts the means into the first three columns. Under `ids once` some CPU styles keep their `first_masses`.
  void fill_means(const ChunkReading& reading, const double* first_masses) {
    this->set_rows(reading.chunks());
    for (int chunk = 0; chunk < reading.chunks(); ++chunk) {
      const double* sums = reading.sums(chunk);
      const double mass = first_masses != nullptr && this->massneed == 0 ? first_masses[chunk] : sums[0];
      for (int axis = 0; axis < 3; ++axis) this->array[chunk][axis] = mass > 0 ? sums[1 + axis] / mass : 0;
    }
  }
};

/// This is compute com/chunk. Later releases can wrap the centers into the box.
class ChunkCenter : public ChunkMean<LAMMPS_NS::ComputeCOMChunk> {
 public:
  using ChunkMean::ChunkMean;

  Finish record(Sampler& sampler) override {
    const std::optional<std::string> wrap = value_of("wrap");
    const bool wraps = wrap && LAMMPS_NS::utils::logical(FLERR, *wrap, false, lmp) != 0;
    return [this, wraps, reading = sum_with_masses(sampler, values::unwrapped_position())] {
      fill_means(reading, masstotal);
      for (int chunk = 0; chunk < reading.chunks() && wraps; ++chunk) {
        if (reading.atoms(chunk) > 0) domain->remap(array[chunk]);
      }
    };
  }
};

/// This is compute vcm/chunk.
class ChunkVelocity : public ChunkMean<LAMMPS_NS::ComputeVCMChunk> {
 public:
  using ChunkMean::ChunkMean;

  Finish record(Sampler& sampler) override {
    return [this, reading = sum_with_masses(sampler, values::velocity())] {
      fill_means(reading, this->*masstotal_in(this));
    };
  }
};

/// This is compute msd/chunk, the squared displacement of each center of mass. The CPU style keeps the origins.
class ChunkDisplacement : public ChunkMean<LAMMPS_NS::ComputeMSDChunk> {
 public:
  using ChunkMean::ChunkMean;

  Finish record(Sampler& sampler) override {
    return [this, reading = sum_with_masses(sampler, values::unwrapped_position())] {
      if (firstflag != 0) return set_rows(reading.chunks());
      if (reading.chunks() != this->*msdnchunk_in(this)) error->all(FLERR, "Compute msd/chunk nchunk is not static");
      fill_means(reading, nullptr);
      double** origins = (this->*fix_in(this))->astore;
      for (int chunk = 0; chunk < reading.chunks(); ++chunk) {
        double* row = array[chunk];
        for (int axis = 0; axis < 3; ++axis) row[axis] = std::pow(row[axis] - origins[chunk][axis], 2);
        row[3] = row[0] + row[1] + row[2];
      }
    };
  }
};

/// This is compute dipole/chunk. With c the center of mass or of geometry,
///   p = sum of (q x + mu) - c sum of q
class ChunkDipole : public PerChunk<LAMMPS_NS::ComputeDipoleChunk> {
 public:
  using PerChunk::PerChunk;

  Finish record(Sampler& sampler) override {
    const Value3 x = values::unwrapped_position();
    const Value weight = usecenter == 0 ? values::mass() : 1;
    const Value charge = atom->q_flag != 0 ? values::charge() : 0;
    Value3 moment = charge * x;
    if (atom->mu_flag != 0) {
      moment = {moment[0] + Value({"atom.dipole.x", {}, ATOM_DIPOLE}),
                moment[1] + Value({"atom.dipole.y", {}, ATOM_DIPOLE}),
                moment[2] + Value({"atom.dipole.z", {}, ATOM_DIPOLE})};
    }
    const std::vector<Value> terms = with_components({weight, charge}, weight * x, moment);
    return [this, reading = reduce(sampler, chunks_now(sampler), terms)] {
      set_rows(reading.chunks());
      for (int chunk = 0; chunk < reading.chunks(); ++chunk) {
        const double* sums = reading.sums(chunk);
        for (int axis = 0; axis < 3; ++axis)
          array[chunk][axis] = sums[5 + axis] - (sums[0] > 0 ? sums[1] * (sums[2 + axis] / sums[0]) : 0);
        array[chunk][3] = MathExtra::len3(array[chunk]);
      }
    };
  }
};

/// This is the base of the computes that sum moments about each chunk's center of mass, which takes a pass of its own.
template <typename CpuStyle>
class ChunkMoment : public PerChunk<CpuStyle> {
 public:
  using PerChunk<CpuStyle>::PerChunk;

  Finish record(Sampler& sampler) override {
    const Chunks chunks = this->chunks_now(sampler);
    const Value3 x = values::unwrapped_position();
    return [this, reading = this->reduce(sampler, chunks, terms_of(x - this->mean_in_chunk(sampler, chunks, x)))] {
      this->set_rows(reading.chunks());
      for (int chunk = 0; chunk < reading.chunks(); ++chunk)
        fill_row(reading.sums(chunk), this->array_flag != 0 ? this->array[chunk] : this->vector + chunk);
    };
  }

 protected:
  /// Returns what an atom with the arm `d` adds to its chunk.
  virtual std::vector<Value> terms_of(const Value3& d) = 0;
  /// Turns the sums of a chunk's terms into its output.
  virtual void fill_row(const double* sums, double* row) { std::copy_n(sums, this->size_array_cols, row); }

  /// Returns the terms of the moment of inertia, in the order xx, yy, zz, xy, yz, xz that both its computes have.
  static std::vector<Value> inertia_terms(const Value3& d) {
    const auto& [x, y, z] = d;
    const Value m = values::mass();
    return {m * (y * y + z * z), m * (x * x + z * z), m * (x * x + y * y), -m * x * y, -m * y * z, -m * x * z};
  }
  /// Returns whether angular momenta take plain velocities. Later releases unwrap those in a flow.
  bool has_plain_velocities() const { return !differences::unwraps_velocities || this->domain->deform_vremap == 0; }
};

/// This is compute gyration/chunk, which is the tensor (sum of m d d) / M, or the square root of its trace.
class ChunkGyration : public ChunkMoment<LAMMPS_NS::ComputeGyrationChunk> {
 public:
  using ChunkMoment::ChunkMoment;

 private:
  std::vector<Value> terms_of(const Value3& d) override {
    const auto& [x, y, z] = d;
    const Value m = values::mass();
    if (array_flag == 0) return {m, m * dot(d, d)};
    return with_components({m}, m * Value3{x * x, y * y, z * z}, m * Value3{x * y, x * z, y * z});
  }

  void fill_row(const double* sums, double* row) override {
    for (int k = 0; k < (array_flag != 0 ? 6 : 1); ++k) row[k] = sums[0] > 0 ? sums[1 + k] / sums[0] : 0;
    if (array_flag == 0) row[0] = std::sqrt(row[0]);
  }
};

/// This is compute inertia/chunk, the sum of m (d.d 1 - d d).
class ChunkInertia : public ChunkMoment<LAMMPS_NS::ComputeInertiaChunk> {
 public:
  using ChunkMoment::ChunkMoment;

 private:
  std::vector<Value> terms_of(const Value3& d) override { return inertia_terms(d); }
};

/// This is compute torque/chunk, the sum of d x f.
class ChunkTorque : public ChunkMoment<LAMMPS_NS::ComputeTorqueChunk> {
 public:
  using ChunkMoment::ChunkMoment;

 private:
  std::vector<Value> terms_of(const Value3& d) override { return with_components({}, cross(d, values::force())); }
};

/// This is compute angmom/chunk, the sum of m d x v.
class ChunkAngularMomentum : public ChunkMoment<LAMMPS_NS::ComputeAngmomChunk> {
 public:
  using ChunkMoment::ChunkMoment;

  bool can_run_with(const DataMaskSurvey& survey) const override {
    return has_plain_velocities() && ChunkMoment::can_run_with(survey);
  }

 private:
  std::vector<Value> terms_of(const Value3& d) override {
    return with_components({}, values::mass() * cross(d, values::velocity()));
  }
};

/// This is compute omega/chunk, which solves L = I omega. A chunk that is nearly a line does not turn about that.
class ChunkAngularVelocity : public ChunkMoment<LAMMPS_NS::ComputeOmegaChunk> {
 public:
  using ChunkMoment::ChunkMoment;

  bool can_run_with(const DataMaskSurvey& survey) const override {
    return has_plain_velocities() && ChunkMoment::can_run_with(survey);
  }

 private:
  // LAMMPS takes a smaller determinant to be singular, and a smaller share of the largest moment to be none.
  static constexpr double negligible = 1e-6;

  std::vector<Value> terms_of(const Value3& d) override {
    return with_components(inertia_terms(d), values::mass() * cross(d, values::velocity()));
  }

  void fill_row(const double* sums, double* row) override {
    const double inertia[3][3]{{sums[0], sums[3], sums[5]}, {sums[3], sums[1], sums[4]}, {sums[5], sums[4], sums[2]}};
    const double* momentum = sums + 6;
    double matrix[3][3];
    if (MathExtra::det3(inertia) > negligible) {
      MathExtra::invert3(inertia, matrix);
      return MathExtra::matvec(matrix, momentum, row);
    }
    double moments[3];
    if (MathEigen::jacobi3(inertia, moments, matrix) != 0)
      error->all(FLERR, "Insufficient Jacobi rotations for omega/chunk");
    const double least = negligible * *std::max_element(moments, moments + 3);
    double about_axes[3];
    MathExtra::transpose_matvec(matrix, momentum, about_axes);
    for (int k = 0; k < 3; ++k) about_axes[k] = moments[k] >= least && moments[k] != 0 ? about_axes[k] / moments[k] : 0;
    MathExtra::matvec(matrix, about_axes, row);
  }
};

}  // namespace

void add_chunk_moments(LAMMPS* lmp) {
  add_compute<ChunkCenter>(lmp, "com/chunk", Reach::owned_atoms);
  add_compute<ChunkVelocity>(lmp, "vcm/chunk", Reach::owned_atoms);
  add_compute<ChunkDisplacement>(lmp, "msd/chunk", Reach::owned_atoms);
  add_compute<ChunkDipole>(lmp, "dipole/chunk", Reach::owned_atoms);
  add_compute<ChunkGyration>(lmp, "gyration/chunk", Reach::owned_atoms);
  add_compute<ChunkInertia>(lmp, "inertia/chunk", Reach::owned_atoms);
  add_compute<ChunkTorque>(lmp, "torque/chunk", Reach::owned_atoms);
  add_compute<ChunkAngularMomentum>(lmp, "angmom/chunk", Reach::owned_atoms);
  add_compute<ChunkAngularVelocity>(lmp, "omega/chunk", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
