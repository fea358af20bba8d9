#pragma once

#include "lib/atoms/atoms.h"
#include "lib/atoms/periodic_ghosts.h"
#include "lib/core/prefix_sum.h"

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

  /// Lays the bins over the domain, for the present number of atoms. Throws if that is past a size limit.
  void lay_out(const Domain& domain);
  /// Sorts the atoms by bin, and makes their periodic ghosts. Returns false, with nothing sorted, if wrapping leaves an
  /// atom outside the box or finds that a kernel has raised a fault.
  bool sort(const Domain& domain, Wrap wrap, const Results& results);

  const BinGrid& grid() const { return grid_; }
  /// Holds the first packed atom of each bin: a table for the owned atoms, and then one for the ghosts.
  const Buffer& starts() const { return bin_starts_; }
  /// Holds each packed atom's own bin if distant bins share storage, and is empty otherwise.
  const Buffer& true_bins() const { return true_bins_; }

 private:
  geryon::Kernel& sort_kernel(const char* name);
  bool count_in_bins(const Domain& domain, Wrap wrap);
  void move_into_order(const Results& results);

  Context& context_;
  Atoms& atoms_;
  PeriodicGhosts& ghosts_;
  PrefixSum prefix_sum_;
  BinGrid grid_;
  KernelParams geometry_;
  KernelParams grid_params_;
  /// This counts the packed atoms: owned atoms, remote ghosts and periodic ghosts.
  int count_ = 0;

  Buffer bin_counts_;
  Buffer bin_starts_;
  Buffer true_bins_;
  Buffer spare_velocities_;
  Buffer spare_host_index_;
};

}  // namespace mdaccel
