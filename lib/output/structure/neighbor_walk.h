#pragma once

#include <functional>
#include <optional>

#include "kernels/output/structure/records.h"
#include "lib/system/system.h"

namespace mdaccel {

/// Says on which positions LAMMPS builds a compute's list: at each rebuild, or at the compute's first use after one.
enum class ListedAt { rebuild, first_use };

/// Says which neighbors an analysis sees. Lengths are in the host's units.
struct Neighborhood {
  /// These are the rules of LAMMPS's list for the compute. No bonded partner is weighted.
  ListRules list;
  ListedAt listed_at = ListedAt::first_use;
  /// This returns whether the host has used the compute on the step of the last rebuild.
  std::function<bool()> was_used_at_rebuild = [] { return false; };
  double skin = 0;
  /// This is true if atoms may move by more than half the skin between rebuilds.
  bool may_be_outrun = false;
  /// Only listed atoms that are nearer than this count. It must not exceed the longest pair cutoff.
  double reach = 0;
  /// These are the bits of the groups that the central atoms and their neighbors must be in, or 0 for all atoms.
  int center_groups = 0;
  int neighbor_groups = 0;

  /// Returns whether the list ends short of the reach for some pair of types, so that it matters when it was built.
  bool has_short_pairs() const;
};

/// Takes an analysis through each atom's neighbors; see kernels/output/structure/walk.h. It reads a pair term's list if
/// one holds the same neighbors as LAMMPS's would, and otherwise searches the bins.
class NeighborWalk {
 public:
  /// Says how an atom's neighbors are shared: among several threads, or not at all. With `nearest`, one thread looks
  /// for only the few that are nearest.
  enum class Threads { several, one, nearest };
  /// Names the file of an analysis, and gives the values of the macros that it needs.
  struct Analysis {
    const char* file;
    Threads threads;
    int columns = 0;
    int nearest = 0;
    int harmonics = 0;
  };
  /// Holds the AnalysisArrays, any of which may be empty.
  struct Arrays {
    const Buffer& table;
    const Buffer& numbers;
    const Buffer& integers;
    const Buffer& results;
  };

  NeighborWalk(System& system, Neighborhood neighborhood, Analysis analysis);

  /// Launches the analysis with its parameters, from within a stage. All ranks must call it together.
  void launch(const KernelParams& parameters, const Arrays& arrays);
  /// Returns the WalkLaunch for a later pass that looks at other central atoms.
  KernelParams launch_params(int center_groups) const { return launch_params(center_groups, nullptr); }

 private:
  KernelParams launch_params(int center_groups, const NeighborList* list) const;
  /// Returns how far apart two atoms that count can have been at the last rebuild.
  double search_radius() const;
  bool can_serve(const NeighborList& list) const;
  const NeighborList* find_list() const;
  /// Brings what a search of the bins needs up to date with the last sort, and returns the PosTypes that it judges by.
  const Buffer& prepare_search(const Buffer& postypes, const Buffer& ids);

  System& system_;
  Context& context_;
  Neighborhood around_;
  Analysis analysis_;
  int threads_per_atom_ = 1;
  std::optional<std::uint64_t> sorts_at_search_;
  std::optional<Precision> precision_of_cutoffs_;
  Buffer cutoffs_squared_;
  Buffer exclusions_;
  Buffer packed_ids_;
  Buffer listed_postypes_;
};

}  // namespace mdaccel
