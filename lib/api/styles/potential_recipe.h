#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "lib/forces/pair/pair_potential.h"
#include "mdaccel/units.h"

namespace mdaccel {

/// Holds what a potential's numbers depend on, but only the model and the device tell.
struct Circumstances {
  Units units;
  double g_ewald = 1;
  Precision precision = Precision::full;
};

/// Holds a potential for one pair term, and says how it treats charges and bonded partners.
struct PotentialPart {
  Potential potential;
  bool weighs_special_bonds = true;
  /// If this is set, its Coulomb term acts between bonded partners even at weight 0.
  bool corrects_partners = false;
  /// This is the cutoff of a Coulomb term that needs a sum in k-space, or else 0.
  double ewald_cutoff = 0;
  /// For CHARMM's dihedrals, this is the table of potentials/bonded/dihedrals/torsion_ends.cl.
  std::vector<double> pairs_14 = {};
};

/// This is what the public API hands out as a Potential, if that is a sum or depends on the circumstances. Until those
/// are known, it answers as its first part would under the default ones.
class PotentialRecipe : public PairPotential {
 public:
  using Parts = std::vector<PotentialPart>;
  using Make = std::function<Parts(const Circumstances&)>;

  /// Calls `make` once, so that bad parameters show at once.
  explicit PotentialRecipe(Make make) : make_(std::move(make)), first_(make_({}).at(0).potential) {}

  /// Returns the parts of any potential.
  static Parts parts_of(const Potential& potential, const Circumstances& circumstances) {
    if (const auto* recipe = dynamic_cast<const PotentialRecipe*>(potential.get())) return recipe->make_(circumstances);
    return {{potential, potential->embedding_formula() == nullptr}};
  }

  const char* formula() const override { return first_->formula(); }
  int type_count() const override { return first_->type_count(); }
  double cutoff(int center, int neighbor) const override { return first_->cutoff(center, neighbor); }
  KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
    return first_->pair_parameters(center, neighbor, format);
  }

 private:
  Make make_;
  Potential first_;
};

}  // namespace mdaccel
