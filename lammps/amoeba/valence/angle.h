#pragma once

#include <array>
#include <unordered_map>

#include "angle_amoeba.h"
#include "lammps/core/bind/device_bonded.h"
#include "potentials/bonded/amoeba/formulas.h"

namespace mdaccel::lammps {

/// Binds angle_style amoeba. LAMMPS shares the energy of each of its parts among other atoms, so each is a term of its
/// own. The first has all bond-angle couplings, and the bending of those types that are never in-plane.
class AmoebaAngle : public BondedOnDevice<LAMMPS_NS::AngleAmoeba> {
 public:
  using BondedOnDevice::BondedOnDevice;

  void init_style() override {
    BondedOnDevice::init_style();
    const bool has_in_plane = any_type(&AmoebaAngle::may_be_in_plane);
    // The CPU style then looks for the bonds of ghosts, and loses forces on the fourth atom.
    keep_on_host_if(has_in_plane && force->newton_bond == 0, "in-plane angles with newton off for bonds");
    // The CPU style leaves these two parts out of that stress.
    keep_on_host_if((has_in_plane || any_type(&AmoebaAngle::has_spring)) && wants_centroid_stress(lmp),
                    "the centroid stress of in-plane angles or Urey-Bradley terms");
  }

  std::vector<ForceTerm*> current_terms() override {
    std::vector<ForceTerm*> terms = BondedOnDevice::current_terms();
    for (std::optional<BondedForce>* part : other_parts()) {
      if (*part) terms.push_back(&**part);
    }
    return terms;
  }

 private:
  /// An angle of a type that may be in-plane is so only if its middle atom is trigonal, with exactly three bonds.
  enum class Apex { trigonal, other };

  bool may_be_in_plane(int t) const { return enable_angle != 0 && pflag[t] != 0; }
  bool has_spring(int t) const { return enable_urey != 0 && ubflag[t] != 0; }

  bool any_type(bool (AmoebaAngle::*holds)(int) const) const {
    for (int t = 1; t <= atom->nangletypes; ++t) {
      if (setflag[t] != 0 && (this->*holds)(t)) return true;
    }
    return false;
  }

  template <typename Formula>
  Formula bend(int t) const {
    Formula formula{};
    formula.theta0 = theta0[t];
    const std::array coefficients{k2[t], k3[t], k4[t], k5[t], k6[t]};
    std::copy(coefficients.begin(), coefficients.end(), formula.k);
    return formula;
  }

  BondedPotential potential() override {
    return BondedPotential(of_each_type([&](int t) {
      if (enable_angle == 0) return BendAndStretch{};
      auto formula = bend<BendAndStretch>(t);
      if (may_be_in_plane(t)) std::fill(std::begin(formula.k), std::end(formula.k), 0);
      // The CPU style drops both couplings if the first is 0.
      formula.N[0] = ba_k1[t], formula.N[1] = ba_k1[t] != 0 ? ba_k2[t] : 0;
      formula.r0[0] = ba_r1[t], formula.r0[1] = ba_r2[t];
      return formula;
    }));
  }

  void load_terms(Arrival fresh) override {
    BondedOnDevice::load_terms(fresh);
    if (in_plane_ || any_type(&AmoebaAngle::may_be_in_plane)) {
      load_bends<InPlaneBend>(in_plane_, fresh, Apex::trigonal);
      load_bends<BendAndStretch>(not_trigonal_, fresh, Apex::other);
    }
    const auto springs = [&] {
      BondedPotential ends(of_each_type([&](int t) { return HarmonicAngle{0, 0, ub_k[t], ub_r0[t]}; }));
      ends.joins_ends = true;
      return ends;
    };
    if (springs_ || any_type(&AmoebaAngle::has_spring))
      load(springs_, fresh, springs, [&](int t) { return has_spring(t); });
  }

  template <typename Formula>
  void load_bends(std::optional<BondedForce>& target, Arrival fresh, Apex apex) {
    load(
        target, fresh, [&] { return BondedPotential(of_each_type([&](int t) { return bend<Formula>(t); })); },
        [&](int t) { return may_be_in_plane(t); },
        [&](std::vector<int>& rows, AtomNaming naming) { rows = angles_at(apex, rows, naming); });
  }

  /// Returns those rows whose middle atom is of this kind. At a trigonal one, they gain its third partner.
  std::vector<int> angles_at(Apex apex, const std::vector<int>& rows, AtomNaming naming) const {
    using LAMMPS_NS::tagint;
    std::unordered_map<tagint, const tagint*> partners_of;
    for (int i = 0; i < atom->nlocal; ++i) {
      if (atom->nspecial[i][0] == 3) partners_of[atom->tag[i]] = atom->special[i];
    }
    const auto id_of = [&](int member) -> tagint { return naming == AtomNaming::ids ? member : atom->tag[member]; };
    std::vector<int> kept;
    for (auto row = rows.begin(); row != rows.end(); row += Kind::num_atoms + 2) {
      const auto partners = partners_of.find(id_of(row[2]));
      if ((partners != partners_of.end()) != (apex == Apex::trigonal)) continue;
      kept.insert(kept.end(), row, row + 4);
      if (apex == Apex::trigonal) {
        const auto is_third = [&](tagint id) { return id != id_of(row[1]) && id != id_of(row[3]); };
        kept.push_back(name_of(*std::find_if(partners->second, partners->second + 2, is_third), row[2], naming));
      }
      kept.push_back(row[4]);
    }
    return kept;
  }

  /// Returns what a row calls an atom that is bonded to its member `middle`.
  int name_of(LAMMPS_NS::tagint id, int middle, AtomNaming naming) const {
    if (naming == AtomNaming::ids) return static_cast<int>(id);
    const int index = atom->map(id);
    if (index < 0)
      stop_for_missing_atoms(lmp, "In-plane angle", {static_cast<int>(atom->tag[middle]), static_cast<int>(id)});
    return naming == AtomNaming::images ? domain->closest_image(middle, index) : index;
  }

  void forget_terms() override {
    for (std::optional<BondedForce>* part : other_parts()) part->reset();
    BondedOnDevice::forget_terms();
  }

  void take_tallies() override {
    BondedOnDevice::take_tallies();
    for (std::optional<BondedForce>* part : other_parts()) {
      if (*part) own_targets().take_from(**part);
    }
  }

  std::array<std::optional<BondedForce>*, 3> other_parts() { return {&in_plane_, &not_trigonal_, &springs_}; }

  std::optional<BondedForce> in_plane_;
  std::optional<BondedForce> not_trigonal_;
  /// These are the Urey-Bradley terms, between each angle's two ends.
  std::optional<BondedForce> springs_;
};

}  // namespace mdaccel::lammps
