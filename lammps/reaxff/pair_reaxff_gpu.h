#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lammps/core/pairs/scattering_pair.h"
#include "pair_reaxff.h"
#include "potentials/reaxff/reaxff_force.h"

namespace mdaccel::lammps {

/// Marks a fix or compute that reads the pair style's bonds through ReaxPair::with_bonds_on_host.
struct BondReader {};

/// This is pair_style reaxff.
class ReaxPair : public ScatteringPair<LAMMPS_NS::PairReaxFF> {
 public:
  using ScatteringPair::ScatteringPair;

  void init_style() override;
  void setup() override;

  Potential potential(const PairSlot& slot) override;
  PairForce& place_term(System& system, std::size_t index, int part, const PairPotential& formula) override;
  LoopReads loop_reads() const override { return LoopReads::coefficients; }
  std::string unsupported_reason() const override { return reason_; }

  /// Runs `read` while the CPU style's arrays show the bonds of the last forces, as far as its fixes look at them. The
  /// host must have its ghosts. All ranks must call it together.
  void with_bonds_on_host(const std::function<void()>& read);

 private:
  bool device_can_run() const override { return reason_.empty(); }
  bool lends_list_to_host() const override { return lends_list_; }
  void after_compute(PairForce& term) override;

  std::string find_obstacle();
  /// Returns the least order that a reader wants.
  double least_read_order() const;
  std::vector<ReaxAtomBonds> latest_bonds();
  void show_bonds_to_species();

  std::string reason_;
  bool lends_list_ = false;
  bool has_readers_ = false;
  std::size_t term_index_ = 0;
  /// A resident run loads the atoms anew after its set-up, whose bonds its first step may want.
  std::optional<bigint> step_of_setup_;
  std::vector<ReaxAtomBonds> bonds_of_setup_;
};

}  // namespace mdaccel::lammps
