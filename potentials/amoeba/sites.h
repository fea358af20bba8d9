#pragma once

#include <functional>
#include <memory>

#include "lib/forces/force_term.h"
#include "lib/neighbor/neighbor_list.h"
#include "potentials/amoeba/amoeba.h"

namespace mdaccel {

/// Holds an array with equally many bytes for each rank, of which each rank writes its own part.
class SharedRows {
 public:
  explicit SharedRows(Context& context) : context_(context) {}

  /// Makes room, and may drop the contents.
  void reserve(std::size_t bytes_of_rank);
  /// Fills in the other ranks' parts. All ranks must call it together.
  void share();
  const Buffer& operator*() const { return rows_; }

 private:
  Context& context_;
  std::size_t bytes_of_rank_ = 0;
  Buffer rows_, spare_;
};

/// Keeps the sites of an Amoeba on the device: their tables, their rows, their neighbors and their ledgers; see
/// records.cl. Since every rank has a row for every atom, it does not matter who supplies the ghosts.
///
/// All ranks must make the same calls, apart from set_model and sort_neighbors.
class AmoebaSites {
 public:
  AmoebaSites(Context& context, Atoms& atoms, PackedAtoms& packed);

  void set_model(std::shared_ptr<const Amoeba> model);
  const Amoeba& model() const { return *model_; }
  /// Takes the neighbors from a list that has just been built.
  void sort_neighbors(const NeighborList& list, Haste haste);

  /// Counts the rows, and makes room for a step.
  void prepare();
  /// Launches the kernels that orient the sites, pick their near neighbors and clear their ledgers.
  void start_step();
  /// Waits for the launches so far, and returns the progress of all ranks. The device goes on with `meanwhile`.
  AmoebaProgress look(const std::function<void()>& meanwhile);
  /// Makes room for longer rows of near neighbors, with which the step must start again.
  void grow(int longest);
  /// Turns the ledgers into forces; see ForceTerm::compute.
  void collect_forces(Buffer& forces, ForceUpdate update);
  /// Adds up the ledgers and so many tallies of the mesh; see sum_ledgers in sites.cl.
  void sum_ledgers(int mesh_rows, const Buffer& mesh_tallies, const Buffer& block_sums);

  /// Returns a kernel whose threads share atoms, and which may read a mesh with splines of this order.
  geryon::Kernel& kernel(const char* name, const char* file, int order);
  /// Launches a kernel that takes `more` after the AmoebaLaunch and the progress.
  template <typename... More>
  void launch(geryon::Kernel& kernel, std::size_t threads, const More&... more) {
    kernel({threads}, params_, progress_, more...);
  }
  /// Launches a loop over the near neighbors, which takes `more` after the sites and their places.
  template <typename... More>
  void launch_near(geryon::Kernel& kernel, const More&... more) {
    launch(kernel, loop_threads(), near, near_counts, scales, sites, *places, more...);
  }

  const KernelParams& params() const { return params_; }
  const Buffer& progress() const { return progress_; }
  int ids() const { return ids_; }
  std::size_t owned() const { return atoms_.owned(); }
  std::size_t rows_of_rank() const { return rows_of_rank_; }
  std::size_t rows() const { return rows_of_rank_ * context_.ranks().drivers(); }
  /// Returns how many threads a loop has. That is the same on all ranks.
  std::size_t loop_threads() const { return rows_of_rank_ * lanes(); }
  /// Returns how many near neighbors all owned atoms have room for.
  std::size_t near_entries() const { return owned() * near_room_; }

  /// The kernels' arguments have these names.
  Buffer kinds, scales, sites, ledgers;
  Buffer sorted, ends, reduced;
  Buffer near, near_counts, close, close_counts;
  SharedRows places;

 private:
  int lanes() const;
  KernelParams present_params() const;
  geryon::Kernel& site_kernel(const char* name);
  /// Launches a kernel of neighbors.cl.
  template <typename... Arguments>
  void pick(const char* name, const Arguments&... arguments);

  Context& context_;
  Atoms& atoms_;
  PackedAtoms& packed_;
  std::shared_ptr<const Amoeba> model_;
  std::optional<Precision> precision_of_tables_;
  int ids_ = 0;
  std::size_t rows_of_rank_ = 1;
  int listed_room_ = 0;
  int near_room_;
  KernelParams params_;
  geryon::HostBuffer progress_on_host_;

  Buffer progress_, records_, relatives_, local_moments_;
  Buffer rows_of_ids_, packed_rows_, reductions_;
  SharedRows passed_on_;
};

}  // namespace mdaccel
