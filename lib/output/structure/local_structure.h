// These are the measures of the structure around each atom.
#pragma once

#include <optional>
#include <vector>

#include "lib/output/atom_columns.h"
#include "lib/output/structure/neighbor_walk.h"

namespace mdaccel {

/// Finds a few numbers for each atom from its neighbors. They are 0 outside the group of the central atoms.
class LocalStructure {
 public:
  /// A thread keeps at most so many nearest neighbors, or counts of neighbors.
  static constexpr int most_kept = 64;

  LocalStructure(const LocalStructure&) = delete;
  LocalStructure& operator=(const LocalStructure&) = delete;
  virtual ~LocalStructure() = default;

  /// Records the stage that fills the columns for the present positions.
  void record();
  AtomColumns& columns() { return columns_; }

 protected:
  LocalStructure(System& system, Neighborhood neighborhood, NeighborWalk::Analysis analysis, int width);

  /// Launches the kernels that fill `results`, which has a row for each owned atom in the host's order.
  virtual void launch(const Buffer& results) = 0;
  /// Returns the atoms' groups for a kernel that tests these bits, or an empty buffer if they are 0.
  const Buffer& groups_for(int group_bits);

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  NeighborWalk walk_;
  const Buffer none_;

 private:
  StepProgram& program_;
  AtomColumns columns_;
};

/// Counts the spheres that touch each sphere.
class TouchingSpheres : public LocalStructure {
 public:
  TouchingSpheres(System& system, Neighborhood neighborhood);

 private:
  void launch(const Buffer& results) override;
};

/// Counts each atom's neighbors, with a column for each span of types.
class Coordination : public LocalStructure {
 public:
  /// Asks that the dot product of two atoms' numbers in some columns of `source` be above a threshold. The source must
  /// be recorded first.
  struct Alignment {
    AtomColumns* source;
    int first_column;
    int columns;
    double threshold;
  };

  Coordination(System& system, Neighborhood neighborhood, const std::vector<TypeSpan>& spans,
               std::optional<Alignment> alignment = std::nullopt);

 private:
  void launch(const Buffer& results) override;

  std::optional<Alignment> alignment_;
  Buffer spans_;
};

/// Finds the centrosymmetry parameter over an even number of nearest neighbors, in the host's units of length squared.
/// It is 0 for an atom with fewer. See kernels/output/structure/centrosymmetry.cl.
class Centrosymmetry : public LocalStructure {
 public:
  Centrosymmetry(System& system, Neighborhood neighborhood, int nearest);

 private:
  void launch(const Buffer& results) override;
};

/// Finds each atom's pattern by common neighbor analysis: 1 for fcc, 2 for hcp, 3 for bcc, 4 for icosahedral and 5 for
/// any other. See kernels/output/structure/common_neighbors.cl.
class CommonNeighbors : public LocalStructure {
 public:
  CommonNeighbors(System& system, const Neighborhood& neighborhood);

 private:
  void launch(const Buffer& results) override;
  void warn_of_crowding();

  int group_bits_;
  Buffer shells_;
};

/// Labels each atom with the lowest ID in its cluster, which is all that chains of neighbors in the group lead to.
class Clusters : public LocalStructure {
 public:
  Clusters(System& system, const Neighborhood& neighborhood);

 private:
  void launch(const Buffer& results) override;
  /// Takes the labels that other ranks have found, and returns whether any rank's have changed.
  bool take_remote_labels(const Buffer& ids);

  int group_bits_;
  Buffer parents_;
  Buffer drops_;
  Buffer labels_;
};

}  // namespace mdaccel
