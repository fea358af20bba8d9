#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "lib/many_body_force.h"
#include "lib/neighbor_list.h"
#include "lib/pair_potential.h"
#include "lib/verlet.h"

namespace mdaccel {

struct PairTotals {
  double energy = 0;
  std::array<double, 6> virial{};
};

/// One pair potential on the device, with its own neighbor list.
class PairForce {
 public:
  PairForce(Context& context, Atoms& atoms, Sites& sites);

  NeighborList& list() { return list_; }
  /// Null unless the potential is a many-body one.
  ManyBodyForce* bonds() { return bonds_ ? &*bonds_ : nullptr; }
  /// Follows a sort.
  void rebuild();
  /// Must be repeated when the context's length unit changes.
  void set_potential(const Potential& potential);
  /// With ghosts from the host, a field pass hands this the atoms' values, to fill in the ghosts'.
  void on_field_exchange(std::function<void(double*)> exchange) { exchange_field_ = std::move(exchange); }

  /// Sets `forces`, or adds to them, and then carries out `stage`. If that opens a step, the forces are not stored.
  void compute(Buffer& forces, bool adds, Tallies tallies, const VerletStage& stage = {});

  /// Sets `forces`. False if one of them is too large for a float.
  bool compute_if_it_fits(Buffer& forces, Tallies tallies);

  /// These give the results of the last compute with tallies.
  PairTotals totals();
  /// Adds to arrays in the host's order, the second with six values for each atom. Either may be null.
  void add_atom_tallies(double* energies, double* virials);
  /// TALLY_COUNT numbers for each atom, in the host's order.
  const Buffer& atom_tallies() const { return atom_tallies_; }
  bool field_left_its_range();

  /// Of the last field pass, for the owned atoms in the host's order.
  const std::vector<double>& fields();
  const std::vector<double>& densities();

 private:
  geryon::Kernel& loop_kernel(const char* name, const char* formula, const char* file, bool reads_field, bool tallies);
  Record launch_record(bool adds, bool stores, Tallies tallies) const;
  void compute_field(const Record& launch, Tallies tallies, const VerletStage& stage);
  double loop_bytes() const;

  Context& context_;
  Atoms& atoms_;
  Sites& sites_;
  NeighborList list_;
  Potential potential_;
  bool parameters_are_uniform_ = false;
  Buffer parameters_;
  Buffer type_parameters_;
  Buffer tables_;

  std::optional<ManyBodyForce> bonds_;
  BlockSums block_tallies_;
  Buffer atom_tallies_;
  Buffer overflowed_;

  std::function<void(double*)> exchange_field_;
  std::vector<double> host_field_;
  std::vector<double> host_densities_;
  AtomArray field_;
  AtomArray densities_;
  Buffer own_energies_;
  Buffer out_of_range_;
};

}  // namespace mdaccel
