#pragma once

#include <array>
#include <functional>

#include "lib/atoms/packed_atoms.h"
#include "lib/core/block_sums.h"
#include "lib/forces/force_update.h"

namespace mdaccel {

/// Says which energies and virials a force evaluation computes: none, the totals, or each atom's too.
enum class Tallies { none, totals, per_atom };

/// Returns whether a loop may be split for an overlapped launch. Sums over blocks need one launch, so tallies forbid
/// it.
inline OverlappedLaunch::Split split_for(Tallies tallies) {
  return tallies == Tallies::none ? OverlappedLaunch::Split::allowed : OverlappedLaunch::Split::forbidden;
}

/// Returns the access to an array of forces or torques that such an update takes.
inline Access access_for(ForceUpdate update) { return update == ForceUpdate::add ? Access::modify : Access::overwrite; }

/// Holds a term's energy, and its virial as xx, yy, zz, xy, xz, yz, in the host's energy units.
struct TermTotals {
  double energy = 0;
  std::array<double, 6> virial{};
  /// This is the Coulomb energy of pairs, which is not part of `energy`.
  double coulomb_energy = 0;
};

/// Computes one part of the force field, such as a pair style, a bonded style or a k-space sum.
class ForceTerm {
 public:
  using Work = std::function<void()>;

  ForceTerm(Context& context, Atoms& atoms, PackedAtoms& packed) : context_(context), atoms_(atoms), packed_(packed) {}
  ForceTerm(const ForceTerm&) = delete;
  ForceTerm& operator=(const ForceTerm&) = delete;
  virtual ~ForceTerm() = default;

  /// Returns whether remote ghosts get forces and tallies too.
  virtual bool reaches_remote() const { return false; }
  /// Returns whether the host must know the present box before the term is computed.
  virtual bool reads_host_box() const { return false; }
  /// Returns the number of atoms that get forces and tallies.
  int receivers() const { return reaches_remote() ? atoms_.total() : atoms_.owned(); }
  /// Computes the term, and overwrites `forces` or adds to them as `update` says. They are three accums for each
  /// receiver, in the device's order and the host's units.
  virtual void compute(Buffer& forces, ForceUpdate update, Tallies tallies) = 0;
  /// Calls `earlier`, and adds to the forces that it queues. Part of the term may run beside that work, which therefore
  /// must not change the atoms.
  virtual void add_after(const Work& earlier, Buffer& forces, Tallies tallies) {
    earlier();
    compute(forces, ForceUpdate::add, tallies);
  }

  /// Appends the sums that totals() will read, so that a caller can wait for several terms at once.
  virtual void list_sums(std::vector<BlockSums*>& sums) { sums.push_back(&block_tallies_); }
  /// Returns the totals of the last compute with tallies.
  virtual TermTotals totals();
  /// Returns the last per-atom tallies: TALLY_COUNT accums for each receiver, in the host's order.
  const Buffer& atom_tallies() const { return atom_tallies_; }
  /// Sends the last per-atom tallies of remote ghosts to their owners.
  void return_atom_tallies();
  /// Adds the last per-atom tallies to arrays in the host's order. `virials` has six values for each atom, as xx, yy,
  /// zz, xy, xz, yz. Either may be null.
  void add_atom_tallies(double* energies, double* virials);
  /// Returns the centroid virials that came with the last per-atom tallies: CENTROID_COUNT accums for each receiver, in
  /// the host's order.
  const Buffer& centroid_virials() const { return centroid_virials_; }
  /// Adds those virials to an array of the same layout.
  void add_centroid_virials(double* virials);

  /// If this is set, per-atom tallies come with centroid virials. It is only for terms among more than two atoms, and
  /// for constraints; for the others the two forms of the virial are the same.
  bool tallies_centroids = false;

 protected:
  /// Returns room for the per-atom tallies, or an empty buffer if they are not wanted.
  const Buffer& room_for_atom_tallies(Tallies tallies);
  /// Returns room for the centroid virials, or an empty buffer if they are not wanted.
  const Buffer& room_for_centroid_virials(Tallies tallies);
  /// Returns room for each block's totals, or an empty buffer if they are not wanted.
  const Buffer& room_for_totals(Tallies tallies, std::size_t threads, int columns);
  std::size_t tally_bytes() const { return TALLY_COUNT * context_.format().accum_bytes(); }
  std::size_t centroid_bytes() const;
  std::size_t vector_bytes() const { return 3 * context_.format().accum_bytes(); }

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  BlockSums block_tallies_{context_};
  Buffer atom_tallies_;
  Buffer centroid_virials_;
  bool has_atom_tallies_ = false;
  const Buffer none_;

 private:
  std::size_t rows_for_host(const Buffer& rows, std::size_t row_bytes) const;
};

}  // namespace mdaccel
