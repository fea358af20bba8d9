// These are pair_style rebo, airebo and airebo/morse.
#include <cmath>
#include <limits>

#include "lammps/core/pairs/scattering_pair.h"
#include "lammps/manybody/styles.h"
#include "pair_airebo.h"
#include "pair_airebo_morse.h"
#include "pair_rebo.h"
#include "potentials/airebo/airebo_force.h"

namespace mdaccel::lammps {
namespace {

// Returns the skin with which a list needs no mending, unless two atoms close in by more than `stride` in a step. The
// CPU's list reaches so far beyond a bond that inputs get away with rare rebuilds and a thin skin.
double skin_for_unchecked_steps(const LAMMPS_NS::Neighbor& neighbor, double stride) {
  if (neighbor.build_once != 0) return std::numeric_limits<double>::infinity();
  const double every = neighbor.every;
  const double first_chance = every * std::max(1.0, std::ceil(neighbor.delay / every));
  const double after_a_check = neighbor.dist_check != 0 ? stride * (every - 1) : 0;
  return std::max(stride * (first_chance - 1), neighbor.skin + after_a_check);
}

double least_bin_size(const LAMMPS_NS::Neighbor& neighbor) {
  if (neighbor.style == LAMMPS_NS::Neighbor::NSQ) return 0;
  return neighbor.binsizeflag != 0 ? neighbor.binsize_user : neighbor.cutneighmax / 2;
}

template <typename CpuStyle>
class ReactiveBondOrder : public ScatteringPair<CpuStyle> {
 public:
  using ScatteringPair<CpuStyle>::ScatteringPair;

  void init_style() override {
    reason_ = find_obstacle();
    ScatteringPair<CpuStyle>::init_style();
  }

  std::string unsupported_reason() const override { return reason_; }

  PairForce& place_term(System& system, std::size_t index, int /*part*/, const PairPotential& /*formula*/) override {
    return system.place_term<AireboForce>(index);
  }

  Potential potential(const PairSlot& /*slot*/) override {
    Airebo airebo{};
    airebo.element_of_type.assign(this->map + 1, this->map + 1 + this->atom->ntypes);
    airebo.pairs = {of_pair(CARBON, CARBON), of_pair(CARBON, HYDROGEN), of_pair(HYDROGEN, HYDROGEN)};
    airebo.g = {angular(this->gCdom, this->gC1), angular(this->gCdom, this->gC2), angular(this->gHdom, this->gH)};
    airebo.knots = knots();
    airebo.blend = {this->NCmin, this->NCmax};
    airebo.conjugated = {this->Nmin, this->Nmax};
    airebo.straight = {this->thmin, this->thmax};
    airebo.lambda_rate = 4;
    airebo.rho = {this->rho[CARBON][HYDROGEN], this->rho[HYDROGEN][HYDROGEN]};
    airebo.has_torsion = this->torflag != 0;
    airebo.well = this->ljflag == 0      ? Airebo::Well::none
                  : this->morseflag != 0 ? Airebo::Well::morse
                                         : Airebo::Well::lennard_jones;
    airebo.cutoff = this->cutlj;
    airebo.taper = {this->sigmin, this->sigcut};
    // At a timestep of 1 fs, this is 20 km/s.
    const double stride = this->rcmax[CARBON][CARBON] / 10;
    airebo.skin = skin_for_unchecked_steps(*this->neighbor, stride);
    airebo.may_outrun_skin = may_put_off_rebuilds(*this->neighbor);
    airebo.longest_list = longest_cutoff_ + this->neighbor->skin;
    airebo.host_bin_size = least_bin_size(*this->neighbor);
    return std::make_shared<AireboPotential>(std::move(airebo));
  }

  double init_one(int i, int j) override { return longest_cutoff_ = ScatteringPair<CpuStyle>::init_one(i, j); }

 private:
  bool device_can_run() const override { return reason_.empty() && has_usual_splines() && has_usual_ranges(); }

  std::string find_obstacle() const {
    if (sizeof(LAMMPS_NS::tagint) > sizeof(int)) return "64-bit atom IDs";
    if (!has_usual_splines()) return "splines over other ranges than those of LAMMPS's files";
    if (!has_usual_ranges()) return "a switch of the dispersion that overlaps the bonds, or has no width";
    return drops_bonded_partners(this->lmp, this->map) ? "special_bonds of 0 for its own atoms" : "";
  }

  bool has_usual_splines() const {
    const auto spans = [](const double* range, int knots) { return range[0] == 0 && range[1] == knots - 1; };
    bool is_usual = this->gCdom[0] <= -1 && this->gCdom[4] >= 1 && this->gHdom[0] <= -1 && this->gHdom[3] >= 1;
    for (const auto* ranges : {this->pCCdom, this->pCHdom, this->piCCdom, this->piCHdom, this->piHHdom, this->Tijdom})
      is_usual = is_usual && spans(ranges[0], COORDINATION_KNOTS) && spans(ranges[1], COORDINATION_KNOTS);
    for (const auto* ranges : {this->piCCdom, this->piCHdom, this->piHHdom, this->Tijdom})
      is_usual = is_usual && spans(ranges[2], CONJUGATION_KNOTS);
    return is_usual;
  }

  bool has_usual_ranges() const {
    const auto is_usual = [this](int a, int b) {
      return this->rcmax[a][b] <= std::min(this->rcmax[CARBON][CARBON], this->rcLJmin[a][b]) &&
             this->rcLJmin[a][b] < this->rcLJmax[a][b] && this->sigma[a][b] > 0;
    };
    return this->ljflag == 0 ||
           (is_usual(CARBON, CARBON) && is_usual(CARBON, HYDROGEN) && is_usual(HYDROGEN, HYDROGEN));
  }

  Airebo::OfPair of_pair(int a, int b) const {
    Airebo::OfPair pair{};
    pair.weight = {this->rcmin[a][b], this->rcmax[a][b]};
    pair.dihedral_weight = {this->rcmin[a][b], this->rcmaxp[a][b]};
    pair.A = this->A[a][b];
    pair.Q = this->Q[a][b];
    pair.alpha = this->alpha[a][b];
    std::copy_n(this->BIJc[a][b], 3, pair.B.begin());
    std::copy_n(this->Beta[a][b], 3, pair.beta.begin());
    pair.torsion = this->epsilonT[a][b];
    pair.distance = {this->rcLJmin[a][b], this->rcLJmax[a][b]};
    pair.bond_order = {this->bLJmin[a][b], this->bLJmax[a][b]};
    pair.sigma = this->sigma[a][b];
    pair.epsilon = this->morseflag != 0 ? this->epsilonM[a][b] : this->epsilon[a][b];
    if (this->morseflag == 0) return pair;
    pair.morse_alpha = this->alphaM[a][b];
    pair.morse_minimum = this->reqM[a][b];
    return pair;
  }

  template <std::size_t count>
  static Airebo::AngularSpline angular(const double* bounds, const double (&pieces)[count][G_COEFFICIENTS]) {
    Airebo::AngularSpline g{{bounds, bounds + count + 1}, {}};
    for (const auto& piece : pieces) std::copy_n(piece, G_COEFFICIENTS, g.pieces.emplace_back().begin());
    return g;
  }

  // The CPU style makes its patches from these knots, whatever the file has.
  std::vector<double> knots() const {
    std::vector<double> all;
    const auto add = [&](const auto& knot_at) {
      for (int z = 0; z < CONJUGATION_KNOTS; ++z) {
        for (int k = 0; k < COORDINATION_KNOTS * COORDINATION_KNOTS; ++k) {
          const std::array<double, 4> knot = knot_at(k % COORDINATION_KNOTS, k / COORDINATION_KNOTS, z);
          all.insert(all.end(), knot.begin(), knot.end());
        }
      }
    };
    const auto add_tricubic = [&](const auto& value, const auto& by_x, const auto& by_y, const auto& by_z) {
      add([&](int x, int y, int z) { return std::array{value[x][y][z], by_x[x][y][z], by_y[x][y][z], by_z[x][y][z]}; });
    };
    for (const auto* P : {this->PCCf, this->PCHf})
      add([&](int x, int y, int) { return std::array{P[x][y], 0., 0., 0.}; });
    add_tricubic(this->piCCf, this->piCCdfdx, this->piCCdfdy, this->piCCdfdz);
    add_tricubic(this->piCHf, this->piCHdfdx, this->piCHdfdy, this->piCHdfdz);
    add_tricubic(this->piHHf, this->piHHdfdx, this->piHHdfdy, this->piHHdfdz);
    add_tricubic(this->Tf, this->Tdfdx, this->Tdfdy, this->Tdfdz);
    return all;
  }

  void after_compute(PairForce& term) override {
    ScatteringPair<CpuStyle>::after_compute(term);
    const std::array<double, 3> energies =
        this->eflag_either ? static_cast<AireboForce&>(term).energies() : std::array<double, 3>{};
    std::copy(energies.begin(), energies.end(), this->pvector);
  }

  std::string reason_;
  double longest_cutoff_ = 0;
};

}  // namespace

void add_rebo_styles(LAMMPS* lmp) {
  add_pair<ReactiveBondOrder<LAMMPS_NS::PairREBO>>(lmp, "rebo");
  add_pair<ReactiveBondOrder<LAMMPS_NS::PairAIREBO>>(lmp, "airebo");
  add_pair<ReactiveBondOrder<LAMMPS_NS::PairAIREBOMorse>>(lmp, "airebo/morse");
}

}  // namespace mdaccel::lammps
