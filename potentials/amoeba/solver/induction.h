#pragma once

#include <vector>

#include "potentials/amoeba/mesh/meshes.h"

namespace mdaccel {

/// Finds an Amoeba's induced dipoles, and adds their energy and forces to the ledgers. It only launches, and never
/// waits. All ranks must make the same calls.
class Induction {
 public:
  Induction(Context& context, AmoebaSites& sites, AmoebaMeshes& meshes);

  /// Takes up the sites' model, which must have polarization. Earlier dipoles are kept if they still fit.
  void follow_model();
  /// Makes room, after the sites have.
  void prepare();
  /// Finds the permanent fields, after the permanent mesh. So it does the dipoles, if those need no iterations.
  void start();
  /// Returns whether the dipoles take passes of conjugate gradients.
  bool iterates() const { return settings().method == InductionSettings::Method::mutual; }
  /// Takes one such pass, which idles if the solve is done.
  void take_pass();
  /// Adds the energy and the forces of the dipoles, once any solve is done.
  void finish();

  /// Returns the last dipoles of every ID from 0 on, as eight numbers: u_d, padding, u_p and padding. The settings must
  /// say that they are watched.
  std::vector<double> dipoles_by_id();

 private:
  const InductionSettings& settings() const { return sites_.model().induction; }
  int order() const { return order_of(sites_.model().polarization); }
  int series_order() const { return static_cast<int>(settings().series_weights.size()) - 1; }
  std::size_t twin_bytes() const { return 8 * context_.format().real_bytes(); }
  /// Launches a kernel that takes `more` after the kinds and the places.
  template <typename... More>
  void launch(const char* name, const char* file, std::size_t threads, const More&... more);
  void predict();
  /// Stores the dipoles for all ranks, and finds their mesh.
  void take_dipoles();
  /// Multiplies the direction by the matrix, and leaves its mesh in `potential`.
  void multiply(Buffer& potential);
  void add_mutual_forces(const Buffer& potential, const Buffer& sources, const Buffer& receivers);

  Context& context_;
  AmoebaSites& sites_;
  AmoebaMeshes& meshes_;
  /// The history has room for so many steps and bytes, and holds `remembered_` steps.
  int depth_ = 0;
  std::size_t history_bytes_ = 0;
  int remembered_ = 0;
  const Buffer none_;

  /// The kernels' arguments have these names.
  Buffer couplings_, close_couplings_, fields_, solution_, residual_, image_, course_;
  Buffer weights_, series_, history_, products_, potential_;
  SharedRows direction_, induced_, dipoles_, block_sums_;
  /// These are the meshes of the series' terms.
  std::vector<Buffer> series_potentials_;
};

}  // namespace mdaccel
