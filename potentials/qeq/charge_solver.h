#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "lib/neighbor/neighbor_list.h"

namespace mdaccel {

/// Describes a charge equilibration. Energies are in eV and lengths in Angstroms. Vectors go by type, from 0.
struct ChargeModel {
  /// These are the electronegativity, the self-Coulomb energy and the shielding.
  std::vector<double> chi, eta, gamma;
  double taper_start = 0;
  double cutoff = 0;
  double tolerance = 0;
  int most_iterations = 0;
  /// This is 0 for all atoms.
  int group_bits = 0;
  /// An atom outside the group stands in each of QEq's two systems with this share of its charge.
  std::array<double, 2> outside_shares{};
  /// These two make the model ACKS2. The range of a pair is the mean of its types'.
  std::optional<double> softness;
  std::vector<double> ranges;
};

/// Finds the charges of QEq or ACKS2 by conjugate gradients, and puts them into the atoms' own array.
///
/// A lone rank takes the whole solve in one launch if its device allows that, and the host does not wait for it at all.
/// Otherwise the host launches as many iterations as the last solve took, before it looks. All ranks must make the same
/// calls.
class ChargeSolver {
 public:
  /// Names the fields in which each atom keeps its last solutions, the latest first. They are s and t for QEq, and q
  /// and u for ACKS2. Each row has `width` accums, and at least 4.
  struct Histories {
    AtomArray& first;
    AtomArray& second;
    int width;
  };
  /// Gives the host's ghosts their owners' rows, each of two numbers, in the host's order.
  using ToGhosts = std::function<void(double* rows)>;
  /// Describes the solves so far.
  struct Outcome {
    /// These are of the last solve's two systems, and count the product with the guess.
    std::array<int, 2> iterations;
    /// So many solves have run out of iterations since the last call, of which the last was on this step.
    int failures;
    std::int64_t step_of_failure;
  };

  ChargeSolver(Context& context, Atoms& atoms, PackedAtoms& packed, Histories histories, ToGhosts to_ghosts);

  /// Takes the model. The call must be repeated after each load of the atoms.
  void set_model(ChargeModel model);
  /// Takes the list that has just been built, which must last until the next call.
  void follow_rebuild(const NeighborList& list);
  /// Fits the preconditioner to the present positions. That pays after atoms have moved far without a rebuild.
  void renew_preconditioner();
  /// Declares that recorded work will call `solve`.
  void expect_solve();
  /// Launches a solve. `field` has the potential of an external field at each atom, in eV per charge, or is null.
  void solve(AtomArray* field);
  /// Waits for the launched solves, and describes them.
  Outcome outcome();

 private:
  /// Says what one launch of the kernel `iterate` does; see iteration.cl.
  enum class Span { one_phase, all_in_one_block, all_by_tickets };

  bool is_acks2() const { return model_.softness.has_value(); }
  /// Returns whether the preconditioner is the approximate inverse. Doubles take LAMMPS's own.
  bool has_inverse() const { return !is_acks2() && context_.format().precision != Precision::full; }
  Span span() const;
  /// Returns into how many chunks a phase with so many threads is cut.
  int chunks_for(std::size_t threads) const;
  KernelParams launch_params() const;
  geryon::Kernel& kernel(const char* name, const char* file);
  const Buffer& groups();
  void make_room();
  /// Fills in the remote ghosts' rows of a vector, if there are any such ghosts on any rank.
  void share(Buffer& vector);
  void launch_iterate(int phase, int blocks);
  void take_phase(int phase);
  void iterate_phase_by_phase();

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  Histories histories_;
  ToGhosts to_ghosts_;
  ChargeModel model_;
  const NeighborList* list_ = nullptr;
  /// This is laid out for the precision of the last model.
  std::optional<Scalars> state_;
  bool state_is_of_floats_ = false;
  int failures_seen_ = 0;
  int last_iterations_ = 1;
  /// With ghosts from the host, this is the host's copy of AtomOrder::host_index.
  std::vector<int> host_index_;
  const Buffer none_;

  /// The kernels' arguments have these names.
  Buffer of_type_, of_types_;
  Buffer matrix_, word_counts_, couplings_, coupling_counts_;
  Buffer nearest_, inverse_columns_, inverse_values_;
  Buffer hardness_, x_, r_, y_, p_, w_;
  Buffer chunk_sums_, own_sums_, sums_of_ranks_, counters_;
};

}  // namespace mdaccel
