#pragma once

#include "lib/forces/kspace/distributed_mesh.h"
#include "lib/forces/kspace/kspace_force.h"
#include "lib/forces/kspace/mesh_bricks.h"
#include "lib/forces/kspace/mesh_solver.h"

namespace mdaccel {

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

  /// On several ranks, it may change only with a load of the atoms.
  PppmSettings mesh;
  /// If this is null, the last rank's device solves the mesh for all.
  DistributedMesh* distributed = nullptr;

 private:
  /// Says where the atoms' kernels find the complex meshes of fields.
  struct FieldMeshes {
    const Buffer& first;
    const Buffer& second;
    int second_start;
  };

  void sum_kspace(const Work& earlier, const Buffer& positions, Buffer& forces, ForceUpdate update,
                  Tallies tallies) override;
  void sum_sets(const Buffer& positions, const ChargeSets& charges, BlockSums& interaction) override;
  /// Returns whether the atoms' kernels work on this rank's brick, and not on the whole mesh.
  bool has_brick() const { return distributed != nullptr || context_.ranks().drivers() > 1; }
  bool solves_mesh() const { return distributed == nullptr && (!has_brick() || bricks_.has_mesh()); }
  /// Returns the points that the atoms' kernels work on.
  MeshBrick stored() const;
  /// Returns how many threads share an atom's stencil when they read the mesh.
  int threads_per_atom() const;
  geryon::Kernel& atom_kernel(const char* name);
  KernelParams mesh_params(int second_start = 0);
  MeshParams solver_params();
  /// Returns whether the atoms are too few to keep the device busy with a thread for each.
  bool is_small() const;
  /// Makes room for the mesh, and brings the influence function and the self force up to date.
  void prepare();
  void prepare_brick();
  void find_self_force();
  /// Spreads the charges, and brings them to the device that solves the mesh, if one does.
  void spread(const Buffer& positions, const Buffer& charges);
  void solve_on_device(Tallies tallies);
  void solve_distributed(Tallies tallies);
  /// Brings the solution to where the atoms' kernels read it.
  FieldMeshes fetch_fields();
  /// Solves for this column of the per-atom tallies and the next, and returns their complex mesh.
  const Buffer& fetch_tally_fields(int column);
  /// Uploads bricks of the host's, of which each two make one complex mesh. Any may be empty.
  void send_bricks(const std::vector<std::vector<double>>& bricks, double factor);
  /// Returns the number of fixed-point steps in a unit of the packed atoms' charge, which is a power of two.
  double steps_per_charge();

  MeshSolver solver_{context_, mesh};
  MeshBricks bricks_{context_};
  std::optional<std::uint64_t> generation_of_bricks_;
  MeshBrick planned_brick_{};
  TermTotals distributed_totals_;
  /// These are the parameters from which the influence function was last computed.
  std::array<double, 13> influence_source_{};
  std::array<double, 6> self_force_{};
  Buffer brick_density_;
  Buffer brick_fields_;
};

}  // namespace mdaccel
