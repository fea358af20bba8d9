// The part of a Session that computes forces for atoms on the host: in offloaded runs, and in every set-up.
#include <algorithm>
#include <cmath>

#include "lammps/core/bind/placement.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/host_box.h"
#include "lammps/core/host/scale_factors.h"
#include "lib/core/error.h"

namespace mdaccel::lammps {

void Session::rehearse_offload(Tallies tallies) {
  const Placement* placement = RunDriver::present_placement(lmp_);
  // A minimizer always tallies, and so does a barostat, which may be what changes the box.
  const bool has_plain_steps = lmp_->update->whichflag == 1 && lmp_->update->nsteps > 1 &&
                               lmp_->domain->box_change == 0 && (placement == nullptr || !placement->is_resident());
  if (!needs_rehearsal(
          fmt::format("set-up {} {} {}", lmp_->update->whichflag, static_cast<int>(tallies), has_plain_steps)))
    return;
  rehearse([&] {
    load(GhostSource::from_host);
    std::vector<ForceTerm*> terms = other_terms();
    for (std::size_t index = 0; index < terms_.size(); ++index) {
      if (!is_switched_off(lmp_, terms_[index].slot)) terms.push_back(&system_.term(index));
    }
    // Steps without a rebuild pack the atoms anew.
    system_.packed().atoms_changed();
    for (ForceTerm* term : terms) {
      system_.rehearse_term(*term, tallies);
      if (has_plain_steps) system_.rehearse_term(*term, Tallies::none);
    }
  });
  loaded_.reset();
}

void Session::prepare_offload(const void* style, Tallies tallies) {
  host_has_ghosts_ = true;

  context_.status().step = lmp_->update->ntimestep;
  if (lmp_->update->whichflag == 2 && context_.format().precision == Precision::mixed) {
    const Placement* placement = RunDriver::present_placement(lmp_);
    if (placement == nullptr || !placement->is_resident())
      promote_to_double("a minimizer on the host would stall on the rounding of floats");
  }
  if (!loaded_ && lmp_->update->setupflag != 0) rehearse_offload(tallies);
  // Two builds on one step can leave the same stamp, so a style's second call on fresh lists starts over too.
  if (loaded_ != GhostSource::from_host || BuildStamp(lmp_) != loaded_build_ ||
      (lmp_->neighbor->ago == 0 && computed_since_load_.count(style) > 0)) {
    load(GhostSource::from_host);
  } else {
    update_parameters();
    system_.packed().move_box(view_box(lmp_));
    // Monte Carlo and free-energy code changes even types and charges without a rebuild.
    system_.atoms().host_has_moved_atoms();
    system_.packed().atoms_changed();
    check_offloaded_positions();
  }
  computed_since_load_.insert(style);
  report_.note_copy();
}

void Session::promote_offloaded_to_double(const std::string& reason) {
  if (!context_.has_double()) throw Error(reason + ", and this device has no double precision to go over to");
  std::vector<double> positions = system_.atoms().xhold_on_host();
  std::swap_ranges(positions.begin(), positions.end(), flat(lmp_->atom->x));
  promote_to_double(reason);
  load(GhostSource::from_host);
  std::copy(positions.begin(), positions.end(), flat(lmp_->atom->x));
  system_.atoms().positions.on_host(Access::overwrite);
  system_.packed().atoms_changed();
}

void Session::check_offloaded_positions() {
  const std::vector<double>& xhold = system_.atoms().xhold_on_host();
  const double* x = flat(lmp_->atom->x);
  const double safe = context_.format().longest_safe_displacement();
  bool is_safe = true;
  for (std::size_t k = 0; k < xhold.size(); ++k) {
    if (std::abs(x[k] - xhold[k]) <= safe) continue;
    is_safe = false;
    if (std::isfinite(x[k])) continue;
    const int id = lmp_->atom->tag_enable != 0 ? static_cast<int>(lmp_->atom->tag[k / 3]) : 0;
    throw Error(Fault{FAULT_NOT_A_NUMBER, lmp_->update->ntimestep, {}, 0, {id, 0}}.message());
  }
  if (!is_safe && context_.format().precision != Precision::full) promote_offloaded_to_double(lists_are_outrun);
}

std::vector<PairForce*> Session::parts_of(const DevicePair& style) {
  std::vector<PairForce*> parts;
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    if (terms_[index].style == &style) parts.push_back(&system_.term(index));
  }
  if (parts.empty()) throw Error("a pair style was called that is not part of this run; use it without /gpu");
  return parts;
}

std::vector<PairForce*> Session::compute(DevicePair& style, Tallies tallies) {
  if (collecting_) return parts_of(style);
  prepare_offload(&style, tallies);
  std::vector<PairForce*> parts = parts_of(style);
  for (PairForce* part : parts) {
    while (!system_.add_term_to(flat(lmp_->atom->f), *part, tallies)) promote_offloaded_to_double(force_overflows);
    if (part->traits().aux_output == AuxOutput::torque) part->add_aux_outputs_to(flat(lmp_->atom->torque));
    if (part->traits().aux_output != AuxOutput::for_host) continue;
    std::vector<Vec3> sums(lmp_->atom->nlocal);
    part->add_aux_outputs_to(reinterpret_cast<double*>(sums.data()));
    for (int i = 0; i < lmp_->atom->nlocal; ++i) style.take_aux_output(i, sums[i]);
  }
  return parts;
}

void Session::compute(DeviceTerms& style, Tallies tallies) {
  if (collecting_) return;
  prepare_offload(&style, tallies);
  if (style.links_devices() && lags_in_precision()) promote_offloaded_to_double(overflows_elsewhere);
  for (ForceTerm* term : style.current_terms()) system_.add_term_to(flat(lmp_->atom->f), *term, tallies);
}

void Session::with_ghosts_folded(bool reaches_ghosts, const TallyTargets& targets, const std::function<void()>& work) {
  if (!reaches_ghosts || collecting_ || lmp_->force->newton_pair != 0) return guarded(lmp_, work);
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  struct Rows {
    double* values;
    int width;
    /// The ghosts' rows as they were.
    std::vector<double> saved;
  };
  std::vector<Rows> arrays{{flat(atom.f), 3, {}}};
  if (targets.atom_energies != nullptr) arrays.push_back({targets.atom_energies, 1, {}});
  if (targets.atom_virials != nullptr) arrays.push_back({targets.atom_virials, 6, {}});
  const auto swap_ghosts = [&](Rows& rows) {
    rows.saved.resize(static_cast<std::size_t>(atom.nghost) * rows.width);
    std::swap_ranges(rows.saved.begin(), rows.saved.end(),
                     rows.values + static_cast<std::size_t>(atom.nlocal) * rows.width);
  };
  std::for_each(arrays.begin(), arrays.end(), swap_ghosts);
  guarded(lmp_, work);
  for (Rows& rows : arrays) {
    LAMMPS_NS::FixGPU::add_to_owners(lmp_, rows.values, rows.width);
    swap_ghosts(rows);
  }
}

}  // namespace mdaccel::lammps
