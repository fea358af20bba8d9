#include "lammps/core/run/payers.h"

#include <deque>

namespace mdaccel::lammps {
namespace {

bool needs_any_of(unsigned data, const DataMask& mask) { return ((mask.reads | mask.writes) & data) != 0; }

// No setting avoids the line of a run's last step.
Payers payers_of_thermo(LAMMPS* lmp) {
  return lmp->update->ntimestep != lmp->update->laststep ? Payers{{"thermo"}} : Payers{};
}

}  // namespace

Payers fixes_that_need(unsigned data, const RunPlan& plan, int hooks, bigint step) {
  Payers payers;
  for (const RunPlan::PlacedFix& placed : plan.fixes()) {
    if (placed.acts_at(hooks, step) && needs_any_of(data, placed.data_mask)) payers.push_back({"fix", placed.fix->id});
  }
  return payers;
}

Payers outputs_that_need(unsigned data, LAMMPS* lmp, const RunPlan& plan) {
  const LAMMPS_NS::Output& output = *lmp->output;
  const bigint step = lmp->update->ntimestep;
  Payers payers;
  if (step == output.next_thermo && needs_any_of(data, plan.data_mask_of({/*thermo=*/true, {}, /*restart=*/false})))
    payers = payers_of_thermo(lmp);
  for (int k = 0; k < output.ndump; ++k) {
    for (const PlannedDump& planned : plan.dumps()) {
      if (planned.dump == output.dump[k] && step == output.next_dump[k] && needs_any_of(data, planned.data_mask))
        payers.push_back({"dump", planned.dump->id});
    }
  }
  if (step == output.next_restart) payers.push_back({"restart"});
  return payers;
}

Payers host_force_commands(const RunPlan& plan) {
  Payers payers;
  for (const ForcePlacement::Style& style : plan.force_styles().styles()) {
    if (style.side == ForcePlacement::Side::host)
      payers.push_back({style.name.substr(0, style.name.find(' ')) + "_style"});
  }
  return payers;
}

Payers causes_of_host_rebuild(LAMMPS* lmp, const RunPlan& plan) {
  const bigint step = lmp->update->ntimestep;
  Payers payers;
  for (const RunPlan::PlacedFix& placed : plan.fixes()) {
    if (placed.fix->force_reneighbor != 0 && placed.fix->next_reneighbor == step)
      payers.push_back({"fix", placed.fix->id});
  }
  if (lmp->output->restart_flag != 0 && lmp->output->next_restart == step) payers.push_back({"restart"});
  if (!payers.empty()) return payers;
  payers = host_force_commands(plan);
  for (const Fix* fix :
       {plan.fix_that_needs_host_rebuilds(), plan.fix_that_flips_box(), plan.fix_that_needs_sort(step)}) {
    if (fix != nullptr) payers.push_back({"fix", fix->id});
  }
  // Otherwise an atom has left the box.
  return payers.empty() ? Payers{{"boundary"}} : payers;
}

// LAMMPS writes all that is due in one call, so each call here finds only one piece due.
void write_output_on_account(LAMMPS* lmp, HostCosts& costs, const std::function<void()>& write) {
  LAMMPS_NS::Output& output = *lmp->output;
  const bigint step = lmp->update->ntimestep;
  struct Piece {
    bigint* next_step;
    Payers payers;
  };
  std::vector<Piece> due;
  if (step == output.next_thermo) due.push_back({&output.next_thermo, payers_of_thermo(lmp)});
  for (int k = 0; k < output.ndump && step == output.next_dump_any; ++k) {
    if (step == output.next_dump[k]) due.push_back({&output.next_dump[k], {{"dump", output.dump[k]->id}}});
  }
  const bool has_dumps = !due.empty() && due.back().next_step != &output.next_thermo;
  if (step == output.next_restart) due.push_back({&output.next_restart, {{"restart"}}});
  if (due.empty()) return write();

  for (const Piece& piece : due) {
    std::deque<Temporarily<bigint>> hidden;
    for (const Piece& other : due) {
      if (&other != &piece && *other.next_step == step) hidden.emplace_back(*other.next_step, MAXBIGINT);
    }
    // The last dump's call finds the next step of any dump.
    if (piece.next_step != &output.next_thermo && piece.next_step != &output.next_restart) {
      output.next_dump_any = step;
    } else if (output.next_dump_any == step && has_dumps) {
      hidden.emplace_back(output.next_dump_any, MAXBIGINT);
    }
    const HostCosts::Charge charge(costs, piece.payers);
    write();
  }
  output.next = std::min({output.next_thermo, output.next_dump_any, output.next_restart});
}

}  // namespace mdaccel::lammps
