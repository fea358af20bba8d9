#pragma once

#include "lib/forces/kspace/distributed_mesh.h"
#include "lib/forces/kspace/kspace_force.h"

namespace mdaccel {

struct PppmSettings {
  std::array<int, 3> size{};
  /// Of the B-splines, from 2.
  int order = 0;
  /// Forces are the potential's slope, and not a field of their own. It needs a box without tilts.
  bool is_analytic = false;
  /// How many aliases each way the influence function sums over.
  std::array<int, 3> aliases{};
  /// The points that a stencil may touch before it is wrapped into the mesh.
  std::array<int, 3> lowest{};
  std::array<int, 3> highest{};
  /// A factor on the influence function.
  double strength = 1;
  /// Of analytic differentiation: a factor on the slope along z, and on the self force's wave number there.
  double z_slope_factor = 1;
};

/// Particle-particle particle-mesh Ewald.
class Pppm : public KSpaceForce {
 public:
  using KSpaceForce::KSpaceForce;

  TermTotals totals() override { return distributed != nullptr ? distributed_totals_ : KSpaceForce::totals(); }

  PppmSettings mesh;
  /// Without it, the ranks add up their charges and each solves the whole mesh.
  DistributedMesh* distributed = nullptr;

 private:
  void sum_kspace(const Work& earlier, const Buffer& positions, Buffer& forces, ForceUpdate update,
                  Tallies tallies) override;
  geryon::FftShape shape() const { return {mesh.size, context_.format().precision == Precision::full}; }
  geryon::Kernel& atom_kernel(const char* name);
  geryon::Kernel& kspace_kernel(const char* name) {
    return context_.unitless_kernel(name, "kernels/forces/kspace/pppm_solve.cl");
  }
  KernelParams mesh_params();
  void prepare();
  void make_room();
  void spread(const KernelParams& box, const KernelParams& grid, const Buffer& positions, const Buffer& charges,
              Buffer& faults);
  void update_influence();
  std::array<int, 3> stored_size() const;
  void solve_whole(const KernelParams& box, const KernelParams& grid, Tallies tallies);
  void solve_distributed(Tallies tallies);
  /// Sends two bricks of potentials as one complex field. Either may be empty.
  void send_bricks(Buffer& field, const std::vector<double>& first, const std::vector<double>& second, double factor);
  double steps_per_charge();
  void tally_atoms(const KernelParams& box, const KernelParams& grid, const Buffer& positions);

  geryon::FftShape allocated_;
  std::size_t points_cleared_ = 0;
  TermTotals distributed_totals_;
  geryon::HostBuffer host_density_;
  int order_of_splines_ = 0;
  /// What the influence function was worked out from.
  KernelParams influence_source_;
  std::array<double, 6> self_force_{};
  BlockSums self_force_sums_{context_};
  Buffer splines_;
  Buffer influence_;
  Buffer density_;
  Buffer spectrum_;
  std::array<Buffer, 2> fields_;
};

}  // namespace mdaccel
