#pragma once

#include <array>
#include <vector>

#include "potentials/amoeba/sites.h"

namespace mdaccel {

/// Finds the mesh potentials of an Amoeba's Ewald sums. Each rank spreads the sites of all ranks over whole meshes of
/// its own, so none waits for another's transforms. A term without a mesh costs nothing here, and has no potential.
class AmoebaMeshes {
 public:
  /// Says whether dipoles are the solver's trial, whose work idles once it is done, or count towards the virial.
  enum class Dipoles { trial, final };

  AmoebaMeshes(Context& context, AmoebaSites& sites) : context_(context), sites_(sites) {}

  /// Takes up the sites' model.
  void follow_model();
  /// Starts a step, and finds the potential of the permanent multipoles. Its first part has the multipoles' alpha, and
  /// its second the polarization's.
  void solve_permanent(Tallies tallies);
  /// Puts the potentials of the two sets of dipoles into the two parts of `potential`.
  void solve_dipoles(const Buffer& dipoles, Dipoles role, Buffer& potential);
  void solve_dispersion();

  /// These two return the MeshLayouts.
  KernelParams electric_layout(Dipoles role = Dipoles::final) const;
  KernelParams dispersion_layout() const;
  const Buffer& permanent_potential() const { return permanent_potential_; }
  const Buffer& dispersion_potential() const { return dispersion_potential_; }
  /// These two give the step's tallies so far, as rows of TALLY_COUNT accums. Only the first rank has any.
  int tally_rows() const { return tally_rows_; }
  const Buffer& tallies() const { return tallies_; }

 private:
  /// Describes one convolution; see Convolution in records.cl. A part whose term has no mesh gives 0.
  struct Job {
    std::array<int, 3> size;
    KernelParams layout;
    std::array<const std::optional<EwaldTerm>*, 2> terms;
    bool counts = true;
    std::array<double, 2> squares{};
    double cross = 0, with_permanent = 0;
    bool copies_first = false;
  };

  template <typename... More>
  void spread(const char* kernel, int order, int threads_per_point, const KernelParams& layout, const More&... more);
  void convolve(const Job& job, Buffer& spectrum, Buffer& potential);
  geryon::FftShape shape_of(const std::array<int, 3>& size) const;
  int first_modulus(const std::optional<EwaldTerm>* term) const;

  Context& context_;
  AmoebaSites& sites_;
  bool is_tallying_ = false;
  int tally_rows_ = 0;
  const Buffer none_;
  Buffer inverse_moduli_, density_, tallies_;
  Buffer permanent_spectrum_, spectrum_, permanent_potential_, dispersion_potential_;
};

}  // namespace mdaccel
