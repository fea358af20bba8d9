// The bindings of Stillinger-Weber, Vashishta and the Tersoff family. Each stays on the host if its file gives one term
// two values; see ManyBodyPair::agree.
#pragma once

#include "lammps/core/bind/session.h"
#include "lammps/manybody/many_body_pair.h"
#include "math_const.h"
#include "pair_sw.h"
#include "pair_tersoff_mod_c.h"
#include "pair_tersoff_zbl.h"
#include "pair_vashishta.h"
#include "potentials/manybody/bond_angle.h"
#include "potentials/manybody/stillinger_weber.h"
#include "potentials/manybody/tersoff.h"
#include "potentials/manybody/vashishta.h"

namespace mdaccel::lammps {

/// Binds pair_style sw as a two-body and a three-body part, or as the first alone under `threebody off`.
class StillingerWeber : public ManyBodyPair<LAMMPS_NS::PairSW> {
 public:
  using ManyBodyPair::ManyBodyPair;
  LoopReads loop_reads() const override { return LoopReads::coefficients; }

  Potential potential(const PairSlot& slot) override {
    auto two_body = pairs(slot, [&](const Entry& e) {
      const double A_epsilon = e.biga * e.epsilon;
      return StillingerWeberPair{cutoff(e, e.sigma), e.sigma, e.cut, A_epsilon * e.bigb, A_epsilon, e.powerp, e.powerq};
    });
    if (skip_threebody_flag != 0) return pair_potential(std::move(two_body));
    const auto leg = [&](const Entry& e) { return BondAngle::Leg{cutoff(e, e.sigma_gamma), e.cut, e.sigma_gamma}; };
    return pair_potential(std::move(two_body), triplets([&](int i, int j, int k) {
                            return BondAngle{entry(i, j, k).lambda_epsilon, entry(i, j, k).costheta, 0,
                                             leg(entry(i, j, j)), leg(entry(i, k, k))};
                          }));
  }

 private:
  // Returns the CPU style's cutoff, or less where exp(gamma / (r - a sigma)) has faded before it.
  double cutoff(const Entry& e, double gamma) {
    return std::clamp(faded_at(e.cut, gamma, session().context().format().precision), 0.0, std::sqrt(e.cutsq));
  }

  bool device_can_run() const override {
    return for_all_triplets([&](int i, int j, int k) {
      return agree(
                 entry(i, j, j), entry(j, i, i),
                 {&Entry::cutsq, &Entry::cut, &Entry::sigma, &Entry::c5, &Entry::c6, &Entry::powerp, &Entry::powerq}) &&
             (skip_threebody_flag != 0 ||
              agree(entry(i, j, k), entry(i, k, j), {&Entry::lambda_epsilon, &Entry::costheta}));
    });
  }
};

/// Binds pair_style vashishta as a two-body and a three-body part.
class Vashishta : public ManyBodyPair<LAMMPS_NS::PairVashishta> {
 public:
  using ManyBodyPair::ManyBodyPair;
  LoopReads loop_reads() const override { return LoopReads::coefficients; }

  Potential potential(const PairSlot& slot) override {
    const auto two_body = [](const Entry& e) {
      return VashishtaPair{e.cut, e.bigh, e.eta, e.zizj, e.lam1inv, e.mbigd, e.lam4inv, e.bigw, e.dvrc, e.c0};
    };
    const auto leg = [](const Entry& e) { return BondAngle::Leg{e.r0, e.r0, e.gamma}; };
    return pair_potential(pairs(slot, two_body), triplets([&](int i, int j, int k) {
                            const Entry& e = entry(i, j, k);
                            return BondAngle{e.bigb, e.costheta, e.bigc, leg(entry(i, j, j)), leg(entry(i, k, k))};
                          }));
  }

 private:
  bool device_can_run() const override {
    return for_all_triplets([&](int i, int j, int k) {
      return agree(entry(i, j, j), entry(j, i, i),
                   {&Entry::cut, &Entry::bigh, &Entry::eta, &Entry::zizj, &Entry::lam1inv, &Entry::mbigd,
                    &Entry::lam4inv, &Entry::bigw}) &&
             agree(entry(i, j, k), entry(i, k, j), {&Entry::bigb, &Entry::bigc, &Entry::costheta});
    });
  }
};

/// Binds pair_style tersoff, tersoff/mod, tersoff/mod/c or tersoff/zbl: the repulsion as the pair part, and the
/// attraction as the three-body part.
template <typename CpuStyle>
class Tersoff : public ManyBodyPair<CpuStyle> {
  using Entry = typename ManyBodyPair<CpuStyle>::Entry;
  static constexpr bool is_modified = std::is_base_of_v<LAMMPS_NS::PairTersoffMOD, CpuStyle>;
  static constexpr bool has_offset = std::is_same_v<CpuStyle, LAMMPS_NS::PairTersoffMODC>;
  static constexpr bool has_core = std::is_same_v<CpuStyle, LAMMPS_NS::PairTersoffZBL>;

 public:
  using ManyBodyPair<CpuStyle>::ManyBodyPair;
  LoopReads loop_reads() const override { return LoopReads::coefficients; }

  Potential potential(const PairSlot& slot) override {
    const auto repulsion = [&](const Entry& e) {
      return TersoffRepulsion{range(e).cutoff(), e.biga, e.lam1, has_offset ? e.c0 : 0, range(e), nuclei(e)};
    };
    return pair_potential(this->pairs(slot, repulsion), this->triplets([&](int i, int j, int k) {
      const Entry& e = this->entry(i, j, k);
      const TersoffAngle angle = is_modified ? TersoffAngle{e.h, e.c1, e.c2, e.c3, e.c4, e.c5}
                                             : TersoffAngle::original(e.gamma, e.c, e.d, e.h);
      const double order_power = j == k ? 1 / (2 * (is_modified ? e.powern_del : e.powern)) : 0;
      return TersoffBond{e.bigb, e.lam2, e.beta, e.powern, order_power, e.lam3, e.powermint, angle, range(e)};
    }));
  }

 private:
  TersoffRange range(const Entry& e) const {
    return {this->shift_flag != 0 ? this->shift : 0,
            e.bigr,
            e.bigd,
            is_modified ? 0.125 : 0,
            has_core,
            e.ZBLcut,
            e.ZBLexpscale};
  }

  ZblScreening nuclei(const Entry& e) const {
    if constexpr (has_core) {
      const double coulomb_constant =
          this->global_e * this->global_e / (4 * LAMMPS_NS::MathConst::MY_PI * this->global_epsilon_0);
      return tersoff_core(e.Z_i, e.Z_j, coulomb_constant, this->global_a_0);
    }
    return {};
  }

  bool device_can_run() const override {
    return this->for_all_triplets([&](int i, int j, int /*k*/) {
      const Entry& forth = this->entry(i, j, j);
      const Entry& back = this->entry(j, i, i);
      const bool has_bond_order = forth.powern > 0 && (!is_modified || forth.powern_del > 0);
      return has_bond_order && forth.Z_i * forth.Z_j == back.Z_i * back.Z_j &&
             (!has_offset || this->agree(forth, back, {&Entry::c0})) &&
             this->agree(forth, back,
                         {&Entry::biga, &Entry::lam1, &Entry::bigr, &Entry::bigd, &Entry::ZBLcut, &Entry::ZBLexpscale});
    });
  }
};

}  // namespace mdaccel::lammps
