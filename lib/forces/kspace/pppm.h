#pragma once

#include "lib/forces/kspace/distributed_mesh.h"
#include "lib/forces/kspace/kspace_force.h"

namespace mdaccel {

/// Describes PPPM's mesh. Arrays are for x, y and z.
struct PppmSettings {
  std::array<int, 3> size{};
  /// This is the order of the B-splines, from 2: the number of points that a charge touches along each axis.
  int order = 0;
  /// If this is set, forces are the slope of the interpolated potential (kspace_modify diff ad), and not a field of
  /// their own. It needs a box without tilts.
  bool is_analytic = false;
  /// Along each edge, the influence function sums over this inverse length times the mesh's spacing of aliases each
  /// way, rounded down.
  double alias_reach = 0;
  /// These bound the points that a stencil may touch before it is wrapped into the mesh.
  std::array<int, 3> lowest{};
  std::array<int, 3> highest{};
  /// This is a factor on the influence function.
  double strength = 1;
  /// With analytic differentiation, this is a factor on the slope along z, and on the self force's wave number there.
  double z_slope_factor = 1;
};

/// Computes the k-space sum by the particle-particle particle-mesh method. B-splines spread the charges onto a mesh, an
/// FFT gives their spectrum rho(k), and the same splines gather the field at each charge:
///   E = (1/2) sum_k G(k) |rho(k)|^2,  field(k) = -i k G(k) rho(k)
///   G(k) = sum_m (k.k_m) phi(k_m) W(k_m)^2 / (k^2 [sum_m W(k_m)^2]^2)
/// G is the optimal influence function, k_m are the aliases of k, W is the splines' transform, and phi is as in
/// EwaldSum.
/// Hockney and Eastwood, Computer Simulation Using Particles, Adam Hilger, NY (1989).
class Pppm : public KSpaceForce {
 public:
  using KSpaceForce::KSpaceForce;

  TermTotals totals() override { return distributed != nullptr ? distributed_totals_ : KSpaceForce::totals(); }

  bool reads_host_box() const override {
    return mesh.is_analytic || distributed != nullptr || KSpaceForce::reads_host_box();
  }

  PppmSettings mesh;
  /// If this is null, the ranks add up their charges and each solves the whole mesh.
  DistributedMesh* distributed = nullptr;

 private:
  void sum_kspace(const Work& earlier, const Buffer& positions, Buffer& forces, ForceUpdate update,
                  Tallies tallies) override;
  void sum_sets(const Buffer& positions, const ChargeSets& charges, BlockSums& interaction) override;
  geryon::FftShape shape() const { return {mesh.size, context_.format().precision == Precision::full}; }
  /// Returns how many threads share an atom's stencil when they read the mesh.
  int threads_per_atom() const;
  geryon::Kernel& atom_kernel(const char* name);
  geryon::Kernel& kspace_kernel(const char* name) {
    return context_.unitless_kernel(name, "kernels/forces/kspace/pppm_solve.cl");
  }
  KernelParams mesh_params();
  /// Returns whether the atoms are too few to keep the device busy with a thread for each.
  bool is_small() const;
  /// Returns whether both meshes of fields lie in one buffer, and are transformed together.
  bool pairs_fields() const;
  Buffer& second_field() { return fields_[pairs_fields() ? 0 : 1]; }
  /// Makes room for the mesh, and brings the self force up to date.
  void prepare();
  void make_room();
  void spread(const KernelParams& launch, const KernelParams& grid, const Buffer& positions, const Buffer& charges);
  /// Returns whether the influence function must be found again, and takes it that it will be.
  bool renew_influence_source();
  /// Finds the influence function, and from it the self force of analytic differentiation.
  void find_self_force();
  /// Returns the size of the mesh on this device: the whole, or this rank's brick of a distributed one.
  std::array<int, 3> stored_size() const;
  /// Adds up the ranks' spread charges, transforms them into `spectrum`, and clears them.
  void transform_density(const KernelParams& grid, Buffer& spectrum);
  void solve_whole(const KernelParams& launch, const KernelParams& grid, Tallies tallies);
  void solve_distributed(Tallies tallies);
  /// Sends two bricks of potentials as one complex field. Either may be empty.
  void send_bricks(Buffer& field, const std::vector<double>& first, const std::vector<double>& second, double factor);
  /// Returns the number of fixed-point steps in a unit of the packed atoms' charge, which is a power of two.
  double steps_per_charge();
  void tally_atoms(const KernelParams& launch, const KernelParams& grid, const Buffer& positions);

  geryon::FftShape allocated_;
  std::size_t points_cleared_ = 0;
  TermTotals distributed_totals_;
  geryon::HostBuffer host_density_;
  int order_of_splines_ = 0;
  /// These are the parameters from which the influence function was last computed.
  std::array<double, 8> influence_source_{};
  std::array<double, 6> self_force_{};
  BlockSums self_force_sums_{context_};
  Buffer splines_;
  Buffer influence_;
  Buffer density_;
  Buffer spectrum_;
  std::array<Buffer, CHARGE_SETS> spectra_of_sets_;
  std::array<Buffer, 2> fields_;
};

}  // namespace mdaccel
