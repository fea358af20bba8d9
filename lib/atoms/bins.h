#pragma once

#include "lib/atoms/atoms.h"
#include "lib/atoms/periodic_ghosts.h"
#include "lib/core/prefix_sum.h"
#include "lib/domain/domain.h"

namespace mdaccel {

/// Holds the neighbor bins, and runs the counting sort that puts atoms and periodic ghosts into them; see
/// kernels/atoms/sort.cl.
class Bins {
 public:
  /// Names the buffers that a sort fills in beside the atoms' own arrays.
  struct Results {
    /// Gets the PosType of each atom, and room for those of the ghosts.
    Buffer& postypes;
    /// Gets the same room, and is used as scratch memory.
    Buffer& spare_postypes;
    /// Gets the new place of each atom, in the old order.
    Buffer& new_index;
  };

  Bins(Context& context, Atoms& atoms, PeriodicGhosts& ghosts)
      : context_(context), atoms_(atoms), ghosts_(ghosts), prefix_sum_(context) {}

  /// Lays the bins over the domain, for the planned number of atoms. Throws if the present one is past a size limit.
  void lay_out(const Domain& domain);
  /// Has the bins suit a shorter cutoff than the domain's, in the host's length units, or the domain's again for 0.
  void refine_for(double cutoff, const Domain& domain);
  bool is_refined() const { return usual_cutoff_ > 0; }
  /// Sorts the atoms by bin, and makes their periodic ghosts. Returns false, with nothing sorted, if wrapping leaves an
  /// atom outside the box or finds that a kernel has raised a fault.
  bool sort(const Domain& domain, Wrap wrap, Haste haste, const Results& results);

  const BinGrid& grid() const { return grid_; }
  /// Holds the first packed atom of each bin: a table for the owned atoms, and then one for the ghosts.
  const Buffer& starts() const { return bin_starts_; }
  /// Holds each packed atom's own bin if distant bins share storage, and is empty otherwise.
  const Buffer& true_bins() const { return true_bins_; }

 private:
  geryon::Kernel& sort_kernel(const char* name);
  void count_in_bins(const Domain& domain, Wrap wrap);
  /// The two tables of bins are followed by a zero, the flag for a stray atom, and another zero. So the last three
  /// prefix sums are the total, the total, and the total plus the flag.
  static constexpr int tail_size = 3;
  int tail_start() const { return 2 * grid_.stored_bins() + 1; }
  /// Sets the count to what count_in_bins has found, and returns false if that has raised its flag.
  bool wait_for_count();
  /// Sets the count to a little more than the last sort needed.
  void guess_count();
  void move_into_order(const Domain& domain, const Results& results);

  Context& context_;
  Atoms& atoms_;
  PeriodicGhosts& ghosts_;
  PrefixSum prefix_sum_;
  BinGrid grid_;
  double usual_cutoff_ = 0;
  KernelParams geometry_;
  KernelParams lattice_;
  KernelParams grid_params_;
  /// This counts the packed atoms: owned atoms, remote ghosts and periodic ghosts, spare ones included.
  int count_ = 0;
  /// The last sort needed at least so many.
  int needed_ = 0;

  Buffer bin_counts_;
  Buffer bin_starts_;
  Buffer true_bins_;
  Buffer spare_velocities_;
  Buffer spare_host_index_;
};

}  // namespace mdaccel
