// AMOEBA is described by Ponder et al., J. Phys. Chem. B 114, 2549 (2010), and HIPPO by Rackers, Silva, Wang and
// Ponder, J. Chem. Theory Comput. 17, 7056 (2021). Lengths are in Angstroms, and energies in kcal/mol.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "lib/forces/pair/pair_potential.h"
#include "potentials/amoeba/records.cl"

namespace mdaccel {

/// Describes one atom. `links` are IDs, or 0 for none, and `multipole` is in the local frame; see records.cl.
struct AmoebaSite {
  int id, kind, group, frame;
  std::array<int, SITE_LINKS> links;
  std::array<double, MULTIPOLE_REALS> multipole;
};

/// Describes a sum that may be split between pairs and a mesh. Either part can be left out.
struct EwaldTerm {
  /// This is not set if the pairs are left out.
  std::optional<double> cutoff;
  /// This is 0 for a plain sum over pairs.
  double alpha = 0;
  /// This is the order of the splines, or 0 if the mesh is left out.
  int order = 0;
};

/// Gives the distances between which a term fades out.
struct TaperedRange {
  double start, cutoff;
};

/// Says how the induced dipoles are found.
struct InductionSettings {
  enum class Method { mutual, extrapolated, direct };
  enum class Predictor { none, gear, always_stable, least_squares };

  Method method = Method::mutual;
  /// The weights of the terms of an extrapolated series, from the direct dipoles on.
  std::vector<double> series_weights;
  /// This is the root mean square residual, in Debye.
  double tolerance = 0;
  int most_iterations = 0;
  bool starts_from_direct = true;
  Predictor predictor = Predictor::none;
  /// This is not set for plain conjugate gradients.
  std::optional<double> preconditioner_cutoff;
  double preconditioner_diagonal = 1;
  double peek = 0;
  /// If this is set, the host may ask for the dipoles.
  bool is_watched = false;
};

/// Holds AMOEBA or HIPPO, with the atoms of all ranks. Terms that are not set are switched off.
struct Amoeba {
  using Kind = SiteKind<double, double, double>;
  using Scales = PairScales<double, double, double>;

  bool is_hippo = false;
  /// This is Coulomb's constant over the dielectric constant.
  double electric = 0;
  /// Sites index this, from 1 on.
  std::vector<Kind> kinds{1};
  std::array<Scales, RELATIONS> scales{};
  std::vector<AmoebaSite> sites;
  /// Each entry is an atom's ID, and that of one of its 1-5 partners.
  std::vector<std::array<int, 2>> fifth_partners;

  std::optional<TaperedRange> buffered, repulsion, transfer;
  double delta = 0, gamma = 0;
  /// This is a matrix over the van der Waals classes, of each well's radius and depth.
  std::vector<std::array<double, 2>> wells;
  int classes = 0;

  std::optional<EwaldTerm> multipole, polarization, dispersion;
  std::array<int, 3> electric_mesh{}, dispersion_mesh{};
  /// This is the square of the sum of all atoms' dispersion coefficients.
  double squared_dispersion_sum = 0;
  InductionSettings induction;

  int type_count = 0;
  double list_cutoff = 0, skin = 0;
  /// This is true if the host may keep its lists after an atom has moved half the skin.
  bool may_outrun_skin = false;

  /// Returns whether the multipoles and the polarization have a mesh with the same alpha. LAMMPS then leaves `electric`
  /// out of that mesh's force of the multipoles on the induced dipoles, and the device follows it.
  bool shares_alpha() const;
  /// Returns the longest cutoff of the terms that need the multipoles' list.
  double near_cutoff() const;
};

/// Returns the order of a term's splines, or 0 if it has no mesh.
inline int order_of(const std::optional<EwaldTerm>& term) { return term ? term->order : 0; }

/// Hands an Amoeba to an AmoebaForce. The pair loop has no part in it.
class AmoebaPotential : public PairPotential {
 public:
  explicit AmoebaPotential(std::shared_ptr<const Amoeba> model) : model_(std::move(model)) {}

  const std::shared_ptr<const Amoeba>& model() const { return model_; }
  const char* formula() const override { return "potentials/pair/no_dispersion.cl"; }
  int type_count() const override { return model_->type_count; }
  double cutoff(int /*center*/, int /*neighbor*/) const override { return model_->list_cutoff; }
  KernelParams pair_parameters(int /*center*/, int /*neighbor*/, const NumberFormat& format) const override {
    return format.reals({0});
  }

 private:
  std::shared_ptr<const Amoeba> model_;
};

/// Holds what the device keeps by atom ID, in the layout of records.cl.
struct SiteTables {
  explicit SiteTables(const Amoeba& model);

  std::vector<SiteRecord> records;
  std::vector<int> relatives;
  std::vector<double> multipoles;
};

/// Returns the model's part of an AmoebaLaunch, for the given format, after `complete` has filled in the rest.
template <typename Complete>
KernelParams amoeba_launch(const Amoeba& model, const NumberFormat& format, const Complete& complete) {
  // This is the dipole of an elementary charge and an Angstrom, in Debye, as LAMMPS has it.
  constexpr double debye = 4.80321;
  const auto store_taper = [](const std::optional<TaperedRange>& range, auto& taper) {
    taper.cutoff = range ? range->cutoff : -1;
    taper.start = range ? range->start : 0;
    taper.inverse_width = range && range->cutoff > range->start ? 1 / (range->cutoff - range->start) : 0;
  };
  const auto store_split = [](const std::optional<EwaldTerm>& term, auto& split) {
    split.cutoff = term ? term->cutoff.value_or(-1) : -1;
    split.alpha = term ? term->alpha : 0;
  };
  const InductionSettings& induction = model.induction;
  return format.params<AmoebaLaunch>([&](auto& launch) {
    launch.electric = model.electric;
    store_taper(model.buffered, launch.buffered);
    store_taper(model.repulsion, launch.repulsion);
    store_taper(model.transfer, launch.transfer);
    store_split(model.multipole, launch.multipole);
    store_split(model.polarization, launch.polarization);
    store_split(model.dispersion, launch.dispersion);
    launch.delta = model.delta;
    launch.gamma = model.gamma;
    launch.classes = model.classes;
    launch.near_cutoff = model.near_cutoff();
    launch.shell_ends[SHELL_CLOSE] = induction.preconditioner_cutoff.value_or(0);
    launch.shell_ends[SHELL_NEAR] = model.may_outrun_skin ? HUGE_VAL : model.near_cutoff() + model.skin;
    launch.permanent_share = model.shares_alpha() ? 1 / model.electric : 1;
    launch.tolerance = induction.tolerance;
    launch.error_scale = debye * debye / static_cast<double>(std::max<std::size_t>(model.sites.size(), 1));
    launch.most_iterations = induction.most_iterations;
    launch.guesses = induction.starts_from_direct;
    launch.is_preconditioned = induction.preconditioner_cutoff.has_value();
    launch.diagonal = induction.preconditioner_diagonal;
    // Direct dipoles are one whole step along the first residual.
    launch.peek = induction.method == InductionSettings::Method::mutual   ? induction.peek
                  : induction.method == InductionSettings::Method::direct ? 1
                                                                          : 0;
    complete(launch);
  });
}

}  // namespace mdaccel
