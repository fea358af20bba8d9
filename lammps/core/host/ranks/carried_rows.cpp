#include "lammps/core/host/ranks/carried_rows.h"

#include <type_traits>

#include "angle.h"
#include "bond.h"
#include "dihedral.h"
#include "improper.h"
#include "kspace.h"
#include "lammps/core/host/ranks/host_migration.h"
#include "memory.h"

namespace mdaccel::lammps {
namespace {

template <typename Style>
constexpr bool has_centroid_virial =
    !std::is_same_v<Style, LAMMPS_NS::Bond> && !std::is_same_v<Style, LAMMPS_NS::KSpace>;

// Protected members of another object are in reach only through member pointers.
template <typename Style>
struct TallyRoom : Style {
  static int& for_energies(Style& style) { return style.*(&TallyRoom::maxeatom); }
  static int& for_virials(Style& style) { return style.*(&TallyRoom::maxvatom); }
  static int& for_centroid_virials(Style& style) { return style.*(&TallyRoom::maxcvatom); }
};

std::vector<KeepsAtomResults*> keepers_in(LAMMPS* lmp) {
  std::vector<KeepsAtomResults*> keepers;
  const auto add = [&](const auto& styles) {
    for (auto* style : styles) {
      if (auto* keeper = dynamic_cast<KeepsAtomResults*>(style)) keepers.push_back(keeper);
    }
  };
  add(computes_of(*lmp->modify));
  add(fixes_of(*lmp->modify));
  return keepers;
}

}  // namespace

void CarriedRows::add(std::size_t width, const double* rows, std::function<double*()> with_room, bool clears_ghosts) {
  Array& array = arrays_.emplace_back(Array{width, std::move(with_room), clears_ghosts, {}});
  array.rows.resize(width * lmp_->atom->nlocal);
  if (rows != nullptr) std::copy_n(rows, array.rows.size(), array.rows.begin());
}

template <typename Rows>
void CarriedRows::add_tallies(Rows& rows, int& room, int width) {
  if (!ranks_.any(room > 0)) return;
  const auto first = [&rows] {
    if constexpr (std::is_same_v<Rows, double*>) {
      return rows;
    } else {
      return flat(rows);
    }
  };
  const auto with_room = [=, lmp = lmp_, &rows, &room] {
    room = std::max(room, lmp->atom->nmax);
    if constexpr (std::is_same_v<Rows, double*>) {
      lmp->memory->grow(rows, room, "mdaccel:tallies");
    } else {
      lmp->memory->grow(rows, room, width, "mdaccel:tallies");
    }
    return first();
  };
  // A style with less room has not tallied on this step.
  add(width, room >= lmp_->atom->nlocal ? first() : nullptr, with_room, /*clears_ghosts=*/true);
}

template <typename Style>
void CarriedRows::add_tallies_of(Style* style) {
  if (style == nullptr) return;
  const LAMMPS_NS::Update& update = *lmp_->update;
  if (update.eflag_atom == update.ntimestep) add_tallies(style->eatom, TallyRoom<Style>::for_energies(*style), 1);
  if (update.vflag_atom != update.ntimestep) return;
  add_tallies(style->vatom, TallyRoom<Style>::for_virials(*style), 6);
  if constexpr (has_centroid_virial<Style>)
    add_tallies(style->cvatom, TallyRoom<Style>::for_centroid_virials(*style), 9);
}

CarriedRows::CarriedRows(LAMMPS* lmp, Communicator& ranks) : lmp_(lmp), ranks_(ranks) {
  LAMMPS_NS::Atom& atom = *lmp->atom;
  for (double*** rows : {&atom.x, &atom.f, &atom.torque}) {
    if (rows == &atom.torque && atom.torque_flag == 0) continue;
    add(
        3, flat(*rows), [rows] { return flat(*rows); }, rows != &atom.x);
  }
  const LAMMPS_NS::Force& force = *lmp->force;
  add_tallies_of(force.pair);
  add_tallies_of(force.bond);
  add_tallies_of(force.angle);
  add_tallies_of(force.dihedral);
  add_tallies_of(force.improper);
  add_tallies_of(force.kspace);
  for (Fix* fix : fixes_of(*lmp->modify)) add_tallies_of(fix);
  for (KeepsAtomResults* keeper : keepers_in(lmp)) keeper->add_rows_to(*this);
}

void CarriedRows::exchange(const ExchangePlan& plan) {
  for (Array& array : arrays_) exchange_rows(ranks_, plan, array.width, array.rows);
}

void CarriedRows::put_back() const {
  for (const Array& array : arrays_) {
    double* ghosts = std::copy(array.rows.begin(), array.rows.end(), array.with_room());
    if (array.clears_ghosts) std::fill_n(ghosts, array.width * lmp_->atom->nghost, 0.0);
  }
  for (Compute* compute : computes_of(*lmp_->modify)) {
    compute->invoked_peratom = compute->invoked_local = -1;
    compute->invoked_flag &= ~(Compute::INVOKED_PERATOM | Compute::INVOKED_LOCAL);
  }
  for (KeepsAtomResults* keeper : keepers_in(lmp_)) keeper->atoms_have_changed_ranks();
}

}  // namespace mdaccel::lammps
