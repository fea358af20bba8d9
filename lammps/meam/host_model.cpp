#include "lammps/meam/host_model.h"

#include <optional>
#include <set>

namespace mdaccel::lammps {
namespace {

std::optional<AngularFactor> form_of(int ibar) {
  if (ibar == 0 || ibar == 4) return AngularFactor::smoothed_root;
  if (ibar == 1) return AngularFactor::exponential;
  if (ibar == 3) return AngularFactor::logistic;
  if (ibar == -5) return AngularFactor::signed_root;
  return std::nullopt;
}

// The numbers are protected, so only a derived class may name them.
struct Setup : LAMMPS_NS::MEAM {
  // Returns the shape factors of an element's lattice at the bond angle of `bent`, over its squared coordination.
  static std::array<double, 3> shape_of(const MEAM& m, int e, int bent) {
    const auto lattice = (m.*&Setup::lattce_meam)[e][e];
    double factors[3] = {0, 0, 0};
    get_shpfcn(lattice, m.stheta_meam[bent][bent], m.ctheta_meam[bent][bent], factors);
    const double square = get_Zij(lattice) * get_Zij(lattice);
    return {factors[0] / square, factors[1] / square, factors[2] / square};
  }

  static bool mixes_background(const MEAM& m, int e) {
    return m.*&Setup::mix_ref_t == 1 && (m.*&Setup::ibar_meam)[e] > 0;
  }

  static MeamElement element(const MEAM& m, int e) {
    const auto of = [&](auto member) { return (m.*member)[e]; };
    const bool counts_first_neighbors = m.*&Setup::mix_ref_t == 1 || m.*&Setup::bkgd_dyn == 1;
    MeamElement found{};
    found.distance = (m.*&Setup::re_meam)[e][e];
    found.density = of(&Setup::rho0_meam);
    found.embedding_energy = of(&Setup::A_meam) * (m.*&Setup::Ec_meam)[e][e];
    found.spherical_beta = of(&Setup::beta0_meam);
    found.beta = {of(&Setup::beta1_meam), of(&Setup::beta2_meam), of(&Setup::beta3_meam)};
    found.t = {of(&Setup::t1_meam), of(&Setup::t2_meam), of(&Setup::t3_meam)};
    found.second_beta = {of(&Setup::beta1m_meam), of(&Setup::beta2m_meam), of(&Setup::beta3m_meam)};
    found.second_t = {of(&Setup::t1m_meam), of(&Setup::t2m_meam), of(&Setup::t3m_meam)};
    found.form = form_of(of(&Setup::ibar_meam)).value_or(AngularFactor::smoothed_root);
    found.background =
        counts_first_neighbors ? found.density * get_Zij((m.*&Setup::lattce_meam)[e][e]) : of(&Setup::rho_ref_meam);
    found.background_follows_weights = mixes_background(m, e);
    found.shape = shape_of(m, e, e);
    return found;
  }

  static ScreeningRange screening(const MEAM& m, int i, int j, int k) {
    return {(m.*&Setup::Cmin_meam)[i][j][k], (m.*&Setup::Cmax_meam)[i][j][k]};
  }

  static Spline pair_energy(const MEAM& m, int i, int j) {
    const auto row = [&](auto member) { return (m.*member)[(m.*&Setup::eltind)[i][j]]; };
    Spline spline(m.*&Setup::nrar - 1);
    for (std::size_t k = 0; k < spline.size(); ++k)
      spline[k] = {row(&Setup::phirar)[k], row(&Setup::phirar1)[k], row(&Setup::phirar2)[k], row(&Setup::phirar3)[k]};
    return spline;
  }

  static MeamModel model(const MEAM& m) {
    const int rule = m.*&Setup::ialloy;
    MeamModel found{};
    found.cutoff = m.*&Setup::cutforce;
    found.taper = m.*&Setup::delr_meam;
    found.smoothing = m.*&Setup::gsmooth_factor;
    found.is_linear_below_zero = m.*&Setup::emb_lin_neg != 0;
    found.weights = m.msmeamflag != 0 ? AlloyWeights::multistate
                    : rule == 1       ? AlloyWeights::inside_densities
                    : rule == 2       ? AlloyWeights::own
                                      : AlloyWeights::averaged;
    for (int e = 0; e < m.*&Setup::neltypes; ++e) found.elements.push_back(element(m, e));
    found.screening = [&m](int i, int j, int k) { return screening(m, i, j, k); };
    found.pair_energy = [&m](int i, int j) { return pair_energy(m, i, j); };
    found.distance_step = m.*&Setup::dr;
    return found;
  }

  static std::string unsupported(const MEAM& m, const std::set<int>& elements) {
    if (!(m.*&Setup::delr_meam > 0)) return "a delr that is not positive";
    if (m.msmeamflag != 0 && m.*&Setup::ialloy != 1) return "meam/ms with an ialloy other than 1";
    for (const int i : elements) {
      if (!form_of((m.*&Setup::ibar_meam)[i])) return "an unknown ibar";
      if (m.msmeamflag != 0 && mixes_background(m, i) && shape_of(m, i, i) != std::array<double, 3>{})
        return "meam/ms with mixture_ref_t";
      for (const int j : elements) {
        // The CPU's force takes the bond angle of whichever atom comes first in its list.
        if (mixes_background(m, i) && m.*&Setup::ialloy != 2 && shape_of(m, i, j) != shape_of(m, i, i))
          return "mixture_ref_t with elements of different theta";
        for (const int k : elements) {
          if (const auto [least, most] = screening(m, i, j, k); least < 0 || most < 0) return "a negative Cmin or Cmax";
        }
      }
    }
    return "";
  }
};

}  // namespace

MeamModel view_meam_model(const LAMMPS_NS::MEAM& setup) { return Setup::model(setup); }

std::string unsupported_meam_setting(const LAMMPS_NS::MEAM& setup, const std::vector<int>& element_of_type) {
  std::set<int> elements(element_of_type.begin(), element_of_type.end());
  elements.erase(-1);
  return elements.empty() ? "" : Setup::unsupported(setup, elements);
}

}  // namespace mdaccel::lammps
