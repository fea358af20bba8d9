// These are the dihedral styles of LAMMPS's EXTRA-MOLECULE package.
#include "dihedral_cosine_shift_exp.h"
#include "dihedral_cosine_squared_restricted.h"
#include "dihedral_fourier.h"
#include "dihedral_helix.h"
#include "dihedral_nharmonic.h"
#include "dihedral_quadratic.h"
#include "dihedral_spherical.h"
#include "dihedral_table_cut.h"
#include "lammps/extra-molecule/departures.h"
#include "lammps/extra-molecule/styles.h"
#include "lammps/molecule/bonded_tables.h"

namespace mdaccel::lammps {
namespace {

// Binds dihedral_style fourier, E = sum of K_i (1 + cos(n_i phi - d_i)), by collecting its terms into one series.
struct DihedralFourier : PlainBonded<DihedralFourier, LAMMPS_NS::DihedralFourier> {
  using PlainBonded::PlainBonded;
  FourierTorsion parameters(int t) {
    TorsionSeries series(table);
    for (int j = 0; j < nterms[t]; ++j)
      series.add_barrier(k[t][j], multiplicity[t][j], cos_shift[t][j], sin_shift[t][j]);
    return series.parameters();
  }
};

struct DihedralExponential : DepartingBonded<DihedralExponential, LAMMPS_NS::DihedralCosineShiftExp> {
  using DepartingBonded::DepartingBonded;
  static constexpr const char* trial = "1 30 0.0009";
  ExponentialTorsion parameters(int t) const { return {umin[t], a[t], doExpansion[t] ? 1.0 : 0.0, cost[t], sint[t]}; }
};

struct DihedralRestricted : PlainBonded<DihedralRestricted, LAMMPS_NS::DihedralCosineSquaredRestricted> {
  using PlainBonded::PlainBonded;
  RestrictedTorsion parameters(int t) const { return {k[t], std::cos(phi0[t])}; }
};

struct DihedralHelix : PlainBonded<DihedralHelix, LAMMPS_NS::DihedralHelix> {
  using PlainBonded::PlainBonded;
  HelixTorsion parameters(int t) const { return {aphi[t], bphi[t], cphi[t]}; }
};

struct DihedralNHarmonic : PlainBonded<DihedralNHarmonic, LAMMPS_NS::DihedralNHarmonic> {
  using PlainBonded::PlainBonded;
  PolynomialTorsion parameters(int t) {
    const auto first = static_cast<double>(table.size());
    table.insert(table.end(), a[t], a[t] + nterms[t]);
    return {first, 1.0 * nterms[t]};
  }
};

struct DihedralQuadratic : PlainBonded<DihedralQuadratic, LAMMPS_NS::DihedralQuadratic> {
  using PlainBonded::PlainBonded;
  QuadraticTorsion parameters(int t) const { return {k[t], phi0[t]}; }
};

struct DihedralSpherical : DepartingBonded<DihedralSpherical, LAMMPS_NS::DihedralSpherical> {
  using DepartingBonded::DepartingBonded;
  static constexpr const char* trial = "1 1 1 30 1 1 30 1 1 30 1";

  SphericalTorsion parameters(int t) {
    const auto first = static_cast<double>(table.size());
    for (int n = 0; n < nterms[t]; ++n) {
      table.insert(table.end(), {Ccoeff[t][n], phi_mult[t][n], phi_shift[t][n], phi_offset[t][n], theta1_mult[t][n],
                                 theta1_shift[t][n], theta1_offset[t][n], theta2_mult[t][n], theta2_shift[t][n],
                                 theta2_offset[t][n]});
    }
    return {first, 1.0 * nterms[t]};
  }
};

struct DihedralTableCut : PlainBonded<DihedralTableCut, LAMMPS_NS::DihedralTableCut> {
  using PlainBonded::PlainBonded;
  FadingTorsion parameters(int t) {
    const Interpolation kind = tabstyle == SPLINE ? Interpolation::spline : Interpolation::linear;
    return {append_periodic_table(table, tables[tabindex[t]], tablength, kind), 1.0 * tablength, aat_k[t],
            aat_theta0_1[t], aat_theta0_2[t]};
  }
};

}  // namespace

void add_extra_dihedrals(LAMMPS* lmp) {
  add_bonded<DihedralExponential>(lmp, "cosine/shift/exp");
  add_bonded<DihedralRestricted>(lmp, "cosine/squared/restricted");
  add_bonded<DihedralFourier>(lmp, "fourier");
  add_bonded<DihedralHelix>(lmp, "helix");
  add_bonded<DihedralNHarmonic>(lmp, "nharmonic");
  add_bonded<DihedralQuadratic>(lmp, "quadratic");
  add_bonded<DihedralSpherical>(lmp, "spherical");
  add_bonded<DihedralTableCut>(lmp, "table/cut");
}

}  // namespace mdaccel::lammps
