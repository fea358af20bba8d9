#pragma once

#include "lammps/core/pairs/scattering_pair.h"
#include "lammps/core/private_members.h"
#include "neigh_request.h"
#include "pair_meam_spline.h"
#include "potentials/meam_spline/meam_spline.h"

namespace LAMMPS_NS {

/// The CPU style asks for a full list and a half one. The device's version has use for one at most.
struct PairMEAMSplineOneList : PairMEAMSpline {
  using PairMEAMSpline::PairMEAMSpline;
  using PairMEAMSpline::SplineFunction;

  void init_style() override {
    if (computes_on_host()) return PairMEAMSpline::init_style();
    neighbor->add_request(this, NeighConst::REQ_FULL);
  }
  void init_list(int id, NeighList* made) override {
    if (id == 0) list = made;
    PairMEAMSpline::init_list(id, made);
  }
  virtual bool computes_on_host() const = 0;
};

using MeamSplineFunction = PairMEAMSplineOneList::SplineFunction;

}  // namespace LAMMPS_NS

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(MeamSplineFunction, xmin, double);

/// Copies one of the CPU style's functions, less `zero`.
inline ExtendedSpline copy_of(LAMMPS_NS::MeamSplineFunction& function, double zero = 0) {
  return {xmin_of(function), function.cutoff(), function.numKnots() - 1, [&](double x) {
            double slope = 0;
            const double value = function.eval(x, slope);
            return SplinePoint{value - zero, slope};
          }};
}

/// Binds pair_style meam/spline, with phi as the pair part and the embedding energy as the three-body part. Like the
/// CPU style, it takes the file's elements in the order of the types.
class PairMeamSplineGpu : public ScatteringPair<LAMMPS_NS::PairMEAMSplineOneList> {
 public:
  using ScatteringPair::ScatteringPair;

  LoopReads loop_reads() const override { return LoopReads::coefficients; }

  // From three elements on, the CPU style takes phi and g of types i and j from another function than those of j and i.
  std::string unsupported_reason() const override {
    const auto differ = [](SplineFunction& a, SplineFunction& b) {
      return xmin_of(a) != xmin_of(b) || a.cutoff() != b.cutoff() || copy_of(a).records() != copy_of(b).records();
    };
    for (int i = 1; i <= nelements && allocated != 0; ++i) {
      for (int j = 1; j < i; ++j) {
        const int forth = ij_to_potl(i, j, nelements);
        const int back = ij_to_potl(j, i, nelements);
        if (differ(phis[forth], phis[back]) || differ(gs[forth], gs[back]))
          return "LAMMPS's choice among the functions of three or more elements, by the order of the atoms,";
      }
    }
    return "";
  }

  Potential potential(const PairSlot& slot) override {
    MeamSplines splines;
    splines.cutoff = cutoff;
    for (int i = 0; i < nelements; ++i) {
      splines.rho.push_back(copy_of(rhos[i]));
      splines.f.push_back(copy_of(fs[i]));
      splines.U.push_back(copy_of(Us[i], zero_atom_energies[i]));
      for (int j = 0; j < nelements; ++j) {
        splines.phi.push_back(copy_of(phis[ij_to_potl(i + 1, j + 1, nelements)]));
        splines.g.push_back(copy_of(gs[ij_to_potl(i + 1, j + 1, nelements)]));
      }
    }
    return spline_meam(splines, slot.assigned);
  }

 private:
  bool device_can_run() const override { return unsupported_reason().empty(); }
  bool computes_on_host() const override { return !is_on_device(); }
};

}  // namespace mdaccel::lammps
