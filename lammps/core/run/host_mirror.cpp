#include "lammps/core/run/host_mirror.h"

#include <algorithm>

#include "atom_vec.h"
#include "lammps/core/bind/dynamic_groups.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/charge_source.h"
#include "lammps/core/host/host_box.h"
#include "lammps/core/host/ranks/carried_rows.h"
#include "lammps/core/host/ranks/host_migration.h"
#include "lammps/core/run/run_plan.h"
#include "lib/domain/box_geometry.h"

namespace mdaccel::lammps {
namespace {

// LAMMPS's ghost exchange works on fractional coordinates in a triclinic box.
template <typename Work>
void in_fractional_coordinates(LAMMPS* lmp, const Work& work) {
  if (lmp->domain->triclinic != 0) lmp->domain->x2lamda(lmp->atom->nlocal);
  work();
  if (lmp->domain->triclinic != 0) lmp->domain->lamda2x(lmp->atom->nlocal + lmp->atom->nghost);
}

// Returns the Data bit by which host code asks for a field that the device may have changed, or else 0.
unsigned data_bit_of(const Field& field) {
  switch (field.traits().kind) {
    case HostData::positions:
      return positions;
    case HostData::velocities:
      return velocities;
    case HostData::forces:
      return forces;
    case HostData::of_style:
      return fix_arrays;
    default:
      return 0;
  }
}

}  // namespace

bool HostMirror::note_host_build() {
  const double* x = flat(lmp_->atom->x);
  // A fix may have moved the atoms since, as SHAKE does in set-up. LAMMPS knows where they were if it checks distances.
  const double* at_build = lmp_->neighbor->dist_check != 0 ? flat(lmp_->neighbor->get_xhold()) : x;
  xhold_.assign(at_build, at_build + 3 * static_cast<std::size_t>(lmp_->atom->nlocal));
  box_at_rebuild_ = view_box(lmp_);
  map_is_empty_ = false;
  stamp_ = BuildStamp(lmp_);
  host_build_current_ = true;
  return session_.context().ranks().any(!std::equal(xhold_.begin(), xhold_.end(), x));
}

void HostMirror::adopt_host_build() {
  note_host_build() ? load_as_at_rebuild() : session_.load(GhostSource::on_device);
}

ExchangePlan HostMirror::change_owners(Arrangement arrangement) {
  drop_ghosts();
  reduced_grid_.reset();
  if (arrangement != Arrangement::subdomains)
    reduced_grid_.emplace(lmp_, arrangement == Arrangement::pooled ? 1 : lmp_->comm->nprocs - 1);
  ExchangePlan plan = plan_for_grid(lmp_);
  exchange_atoms(lmp_, session_.context().ranks(), plan);
  return plan;
}

void HostMirror::arrange(Arrangement arrangement) {
  if (session_.arrangement() == arrangement) return;
  if (session_.context().ranks().any(BuildStamp(lmp_) != stamp_)) note_host_build();
  const Temporarily arranges(session_.is_arranging, true);
  CarriedRows rows(lmp_, session_.context().ranks());
  session_.arrange(arrangement);
  const Box box = view_box(lmp_);
  std::copy(xhold_.begin(), xhold_.end(), flat(lmp_->atom->x));
  set_host_box(lmp_, box_at_rebuild_);
  rows.exchange(change_owners(arrangement));
  xhold_.assign(flat(lmp_->atom->x), flat(lmp_->atom->x) + 3 * static_cast<std::size_t>(lmp_->atom->nlocal));
  fit_host_to_box();
  // A fix on the device may keep a list for the host, as fix shake does.
  build_again([&] { lmp_->update->whichflag == 2 ? lmp_->modify->min_pre_neighbor() : lmp_->modify->pre_neighbor(); });
  set_host_box(lmp_, box);
  rows.put_back();
  lmp_->comm->forward_comm();
  ghosts_current_ = true;
}

void HostMirror::abandon_arrangement(bool is_shared) noexcept {
  if (!reduced_grid_) return;
  try {
    session_.arrange(Arrangement::subdomains);
    if (is_shared) {
      CarriedRows rows(lmp_, session_.context().ranks());
      rows.exchange(change_owners(Arrangement::subdomains));
      rows.put_back();
      if (lmp_->atom->map_style != LAMMPS_NS::Atom::MAP_NONE) lmp_->atom->map_set();
    }
  } catch (const std::exception&) {
    // The error on its way says what has failed.
  }
  reduced_grid_.reset();
}

bool HostMirror::box_may_have_changed() const {
  return lmp_->domain->box_change != 0 || !(view_box(lmp_) == box_at_rebuild_);
}

template <typename Work>
void HostMirror::as_at_rebuild(const Work& work) {
  const Box box = view_box(lmp_);
  const bool box_changes = box_may_have_changed();
  std::vector<double> present = xhold_;
  std::swap_ranges(present.begin(), present.end(), flat(lmp_->atom->x));
  if (box_changes) set_host_box(lmp_, box_at_rebuild_);
  work();
  if (box_changes) set_host_box(lmp_, box);
  std::copy(present.begin(), present.end(), flat(lmp_->atom->x));
}

void HostMirror::fit_host_to_box() {
  lmp_->comm->setup();
  if (lmp_->neighbor->style != LAMMPS_NS::Neighbor::NSQ) lmp_->neighbor->setup_bins();
}

void HostMirror::resume() {
  if (BuildStamp(lmp_) != stamp_) return adopt_host_build();
  if (!session_.holds_resident_atoms()) load_as_at_rebuild();
}

void HostMirror::load_as_at_rebuild() {
  as_at_rebuild([&] { session_.load(GhostSource::on_device); });
  session_.system().packed().move_box(view_box(lmp_));
  session_.system().atoms().positions.on_host(Access::overwrite);
  session_.system().packed().atoms_changed();
}

void HostMirror::sync_to_host(const DataMask& data_mask) {
  Atoms& atoms = session_.system().atoms();
  const bool wants_neighbors = (data_mask.reads & neighbors) != 0;
  // Ghosts are made of the owned atoms' positions, and may carry their velocities.
  const unsigned of_ghosts = positions | (lmp_->comm->ghost_velocity != 0 ? velocities : 0U);
  const DataMask all = data_mask | DataMask{wants_neighbors ? of_ghosts : 0U};
  for (Field* field : atoms.fields) {
    const unsigned kind = data_bit_of(*field);
    if (((all.reads | all.writes) & kind) == 0) continue;
    if (!field->is_current_on_host()) session_.report().note_copy();
    field->on_host((all.writes & kind) != 0 ? Access::modify : Access::read);
  }
  if (data_mask.copies_atoms()) fetch_groups(lmp_);
  if (data_mask.copies_atoms() && !atoms.charges.is_current_on_host()) {
    session_.report().note_copy();
    atoms.charges.on_host(Access::read);
    ghosts_have_charges_ = false;
  }
  if (wants_neighbors) refresh_neighbors();
  if ((data_mask.reads | data_mask.writes) != 0 && std::exchange(map_is_empty_, false)) lmp_->atom->map_set();
  if ((data_mask.writes & attributes) != 0) atoms.attributes_changed();
  if ((data_mask.writes & (positions | attributes)) != 0) session_.system().packed().atoms_changed();
}

void HostMirror::refresh_neighbors() {
  if (!host_build_current_) repeat_last_rebuild();
  if (!ghosts_current_) lmp_->comm->forward_comm();
  if (!std::exchange(ghosts_have_charges_, true)) {
    for (ChargeSource* source : charge_sources(lmp_)) source->send_charges_to_ghosts();
  }
  // The fix of any dynamic group sends the ghosts their owners' masks.
  const std::uint64_t groups = session_.system().atoms().groups.revision();
  if (std::exchange(revision_of_ghosts_groups_, groups) != groups) {
    for (Fix* fix : lmp_->modify->get_fix_by_style("^GROUP")) lmp_->comm->forward_comm(fix);
  }
  ghosts_current_ = true;
}

void HostMirror::drop_ghosts() {
  LAMMPS_NS::Atom& atom = *lmp_->atom;
  if (atom.map_style != LAMMPS_NS::Atom::MAP_NONE && !std::exchange(map_is_empty_, true)) atom.map_clear();
  atom.nghost = 0;
  atom.avec->clear_bonus();
}

void HostMirror::build_again(const std::function<void()>& before_lists) {
  in_fractional_coordinates(lmp_, [&] {
    drop_ghosts();
    lmp_->comm->borders();
    map_is_empty_ = false;
  });
  before_lists();
  LAMMPS_NS::Neighbor& neighbor = *lmp_->neighbor;
  const auto counters = std::make_tuple(neighbor.ago, neighbor.ncalls, neighbor.lastcall);
  neighbor.build(1);
  std::tie(neighbor.ago, neighbor.ncalls, neighbor.lastcall) = counters;
  stamp_ = BuildStamp(lmp_);
  host_build_current_ = true;
}

void HostMirror::repeat_last_rebuild() {
  xhold_ = session_.system().atoms().xhold_on_host();
  as_at_rebuild([&] {
    if (lmp_->domain->box_change != 0) fit_host_to_box();
    build_again([] {});
  });
  ghosts_current_ = false;
}

bool HostMirror::rebuild_on_device(Haste haste) {
  System& system = session_.system();
  if (lmp_->domain->nonperiodic == 2) shrink_wrap(lmp_, system);
  if (box_may_have_changed()) system.packed().set_domain(view_domain(lmp_, system.packed().domain().subdomains));
  const Temporarily<std::function<void(const ExchangePlan&)>> exchange(
      system.packed().migration().carry, [&](const auto& plan) {
        drop_ghosts();
        exchange_atoms(lmp_, session_.context().ranks(), plan);
      });
  if (!system.rebuild(Wrap::into_box, haste)) {
    session_.report().note_host_rebuild("an atom that left its part of the box");
    return false;
  }
  for (ChargeSource* source : charge_sources(lmp_)) source->follow_rebuild(haste);
  count_rebuild_without_host();
  return true;
}

void HostMirror::count_rebuild_without_host() {
  box_at_rebuild_ = view_box(lmp_);
  LAMMPS_NS::Neighbor& neighbor = *lmp_->neighbor;
  ++neighbor.ncalls;
  neighbor.lastcall = lmp_->update->ntimestep;
  stamp_ = BuildStamp(lmp_);
  host_build_current_ = false;
}

bool HostMirror::atoms_have_changed() { return session_.context().ranks().any(BuildStamp(lmp_) != stamp_); }

void HostMirror::rebuild_on_host(HostLists lists) {
  LAMMPS_NS::Modify& modify = *lmp_->modify;
  LAMMPS_NS::Atom& atom = *lmp_->atom;
  const RunPlan* plan = PlannedRun::present_plan(lmp_);
  if (const Fix* flipper = plan != nullptr ? plan->fix_that_flips_box() : nullptr)
    session_.report().note_host_rebuild("a flip of the box by " + Reader::of(*flipper).name);
  sync_to_host({0, positions | velocities});
  // A minimization whose fixes have such hooks is not resident.
  const bool has_hooks = lmp_->update->whichflag != 2;
  if (has_hooks && modify.n_pre_exchange > 0) {
    sync_to_host(plan != nullptr ? plan->data_mask_of_pre_exchange(lmp_->update->ntimestep) : everything);
    modify.pre_exchange();
  }
  // From here on the host's atoms are no longer the device's.
  const Temporarily<Sampler*> samples_on_host(session_.sampler, nullptr);
  // Bonded terms are loaded from the host's lists.
  const bool skips_lists = lists == HostLists::on_demand && atom.molecular == LAMMPS_NS::Atom::ATOMIC &&
                           modify.n_pre_neighbor + modify.n_post_neighbor == 0;
  in_fractional_coordinates(lmp_, [&] {
    lmp_->domain->pbc();
    if (lmp_->domain->box_change != 0) {
      lmp_->domain->reset_box();
      fit_host_to_box();
    }
    lmp_->comm->exchange();
    // A sort would take as long as all the rest, and only the host's lists gain from it.
    const bool gains_from_sort = !skips_lists || plan == nullptr || plan->can_sort_as_cpu();
    if (gains_from_sort && atom.sortfreq > 0 && lmp_->update->ntimestep >= atom.nextsort) atom.sort();
    if (!skips_lists) lmp_->comm->borders();
  });
  if (skips_lists) {
    if (atom.map_style != LAMMPS_NS::Atom::MAP_NONE) atom.map_set();
    map_is_empty_ = false;
    lmp_->neighbor->ago = 0;
    count_rebuild_without_host();
    return session_.load(GhostSource::on_device);
  }
  if (has_hooks && modify.n_pre_neighbor > 0) modify.pre_neighbor();
  lmp_->neighbor->build(1);
  if (has_hooks && modify.n_post_neighbor > 0) modify.post_neighbor();
  adopt_host_build();
  ghosts_current_ = true;
}

}  // namespace mdaccel::lammps
