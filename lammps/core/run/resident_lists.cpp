// How a ResidentRun keeps its lists current: on the device, on the host, or by going over to double precision.
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/run/payers.h"
#include "lammps/core/run/resident_run.h"
#include "timer.h"

namespace mdaccel::lammps {

using LAMMPS_NS::Timer;
using Charge = HostCosts::Charge;

void ResidentRun::promote_to_double(const std::string& reason) {
  on_host({motion | neighbors, 0}, [&] { session_.promote_to_double(reason); });
}

void ResidentRun::rebuild_on_host(HostLists lists) {
  const Charge charge(session_.report().costs(), causes_of_host_rebuild(lmp_, *plan_));
  return_style_data();
  mirror_.rebuild_on_host(plan_->rebuilds_on_host() ? HostLists::at_once : lists);
  plan_->groups_may_have_changed();
}

void ResidentRun::force_rebuild() {
  if (!std::exchange(host_has_taken_over_, false)) sync_to_host({});
  rebuild_on_host(HostLists::on_demand);
  program().schedule.age = 0;
  for (const RunPlan::PlacedFix& placed : plan_->fixes()) {
    if (placed.schedule != nullptr) placed.schedule->last_forced_rebuild = lmp_->update->ntimestep;
  }
  session_.stamp(Timer::NEIGH);
}

void ResidentRun::serve_halt(ListUpdate update, bigint step, Haste haste) {
  const Charge nobodys(session_.report().costs(), {});
  // After an error the step stays where the device has stopped.
  const bigint recorded_step = std::exchange(lmp_->update->ntimestep, step);
  const Temporarily keeps_samples(holds_samples_back_, true);
  session_.stamp(Timer::PAIR);
  // Faults name atoms by their present places.
  session_.system().check_faults();
  // A host fix's hooks may read what the other fixes hold on the device.
  plan_->fix_that_needs_host_rebuilds() != nullptr ? catch_up() : take_box();
  mirror_.atoms_moved();
  ArrivalWatch watch;
  watch.look(session_.system().atoms());
  if (update == ListUpdate::finish_rebuild) --lmp_->neighbor->ncalls;
  if (update == ListUpdate::promote_to_double) {
    promote_to_double(Session::lists_are_outrun);
  } else if (const Fix* picker = plan_->rebuilds_on_host() ? nullptr : plan_->fix_that_needs_sort(step)) {
    session_.report().note_host_rebuild("a sort of the atoms for " + Reader::of(*picker).name);
    rebuild_on_host(HostLists::on_demand);
  } else if (plan_->rebuilds_on_host() || !mirror_.rebuild_on_device(haste)) {
    rebuild_on_host(HostLists::at_once);
  }
  // The halted turns have been recorded already, so the styles would learn of new atoms too late.
  if (watch.look(session_.system().atoms())) follow_atoms(*plan_);
  if (recorded_step != step) mirror_.atoms_moved();
  lmp_->update->ntimestep = recorded_step;
  session_.stamp(Timer::NEIGH);
}

void ResidentRun::update_lists() {
  const bigint step = lmp_->update->ntimestep;
  session_.host_lacks_atom_tallies = false;
  // The ghosts' rows may belong to new atoms by now.
  if (!host_has_taken_over_) mirror_.atoms_moved();
  if (plan_->next_forced_rebuild(step - 1) == step) return force_rebuild();
  if (styles_lack_totals_ && plan_->reads_earlier_tallies()) catch_up();
  styles_lack_totals_ = false;
  program().end_turn(step);
  session_.report().costs().end_uploads();
  if (lmp_->timer->has_sync()) session_.stamp(Timer::NEIGH);
}

}  // namespace mdaccel::lammps
