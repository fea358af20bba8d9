// These are the base classes of every bond, angle, dihedral and improper style with a device version.
#pragma once

#include <functional>
#include <optional>

#include "lammps/core/bind/registry.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/host_topology.h"
#include "potentials/bonded/formulas.h"

namespace mdaccel::lammps {

/// Says how the rows of bonded terms name their atoms: by ID, or by the host's index of an owned atom or of any image.
enum class AtomNaming { ids, owned_atoms, images };

/// Moves a CPU bonded style's forces to the device. Parsing, single() and restarts are inherited.
template <typename CpuStyle>
class BondedOnDevice : public CpuStyle, public DeviceTerms {
 public:
  using CpuStyle::CpuStyle;

  // A bonded style's new coefficients act at once, even without a set-up.
  void coeff(int count, char** words) override {
    CpuStyle::coeff(count, words);
    if (is_on_device()) session().bonded_coefficients_changed();
  }

  // fix adapt comes through here too.
  void init_style() override {
    CpuStyle::init_style();
    was_adapted_ = is_on_device() && session().is_adapting();
    if (was_adapted_) return;
    attach(this->lmp, [this] { forget_terms(); });
  }

  void compute(int eflag, int vflag) override {
    if (!is_on_device()) return CpuStyle::compute(eflag, vflag);
    this->ev_init(eflag, vflag);
    guarded(this->lmp, [&] {
      session().compute(
          *this, tallies_for(this->evflag, this->eflag_atom || this->vflag_atom || centroid_virials() != nullptr));
      take_tallies();
    });
  }

  std::vector<ForceTerm*> current_terms() override {
    if (const auto fresh = arrivals()) load_terms(*fresh);
    if (std::exchange(was_adapted_, false)) {
      const Temporarily keeps_terms(sends_only_coefficients_, true);
      load_terms(Arrival::by_load);
    }
    return {&force_.value()};
  }

 protected:
  using Kind = KindOf<CpuStyle>;

  /// Returns the formula with the present coefficients of every type.
  virtual BondedPotential potential() = 0;
  /// Frees what the style holds on the device.
  virtual void forget_terms() { force_.reset(); }
  /// Brings the device's terms up to date with atoms that have arrived in this way.
  virtual void load_terms(Arrival fresh) {
    load(
        force_, fresh, [&] { return potential(); }, [](int) { return true; });
    force_.value().tallies_centroids = Kind::num_atoms > 2 && wants_centroid_stress(this->lmp);
  }
  /// Adds the device's energy and virial to the style's own, as far as this step asks for them.
  virtual void take_tallies() {
    own_targets().take_from(force_.value());
    if (double* virials = centroid_virials()) force_.value().add_centroid_virials(virials);
  }
  TallyTargets own_targets() {
    return {this->eflag_global ? &this->energy : nullptr, nullptr, this->vflag_global ? this->virial : nullptr,
            this->eflag_atom ? this->eatom : nullptr, this->vflag_atom ? flat(this->vatom) : nullptr};
  }

  using RowEdit = std::function<void(std::vector<int>& rows, AtomNaming naming)>;

  /// Gives `target` this style's terms of the types that `selects` accepts, and the potential that `formula` returns.
  /// After a migration, it has the terms follow their atoms instead. `edit` may drop rows or give them more atoms.
  template <typename Formula, typename Selects>
  void load(std::optional<BondedForce>& target, Arrival fresh, const Formula& formula, const Selects& selects,
            const RowEdit& edit = nullptr) {
    if (fresh == Arrival::by_migration)
      return report_missing_atoms(this->lmp, Kind::name, target.value().follow_migration());
    System& system = session().system();
    if (!target) target.emplace(system.context(), system.atoms(), system.packed());
    target->set_potential(formula());
    if (sends_only_coefficients_) return;
    const auto fixes = fixes_of(*this->modify);
    target->may_gain_terms =
        std::any_of(fixes.begin(), fixes.end(), [](const Fix* fix) { return fix->force_reneighbor != 0; });
    const std::vector<bool> wanted = types_of<CpuStyle>(this->lmp, this, selects);
    if (system.packed().halo() == nullptr) {
      const bool has_ghosts = system.atoms().total() > system.atoms().owned();
      BondedTerms terms = view_terms<Kind>(this->lmp, wanted, has_ghosts);
      if (edit) edit(terms.rows, has_ghosts ? AtomNaming::images : AtomNaming::owned_atoms);
      return target->set_terms(terms);
    }
    std::vector<int> rows = view_local_terms<Kind>(this->lmp, wanted);
    if (edit) edit(rows, AtomNaming::ids);
    report_missing_atoms(this->lmp, Kind::name, target->set_local_terms(rows));
  }

  /// Returns `parameters(type)` for each type that has coefficients. The function takes types from 1, and the result is
  /// indexed from 0.
  template <typename Function>
  auto of_each_type(const Function& parameters) const {
    std::vector<decltype(parameters(1))> all(this->atom->*Kind::type_count);
    for (std::size_t k = 0; k < all.size(); ++k) {
      if (this->setflag[k + 1] != 0) all[k] = parameters(static_cast<int>(k) + 1);
    }
    return all;
  }

 private:
  /// Returns the style's array of them, if this step asks for them.
  double* centroid_virials() {
    if constexpr (Kind::num_atoms > 2) return this->cvflag_atom != 0 ? flat(this->cvatom) : nullptr;
    return nullptr;
  }

  std::optional<BondedForce> force_;
  bool was_adapted_ = false;
  bool sends_only_coefficients_ = false;
};

/// Binds a bonded `Style` that only has to give each type's numbers, as `parameters(type)`.
template <typename Style, typename CpuStyle>
struct PlainBonded : BondedOnDevice<CpuStyle> {
  explicit PlainBonded(LAMMPS* lmp) : BondedOnDevice<CpuStyle>(lmp) {}

  BondedPotential potential() override {
    table.clear();
    const auto types = this->of_each_type([this](int type) { return static_cast<Style*>(this)->parameters(type); });
    return BondedPotential(types, table);
  }

  /// `parameters` may append to this table, which goes to the device with the coefficients.
  std::vector<double> table;
};

/// Binds a bonded style whose terms may bring a pair interaction between their first and their last atom.
template <typename Style, typename CpuStyle>
class BondedWithEnds : public PlainBonded<Style, CpuStyle> {
  using Base = PlainBonded<Style, CpuStyle>;

 public:
  using Base::Base;

  std::vector<ForceTerm*> current_terms() override {
    std::vector<ForceTerm*> terms = Base::current_terms();
    if (has_ends()) terms.push_back(&ends_.value());
    return terms;
  }

 protected:
  virtual bool has_ends() const = 0;
  /// Returns whether the terms of a type have the interaction.
  virtual bool joins_ends(int type) const = 0;
  virtual BondedPotential ends_potential() const = 0;
  /// Returns what the interaction's energy and virial count for on this step.
  virtual TallyTargets targets_of_ends() = 0;

 private:
  void forget_terms() override {
    ends_.reset();
    Base::forget_terms();
  }

  void load_terms(Arrival fresh) override {
    Base::load_terms(fresh);
    const auto potential = [&] {
      BondedPotential ends = ends_potential();
      ends.joins_ends = true;
      return ends;
    };
    if (has_ends()) this->load(ends_, fresh, potential, [&](int type) { return joins_ends(type); });
  }

  void take_tallies() override {
    Base::take_tallies();
    if (has_ends() && this->evflag != 0) targets_of_ends().take_from(ends_.value());
  }

  std::optional<BondedForce> ends_;
};

/// Registers a bond, angle, dihedral or improper style as `name`/gpu.
template <typename Style>
void add_bonded(LAMMPS* lmp, const std::string& name) {
  using Base = std::remove_reference_t<decltype(*(lmp->force->*KindOf<Style>::style))>;
  KindOf<Style>::factories(lmp).set(name + "/gpu", create_force_style<Style, Base>);
}

}  // namespace mdaccel::lammps
