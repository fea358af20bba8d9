#include "lammps/core/run/run_dumps.h"

#include "lammps/core/bind/dumps/background_dump.h"

namespace mdaccel::lammps {

RunDumps::RunDumps(LAMMPS* lmp, Session& session, const std::vector<PlannedDump>& dumps)
    : lmp_(lmp), queue_(lmp, session, FrameQueue::Pace::in_background) {
  for (const PlannedDump& planned : dumps) {
    if (auto* ours = dynamic_cast<BackgroundDump*>(planned.dump)) ours->in_run = {&queue_, planned.takes_snapshots};
  }
}

RunDumps::~RunDumps() {
  for (LAMMPS_NS::Dump* dump : lmp_->output->get_dump_list()) {
    if (auto* ours = dynamic_cast<BackgroundDump*>(dump)) ours->in_run = {};
  }
}

void RunDumps::before_output() {
  const LAMMPS_NS::Output& output = *lmp_->output;
  const bigint step = lmp_->update->ntimestep;
  bool lammps_writes = output.next_restart == step;
  for (int k = 0; k < output.ndump; ++k)
    lammps_writes |= output.next_dump[k] == step && dynamic_cast<BackgroundDump*>(output.dump[k]) == nullptr;
  lammps_writes ? queue_.drain() : queue_.check();
}

}  // namespace mdaccel::lammps
