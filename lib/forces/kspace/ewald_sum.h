#pragma once

#include <vector>

#include "lib/forces/kspace/kspace_force.h"

namespace mdaccel {

/// Computes the k-space part of the Ewald sum directly, for Coulomb's constant C, the volume V and g = g_ewald:
///   S(k) = sum_j q_j exp(i k.r_j),  phi(k) = (4 pi C / V) exp(-k^2 / (4 g^2)) / k^2
///   E = (1/2) sum_{k != 0} phi(k) |S(k)|^2
///   F_j = q_j sum_{k != 0} phi(k) k Im[exp(i k.r_j) conj(S(k))]
/// The host chooses g and the k-vectors. Its error estimates are those of Kolafa and Perram, Molecular Simulation, 9,
/// 351 (1992), and Petersen, J Chem Phys, 103, 3668 (1995).
class EwaldSum : public KSpaceForce {
 public:
  /// Gives a k-vector as its numbers of periods along the box's three edges.
  using KVector = std::array<int, 3>;

  using KSpaceForce::KSpaceForce;

  /// Sets the k-vectors to sum over. The list holds only one of each pair k and -k.
  void set_kvectors(std::vector<KVector> kvectors);
  /// The host chooses the k-vectors by the box.
  bool reads_host_box() const override { return true; }

 private:
  void sum_kspace(const Work& earlier, const Buffer& positions, Buffer& forces, ForceUpdate update,
                  Tallies tallies) override;
  void sum_sets(const Buffer& positions, const ChargeSets& charges, BlockSums& interaction) override;
  geryon::Kernel& kernel(const char* name);
  /// Locates these charges, and leaves their structure factors over all ranks in `factors`.
  void sum_factors(const KernelParams& launch, const Buffer& positions, const Buffer& charges, Buffer& factors);

  std::vector<KVector> kvectors_;
  Buffer kvector_list_;
  Buffer located_;
  Buffer factors_;
  Buffer factors_of_ranks_;
  std::array<Buffer, CHARGE_SETS> factors_of_sets_;
  Buffer potentials_;
};

}  // namespace mdaccel
