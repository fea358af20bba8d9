#pragma once

#include <optional>
#include <vector>

#include "lib/output/structure/local_structure.h"

namespace mdaccel {

/// Finds Steinhardt's bond-orientational order parameters; see kernels/output/structure/bond_order.cl.
///
/// The columns are Q_l for each degree, then W_l and the normalized W_l if they are wanted, and then the real and
/// imaginary parts of one degree's normalized q_lm, from m = -l to l.
class BondOrder : public LocalStructure {
 public:
  /// A thread keeps a sum for each harmonic, and that takes memory for all the threads that a device can hold.
  static constexpr int most_harmonics = 256;

  /// Says which parameters are wanted.
  struct Settings {
    std::vector<int> degrees;
    /// This is the number of nearest neighbors, or 0 for all within reach.
    int nearest = 0;
    bool has_w = false;
    bool has_w_hat = false;
    /// This is the index of the degree whose components are wanted.
    std::optional<int> components_of;
    /// For each degree, these are the Wigner 3j symbols with m1 <= 0 <= m2 <= m3, each times the number of its
    /// equivalents. The orders ascend, and m1 is the slower. They are needed only for the W_l.
    std::vector<double> weights;

    /// Returns the number of harmonics with m >= 0 that the distinct degrees have.
    int harmonics() const;
    /// Returns the number of columns.
    int width() const;
  };

  BondOrder(System& system, Neighborhood neighborhood, Settings settings);

 private:
  void launch(const Buffer& results) override;

  Settings settings_;
  int highest_degree_;
  Buffer table_;
  Buffer numbers_;
};

}  // namespace mdaccel
