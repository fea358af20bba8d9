#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "lib/charge_sites.h"
#include "lib/many_body_force.h"
#include "lib/neighbor_list.h"
#include "lib/pair_parameter_table.h"
#include "lib/site_traits.h"
#include "lib/verlet.h"

namespace mdaccel {

/// One pair potential on the device, with its own neighbor list.
class PairForce : public ForceTerm {
 public:
  PairForce(Context& context, Atoms& atoms, Sites& sites);

  NeighborList& list() { return list_; }
  /// Null unless the potential is a many-body one.
  ManyBodyForce* bonds() { return bonds_ ? &*bonds_ : nullptr; }
  /// Follows a sort.
  void rebuild();
  /// Follows the list's rules, and must be repeated when the context's length unit changes.
  void set_potential(const Potential& potential);
  /// Switches to charges off their atoms, which the caller must then set, until the atoms are loaded again. The
  /// potential must be a Coulomb term alone, and cannot carry out a stage.
  ChargeSites& displace_charges();
  /// With ghosts from the host, a field pass hands this the atoms' values, to fill in the ghosts'.
  void on_field_exchange(std::function<void(double*)> exchange) { exchange_field_ = std::move(exchange); }

  /// Needed by a potential that reads velocities or states from the host. It must outlive every compute.
  void set_host(PairHost& host) { host_ = &host; }
  PairTraits traits() const { return potential_->traits(); }
  /// Adds three numbers for each owned atom, of the last compute with ghosts from the host. Without those, torques go
  /// to the atoms' own.
  void add_by_products_to(double* sums) { by_products_.add_to(sums); }

  bool reaches_foreign() const override { return has_displaced_charges(); }
  void compute(Buffer& forces, bool adds, Tallies tallies) override;
  /// The same, and then carries out `stage`. If that opens a step, the forces are not stored.
  void compute(Buffer& forces, bool adds, Tallies tallies, const VerletStage& stage);

  void list_sums(std::vector<BlockSums*>& sums) override;
  bool field_left_its_range();

  /// Of the last field pass, for the owned atoms in the host's order.
  const std::vector<double>& fields();
  const std::vector<double>& densities();

 private:
  geryon::Kernel& loop_kernel(const char* name, const char* formula, const char* file, bool reads_field, bool tallies);
  Record launch_record(bool adds, bool stores, Tallies tallies) const;
  void compute_field(const Record& launch, Tallies tallies, const VerletStage& stage);
  const Buffer& room_for_by_products();
  double loop_bytes() const;
  bool can_overflow() const;
  bool has_displaced_charges() const { return generation_of_displaced_ == atoms_.generation(); }
  void run_loop(Buffer& forces, bool adds, Tallies tallies, const VerletStage& stage);

  NeighborList list_;
  Potential potential_;
  PairParameterTable parameter_table_;
  Buffer parameters_;
  Buffer type_parameters_;
  Buffer tables_;
  Buffer self_energies_;
  ChargeSites displaced_;
  std::optional<std::uint64_t> generation_of_displaced_;

  PairHost* host_ = nullptr;
  SiteTraits site_traits_;
  AtomArray by_products_;

  std::optional<ManyBodyForce> bonds_;

  std::function<void(double*)> exchange_field_;
  std::vector<double> host_field_;
  std::vector<double> host_densities_;
  AtomArray field_;
  AtomArray densities_;
  Buffer own_energies_;
  Buffer out_of_range_;
};

}  // namespace mdaccel
