#pragma once

#include <array>
#include <vector>

#include "lib/forces/pair/pair_potential.h"
#include "potentials/reaxff/parameters.cl"

namespace mdaccel {

/// Describes a ReaxFF force field, in kcal/mol and Angstroms. A table over several elements has the last one fastest.
/// Chenoweth, van Duin and Goddard, J Phys Chem A, 112, 1040 (2008).
struct Reax {
  template <template <typename, typename, typename> class Struct>
  using InDoubles = Struct<double, double, double>;

  /// Holds one of a bond's three raw orders, exp(scale (r / radius)^power). It is absent if the radius is 0.
  struct RawOrder {
    double scale, power, radius;
  };
  /// Holds what two elements have at any distance; see van_der_waals.cl. `coulomb_shielding` is gamma^-3.
  struct Nonbonded {
    double D, alpha, r_vdw, gamma_w;
    double e_core, a_core, r_core;
    double C_lg, r_lg;
    double coulomb_shielding;
  };

  /// This goes by type, from 0, and has NO_REAX_ELEMENT for a type that the force field leaves alone.
  std::vector<int> element_of_type;
  InDoubles<ReaxGeneral> general;
  std::vector<InDoubles<ReaxElement>> elements;
  /// These three go by two elements.
  std::vector<std::array<RawOrder, 3>> raw_orders;
  std::vector<InDoubles<ReaxBond>> bonds;
  std::vector<Nonbonded> nonbonded;
  /// These go by three elements, four, and three.
  std::vector<std::vector<InDoubles<ReaxAngle>>> angles;
  std::vector<InDoubles<ReaxTorsion>> torsions;
  std::vector<InDoubles<ReaxHydrogenBond>> hydrogen_bonds;

  double taper_start;
  /// This is p of the van der Waals energy's shielding, or 0 without that.
  double shielding_power;
  bool has_core, has_lg;
  /// Multiplied by the host's Coulomb constant, this gives the force field's.
  double coulomb_scale;
  /// Unless `intervals` is 0, splines with so many stand for the nonbonded formulas; see tabulated.cl. They go by two
  /// elements, of which the first is not the smaller, and have 16 numbers for each interval.
  int intervals;
  std::vector<double> splines;

  /// No bond is longer than `bond_cutoff`. The long list reaches `list_cutoff`, and both lists `skin` further.
  double bond_cutoff, list_cutoff, skin;
  /// This is false if the lists are always rebuilt before an atom has moved half the skin.
  bool may_outrun_skin;
  /// This is true if the charges come from ACKS2, which adds to the energy.
  bool has_acks2;
};

/// Gives the pair loop the nonbonded terms of a ReaxFF force field, and ReaxForce the tables of the rest.
class ReaxPotential : public PairPotential {
 public:
  explicit ReaxPotential(Reax reax);

  const Reax& coefficients() const { return reax_; }
  int element_count() const { return static_cast<int>(reax_.elements.size()); }
  bool has_hydrogen_bonds() const;
  /// Returns how far two types can be bonded, or 0.
  double bond_range(int center, int neighbor) const;
  /// Returns the tables of reals, end to end.
  const std::vector<double>& packed_tables() const { return tables_; }
  /// Returns the table of ReaxOrders.
  const std::vector<double>& packed_orders() const { return orders_; }
  /// Returns a ReaxLaunch in which only the sizes and places of those tables are filled in.
  const Reax::InDoubles<ReaxLaunch>& layout() const { return layout_; }
  /// Returns the ReaxGeneral.
  KernelParams general(const NumberFormat& format) const;

  const char* formula() const override { return nonbonded_->formula(); }
  const char* coulomb_formula() const override { return nonbonded_->coulomb_formula(); }
  int type_count() const override { return nonbonded_->type_count(); }
  double cutoff(int center, int neighbor) const override { return nonbonded_->cutoff(center, neighbor); }
  KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
    return nonbonded_->pair_parameters(center, neighbor, format);
  }
  std::vector<double> tables(const NumberFormat& /*format*/) const override { return reax_.splines; }

 private:
  void pack_orders();
  void pack_tables();

  Reax reax_;
  Potential nonbonded_;
  std::vector<double> ranges_;
  std::vector<double> orders_;
  std::vector<double> tables_;
  Reax::InDoubles<ReaxLaunch> layout_{};
};

}  // namespace mdaccel
