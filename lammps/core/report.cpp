#include "lammps/core/report.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "dump.h"
#include "integrate.h"
#include "lammps/core/host_needs.h"
#include "lammps/core/run_plan.h"
#include "lammps/core/session.h"

namespace mdaccel::lammps {
namespace {

class StyleList {
 public:
  void add(const std::string& entry) {
    if (std::find(entries_.begin(), entries_.end(), entry) == entries_.end()) entries_.push_back(entry);
  }
  std::string text() const {
    std::string joined;
    for (const std::string& entry : entries_) joined += (joined.empty() ? "" : ", ") + entry;
    return joined.empty() ? "none" : joined;
  }

 private:
  std::vector<std::string> entries_;
};

std::string every(int steps) {
  if (steps <= 0) return " (at varying intervals)";
  return steps == 1 ? " (every step)" : " (every " + std::to_string(steps) + " steps)";
}

// Empty for a fix that takes no part in this kind of run.
std::string cadence(const Fix& fix, int hooks, bool minimizing) {
  using namespace LAMMPS_NS::FixConst;
  if (minimizing) {
    if ((hooks & (MIN_PRE_FORCE | MIN_PRE_REVERSE | MIN_POST_FORCE | MIN_ENERGY)) != 0) return every(1);
    return (hooks & minimizer_hooks) != 0 ? " (at rebuilds)" : "";
  }
  if ((hooks & every_step_hooks) != 0) return every(1);
  if ((hooks & END_OF_STEP) != 0 || is_dynamic_group(fix)) return every(fix.nevery);
  return (hooks & rebuild_hooks) != 0 ? " (at rebuilds)" : "";
}

bool profiles_by(std::string_view means) {
  const char* setting = std::getenv("MDACCEL_PROFILE");
  return setting != nullptr && setting == means;
}

bool is_on_device(const Fix* fix, const RunPlan* plan) {
  return plan != nullptr && plan->is_resident() &&
         std::any_of(plan->fixes().begin(), plan->fixes().end(),
                     [&](const auto& placed) { return placed.fix == fix && placed.on_device != nullptr; });
}

}  // namespace

void Report::print(const std::string& text) const {
  if (lmp_->comm->me == 0) LAMMPS_NS::utils::logmesg(lmp_, "mdaccel: " + text + "\n");
}

void Report::print_notes() const {
  const PackageOptions& options = session_.options();
  const geryon::DeviceInfo& device = session_.context().device().info();
  for (const std::string& note : options.notes) print("note: " + note);
  if (device.api == geryon::Api::cuda) {
    if (options.request.platform) print("note: platform has no effect under CUDA; add api opencl");
    if (!options.tuning.opencl_flags.empty()) print("note: ocl_args has no effect under CUDA; add api opencl");
  }
  if (!device.is_gpu && !options.request.id && !options.request.platform && lmp_->comm->me == 0) {
    lmp_->error->warning(
        FLERR, "mdaccel found no GPU and uses the CPU device {}, which is slow; mdaccel-devices says why", device.name);
  }
}

void Report::print_placement() const {
  const bool minimizing = lmp_->update->whichflag == 2;
  const RunPlan* plan = PlannedRun::present_plan(lmp_);
  StyleList device;
  StyleList host;
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp_)) {
    if (device_style(slot) != nullptr) {
      device.add("pair " + slot.name);
    } else {
      host.add("pair " + slot.name + every(1));
    }
  }
  const std::vector<TermSlot> terms = term_slots(lmp_);
  for (const TermSlot& slot : terms) {
    if (slot.is_on_device()) {
      device.add(slot.name);
    } else if (!slot.is_idle || plan == nullptr || !plan->is_resident()) {
      host.add(slot.name + every(1));
    }
  }
  const LAMMPS_NS::Modify& modify = *lmp_->modify;
  for (int k = 0; k < modify.nfix; ++k) {
    const std::string name = "fix " + plain_name(modify.fix[k]->style);
    if (is_on_device(modify.fix[k], plan)) {
      device.add(name);
    } else if (const std::string when = cadence(*modify.fix[k], modify.fmask[k], minimizing); !when.empty()) {
      host.add(name + when);
    }
  }
  if (minimizing && plan != nullptr && plan->is_resident())
    device.add("minimize " + plain_name(lmp_->update->minimize_style));
  const LAMMPS_NS::Output& output = *lmp_->output;
  for (int k = 0; k < output.ndump; ++k) {
    host.add(std::string("dump ") + output.dump[k]->style + every(output.mode_dump[k] == 0 ? output.every_dump[k] : 0));
  }
  print("on device: " + device.text());
  print("on host: " + host.text());
  const auto explain = [&](const std::string& name, const std::string& obstacle) {
    if (!obstacle.empty()) print("note: " + name + " is on the host because " + obstacle + " has no device version");
  };
  for (const TermSlot& slot : terms) {
    if (slot.style != nullptr) explain(slot.name, slot.style->obstacle());
  }
  if (plan == nullptr) return;
  for (const RunPlan::PlacedFix& placed : plan->fixes())
    explain("fix " + plain_name(placed.fix->style), placed.obstacle);
  if (!plan->is_resident()) print("atoms stay on the host because " + plan->obstacle());
  const Fix* cause = plan->is_resident() && lmp_->comm->nprocs > 1 ? plan->fix_that_needs_host_rebuilds() : nullptr;
  if (cause != nullptr) print("rebuilds take all atoms through the host, for fix " + plain_name(cause->style));
}

void Report::print_mapping() const {
  struct Seat {
    char machine[MPI_MAX_PROCESSOR_NAME];
    int device;
  };
  Seat own{{}, session_.context().device().info().index};
  int length = 0;
  MPI_Get_processor_name(own.machine, &length);
  std::vector<Seat> seats(lmp_->comm->me == 0 ? lmp_->comm->nprocs : 0);
  MPI_Gather(&own, sizeof(Seat), MPI_BYTE, seats.data(), sizeof(Seat), MPI_BYTE, 0, lmp_->world);
  std::map<std::string, std::map<int, std::string>> ranks;
  for (std::size_t rank = 0; rank < seats.size(); ++rank)
    ranks[seats[rank].machine][seats[rank].device] += " " + std::to_string(rank);
  for (const auto& [machine, devices] : ranks) {
    StyleList list;
    for (const auto& [device, users] : devices) list.add("device " + std::to_string(device) + " has ranks" + users);
    print("on " + machine + ": " + list.text());
  }
  print(session_.context().ranks().takes_device_memory() ? "halos go through GPU-aware MPI"
                                                         : "halos go through page-locked host memory");
}

double Report::bytes_so_far() const {
  const geryon::Counters& counters = session_.context().device().counters();
  return static_cast<double>(counters.bytes_uploaded + counters.bytes_downloaded);
}

void Report::start_steps() {
  bytes_before_steps_ = bytes_so_far();
  if (profiles_by("nsight")) session_.context().device().cue_profiler(true);
}

void Report::finish_steps() {
  if (profiles_by("nsight")) session_.context().device().cue_profiler(false);
  Communicator& ranks = session_.context().ranks();
  if (ranks.size() == 1) return;
  const bigint steps = std::max<bigint>(lmp_->update->ntimestep - lmp_->update->firststep, 1);
  const double own = (bytes_so_far() - bytes_before_steps_) / static_cast<double>(steps);
  const double all = ranks.sum_of(own);
  traffic_line_ = fmt::format("{:.0f} bytes per step between hosts and devices, at most {:.0f} on one rank", all,
                              ranks.largest_of(own));
}

void Report::begin() {
  if (std::exchange(begun_, true)) return;
  steps_with_copies_ = 0;
  last_step_with_copy_ = lmp_->update->ntimestep;
  const Context& context = session_.context();
  print(context.device().info().name + ", " + name_of(context.device().info().api) + ", " +
        name_of(session_.precision()) + " precision");
  if (lmp_->comm->nprocs > 1) print_mapping();
  traffic_line_.clear();
  print_placement();
  session_.context().device().set_profiling(profiles_by("1"));
}

void Report::note_copy() {
  const bigint step = lmp_->update->ntimestep;
  if (std::exchange(last_step_with_copy_, step) != step) ++steps_with_copies_;
}

void Report::end() {
  begin();
  begun_ = false;
  closing_line_due_ = true;
  const std::vector<PairSlot> slots = LAMMPS_NS::FixGPU::pair_slots(lmp_);
  const auto calls_back = [](const PairSlot& slot) { return dynamic_cast<DevicePair*>(slot.pair) != nullptr; };
  if (std::none_of(slots.begin(), slots.end(), calls_back)) print_closing_line();
}

void Report::print_closing_line() {
  if (!std::exchange(closing_line_due_, false)) return;
  const bigint steps = lmp_->update->nsteps;
  // A rerun's first frame is a step too, though it comes before the report begins.
  const bool is_rerun = lmp_->update->whichflag == 1 && dynamic_cast<PlannedRun*>(lmp_->update->integrate) != nullptr &&
                        PlannedRun::present_plan(lmp_) == nullptr;
  const bigint copies = std::min(steps, steps_with_copies_ + (is_rerun ? 1 : 0));
  print(std::to_string(steps) + " steps, " + std::to_string(copies) + " with atom data copied to the host");
  const geryon::Counters& counters = session_.context().device().counters();
  print(fmt::format("so far {} bytes to the device, {} to the host, at most {} held, {} programs compiled",
                    counters.bytes_uploaded, counters.bytes_downloaded, counters.peak_bytes_allocated,
                    counters.programs_compiled));
  if (!traffic_line_.empty()) print(traffic_line_);
  for (const auto& [name, totals] : session_.context().device().profile()) {
    print(fmt::format("kernel {:<22} {:>8} launches {:>10.1f} us per step", name, totals.launches,
                      1e6 * totals.seconds / static_cast<double>(std::max<bigint>(steps, 1))));
  }
}

}  // namespace mdaccel::lammps
