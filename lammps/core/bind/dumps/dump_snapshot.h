#pragma once

#include <map>
#include <memory>

#include "lammps/core/bind/dumps/dump_attributes.h"
#include "lammps/core/bind/dumps/dump_request.h"
#include "lib/output/dumps/frame.h"

namespace mdaccel::lammps {

class DataMaskSurvey;
class Sampler;

/// Holds this rank's rows of one frame of a dump. Once they are chosen, it reads nothing of LAMMPS's or the device's.
class DumpSnapshot {
 public:
  /// Returns whether a snapshot can give all that a dump asks for, in the run that is being planned.
  static bool covers(LAMMPS* lmp, Context& context, const DataMaskSurvey& survey, const DumpRequest& request);

  /// Evaluates the request's computes, fixes and variables on the device, into arrays that the sampler keeps for
  /// `owner`. The host must have caught up.
  DumpSnapshot(LAMMPS* lmp, Sampler& sampler, const void* owner, DumpRequest request);

  /// Returns the memory that the snapshot will hold.
  std::size_t bytes() const;
  /// Copies the columns, and chooses the atoms by the group, the region and the thresholds.
  void take(SnapshotMemory& memory);

  /// Returns the number of rows.
  std::size_t count() const { return chosen_ ? chosen_->size() : owned_; }
  int width() const { return static_cast<int>(columns_.size()); }
  /// Writes `length` rows, from the one at `first` on.
  void fill(std::size_t first, std::size_t length, double* numbers) const;
  /// Writes the ID of each row's atom. The request must sort by those.
  void fill_ids(LAMMPS_NS::tagint* ids) const;
  /// Sorts the rows as LAMMPS would on one rank: by ID for 0, or else by a column from 1, downward if it is negative.
  void sort(int column);

 private:
  void sample(const void* owner);
  const AtomNumber& number_of(const std::string& word);
  int atom_of(std::size_t row) const { return chosen_ ? (*chosen_)[row] : static_cast<int>(row); }
  std::vector<int>& chosen();
  template <typename Test>
  void drop_if(const Test& fails);
  void choose();
  bool place_by_id();

  LAMMPS* lmp_;
  Sampler& sampler_;
  DumpRequest request_;
  Snapshot snapshot_;
  std::size_t owned_;
  std::map<std::string, AtomNumber> numbers_;
  std::vector<const AtomNumber*> columns_;
  const Snapshot::Column* groups_ = nullptr;
  const Snapshot::Column* ids_ = nullptr;
  /// This gives the atom of each row, unless all atoms come in their order.
  std::optional<std::vector<int>> chosen_;
};

}  // namespace mdaccel::lammps
