#pragma once

#include <array>
#include <memory>
#include <vector>

#include "lib/pair_force.h"

namespace mdaccel {

/// The atoms on the device, and the forces between them.
class System {
 public:
  System(Context& context, HostAtomsSource host);

  Context& context() { return context_; }
  Atoms& atoms() { return atoms_; }
  Sites& sites() { return sites_; }

  /// Adds or drops terms at the end. Those that stay keep their memory.
  void set_term_count(std::size_t count);
  PairForce& term(std::size_t index) { return *terms_.at(index); }

  /// Takes the atoms from the host afresh. Each term then needs its potential and list rules, and the system a rebuild.
  void load(const Region& region);
  /// Sorts the atoms and builds every list; see Sites::sort.
  bool rebuild(bool wraps);

  /// Computes all terms into the atoms' forces, or onto them with `adds`. The last term carries out `stage`.
  void compute_forces(Tallies tallies, bool adds = false, const VerletStage& stage = {});
  /// Computes one term, and adds it to forces in the host's order. False, with nothing added, if a float overflowed.
  bool add_term_to(double* host_forces, std::size_t index, Tallies tallies);

  /// Carries out `stage` with the stored forces.
  void integrate(const VerletStage& stage);
  /// Carries out only the displacement check of `stage`.
  void check_displacement(const VerletStage& stage);
  /// The sum of m v v over some groups, or over all atoms for 0, as xx, yy, zz, xy, xz, yz.
  std::array<double, 6> kinetic_tensor(int group_bits);

 private:
  Context& context_;
  Atoms atoms_;
  Sites sites_;
  std::vector<std::unique_ptr<PairForce>> terms_;
  Buffer block_sums_;
};

}  // namespace mdaccel
