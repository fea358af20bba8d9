#pragma once

#include "lib/forces/pair/scattering_pair_force.h"
#include "potentials/snap/snap.h"
#include "potentials/snap/snap_programs.h"

namespace mdaccel {

/// Computes a SnapPotential. For one chunk of atoms after the other, kernels expand each atom's neighbor density, find
/// the adjoint of that expansion, and scatter the forces. The pair loop gathers those. No atom needs another's
/// expansion, so ranks exchange only positions and forces.
class SnapForce : public ScatteringPairForce {
 public:
  SnapForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  void set_potential(const Potential& potential, const RulesFor& rules_for) override;
  ScatteredSums& scattered() override { return scattered_; }
  const Buffer& neighbor_counts() override { return candidates_.counts(); }
  void list_sums(std::vector<BlockSums*>& sums) override { sums.insert(sums.end(), {&block_tallies_, &own_tallies_}); }

 private:
  /// Holds a Contraction on the device, with a kernel for each pass.
  struct DeviceContraction {
    std::vector<std::pair<Contraction::Pass, SnapProgram>> passes;
    int item_count = 0;
    Buffer tasks, sections, coefficients, items, weights, components;
  };

  void upload(DeviceContraction& to, const Contraction& plan, const SnapProgram& program);
  /// Fits the kernels and their tables to a model.
  void generate(const SnapModel& model);
  void build_lists(Haste haste) override;
  /// Chooses the size of a chunk, and makes room for one.
  void make_room();
  void launch_passes(const Request& request) override;

  /// Returns how many threads a kernel with so many tasks has for so many atoms.
  static std::size_t threads_for(int atoms, int tasks);
  /// Launches a kernel for the present chunk, with its SnapLaunch before the other arguments, and the status after.
  template <typename... Arguments>
  void launch(geryon::Kernel& kernel, int tasks, const Buffer& status, const Arguments&... arguments);
  /// Launches the passes of a contraction. The arguments follow its own.
  template <typename... Arguments>
  void contract(const DeviceContraction& plan, const Arguments&... arguments);
  /// Returns the kernel of a program that reads the pairs' parameters, with one more switch.
  geryon::Kernel& with_parameters(const SnapProgram& program, std::pair<const char*, int> setting);
  void find_neighbors();
  /// Leaves the slopes of a model that is not linear among the values, and the parts of its energy.
  void find_beta();
  void find_adjoint(Tallies tallies);
  void scatter_forces(Tallies tallies, const Buffer& block_tallies);

  ScatteredSums scattered_;
  NeighborList candidates_;
  BlockSums own_tallies_;
  /// The kernels and tables are for this model, in this precision.
  SharedSnapModel model_;
  Precision precision_ = Precision::mixed;
  SnapLaunch chunk_{};
  int chunk_size_ = 0;
  int entries_ = 0, groups_ = 0;
  /// So many threads share an atom's neighbors in the last pass.
  int lanes_ = 1;

  SnapProgram neighbor_program_, mapping_program_, density_program_, layer_program_, share_program_, force_program_;
  DeviceContraction adjoint_, bispectrum_;
  /// The kernels' arguments have these names. Those of the second line hold one chunk.
  Buffer element_of_type_, layer_weights_, constants_;
  Buffer elements_, ends_, neighbors_, points_, weights_, u_, y_, values_;
};

}  // namespace mdaccel
