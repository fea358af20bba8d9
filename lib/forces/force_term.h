#pragma once

#include <array>
#include <functional>

#include "lib/atoms/packed_atoms.h"
#include "lib/core/block_sums.h"
#include "lib/forces/force_update.h"

namespace mdaccel {

enum class Tallies { none, totals, per_atom };

/// Sums over blocks need one launch, so only a loop without tallies can be split.
inline OverlappedLaunch::Split split_for(Tallies tallies) {
  return tallies == Tallies::none ? OverlappedLaunch::Split::allowed : OverlappedLaunch::Split::forbidden;
}

struct TermTotals {
  double energy = 0;
  std::array<double, 6> virial{};
  /// Of charged pairs; not part of `energy`.
  double coulomb_energy = 0;
};

/// One part of the force field.
class ForceTerm {
 public:
  using Work = std::function<void()>;

  ForceTerm(Context& context, Atoms& atoms, PackedAtoms& packed) : context_(context), atoms_(atoms), packed_(packed) {}
  ForceTerm(const ForceTerm&) = delete;
  ForceTerm& operator=(const ForceTerm&) = delete;
  virtual ~ForceTerm() = default;

  /// Whether remote atoms get forces and tallies too.
  virtual bool reaches_remote() const { return false; }
  int receivers() const { return reaches_remote() ? atoms_.total() : atoms_.owned(); }
  /// Sets `forces`, or adds to them.
  virtual void compute(Buffer& forces, ForceUpdate update, Tallies tallies) = 0;
  /// Adds to the forces that `earlier` queues. Part of the term may run beside that, so it must not change the atoms.
  virtual void add_after(const Work& earlier, Buffer& forces, Tallies tallies) {
    earlier();
    compute(forces, ForceUpdate::add, tallies);
  }

  /// Adds what totals() will read, so that a caller can wait for several terms at once.
  virtual void list_sums(std::vector<BlockSums*>& sums) { sums.push_back(&block_tallies_); }
  /// These give the results of the last compute with tallies.
  virtual TermTotals totals();
  /// TALLY_COUNT numbers for each receiver, in the host's order.
  const Buffer& atom_tallies() const { return atom_tallies_; }
  /// Follows a compute with tallies for each atom: those of other ranks' atoms go to their owners.
  void return_atom_tallies();
  /// Adds to arrays in the host's order, the second with six values for each atom. Either may be null.
  void add_atom_tallies(double* energies, double* virials);

 protected:
  /// Empty unless they are wanted.
  const Buffer& room_for_atom_tallies(Tallies tallies);
  const Buffer& room_for_totals(Tallies tallies, std::size_t threads, int columns);
  std::size_t tally_bytes() const { return TALLY_COUNT * context_.format().accum_bytes(); }
  std::size_t vector_bytes() const { return 3 * context_.format().accum_bytes(); }

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  BlockSums block_tallies_{context_};
  Buffer atom_tallies_;
  bool has_atom_tallies_ = false;
  const Buffer none_;
};

}  // namespace mdaccel
