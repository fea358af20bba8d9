#pragma once

#include "compute_chunk_atom.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/host/ranks/carried_rows.h"
#include "lib/output/chunks/chunk_table.h"
#include "lib/output/chunks/spatial_bins.h"

namespace mdaccel::lammps {

/// This is compute chunk/atom. The CPU style keeps the number of chunks, their bins, their volumes and their locks, for
/// the styles on both sides. Only the assignment of atoms is made on the device.
class ChunkAtom : public PerAtomOnDevice<LAMMPS_NS::ComputeChunkAtom>, public KeepsAtomResults {
 public:
  using PerAtomOnDevice::PerAtomOnDevice;

  /// Returns the compute with this ID if it assigns atoms on the device, and else null.
  static ChunkAtom* on_device(LAMMPS* lmp, const DataMaskSurvey& survey, const char* id);

  void setup() override;
  void atoms_have_changed_ranks() override;
  double compute_scalar() override;
  bool can_run_with(const DataMaskSurvey& survey) const override;
  DataMask data_mask(const DataMaskSurvey& survey) const override;
  Value atom_value(Sampler& sampler, int column) override;

  /// Stands in for setup_chunks, and returns the number of chunks. If that is found anew, the host may have to wait.
  int count(Sampler& sampler);
  /// Stands in for compute_ichunk, and returns each atom's chunk from 1, or 0.
  Value ids(Sampler& sampler);
  /// Does both, for the atoms of a group, or for all with 0.
  Chunks chunks(Sampler& sampler, int group_bits) { return {count(sampler), ids(sampler), group_bits}; }

  /// Returns a factor on the device to which the chunks' volumes are proportional while their number is locked.
  Value volume_scale();
  /// Fits the volumes to LAMMPS's box if they follow it, and returns that factor for the same box.
  double fit_volumes();
  /// Brings IDs that the device has stored for a window to the CPU style.
  void return_ids(Sampler& sampler);
  /// Runs `work`, in which the CPU style finds no atoms, and takes this step's chunks to be known already.
  void without_atoms(const std::function<void()>& work);

 private:
  struct OnDevice;

  std::vector<std::string> atom_inputs() const override;
  OnDevice& state(Sampler& sampler);
  bool is_setup_due();
  bool volumes_follow_box();
  /// Has the CPU style set up its chunks for atoms that have these IDs.
  void set_up_for(const std::vector<int>& ids);
  SpatialBins bins();
  /// Records the atoms' choices, unless this step has them already.
  void choose(Sampler& sampler);
  Value assigned_ids(Sampler& sampler);
};

/// Returns the word, such as `c_ID[2]`, for an entry in the list of inputs that several CPU styles keep.
std::string word_of_input(int kind, const std::string& id, int index);

}  // namespace mdaccel::lammps
