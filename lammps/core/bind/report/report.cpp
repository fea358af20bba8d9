#include "lammps/core/bind/report/report.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <utility>

#include "integrate.h"
#include "lammps/core/bind/placement.h"
#include "lammps/core/bind/report/costly_line.h"
#include "lammps/core/bind/session.h"
#include "min.h"
#include "timer.h"

namespace mdaccel::lammps {
namespace {

constexpr const char* stay_on_host = "atoms stay on the host because ";
// A smaller share of a run is not worth a change of the script, and a shorter time is mostly noise.
constexpr double least_share_to_name = 0.05;
constexpr double least_seconds_to_name = 1e-3;

// Collects the entries of one line in order, each once.
class StyleList {
 public:
  void add(const std::string& entry) {
    if (std::find(entries_.begin(), entries_.end(), entry) == entries_.end()) entries_.push_back(entry);
  }
  const std::vector<std::string>& entries() const { return entries_; }
  std::string text() const {
    std::string joined;
    for (const std::string& entry : entries_) joined += (joined.empty() ? "" : ", ") + entry;
    return joined.empty() ? "none" : joined;
  }

 private:
  std::vector<std::string> entries_;
};

bool profiles_by(std::string_view means) {
  const char* setting = std::getenv("MDACCEL_PROFILE");
  return setting != nullptr && setting == means;
}

std::string in_words(const Chain& chain) {
  std::string words = chain.front().name;
  for (std::size_t k = 1; k < chain.size(); ++k) words += (k == 1 ? " reads " : ", which reads ") + chain[k].name;
  return words;
}

// Says why the atoms stay on the host in a run whose steps no run style or minimizer of mdaccel's takes.
std::string driver_offload_reason(LAMMPS* lmp) {
  const LAMMPS_NS::Update& update = *lmp->update;
  if (update.whichflag == 2 && dynamic_cast<RunDriver*>(update.minimize) == nullptr)
    return "min_style " + plain_name(update.minimize_style) + " runs there";
  if (update.whichflag != 2 && dynamic_cast<RunDriver*>(update.integrate) == nullptr)
    return "run_style " + plain_name(update.integrate_style) + " runs there";
  return "rerun, or a command like it, asks for each step's forces there";
}

}  // namespace

Report::Report(LAMMPS* lmp, Session& session)
    : lmp_(lmp), session_(session), costs_(session.context().device().counters().seconds_waited) {}

void Report::print(const std::string& text) const {
  if (lmp_->comm->me == 0) LAMMPS_NS::utils::logmesg(lmp_, "mdaccel: " + text + "\n");
}

void Report::print_notes() const {
  const PackageOptions& options = session_.options();
  const geryon::DeviceInfo& device = session_.context().device().info();
  for (const std::string& note : options.notes) print("note: " + note);
  if (device.api != geryon::Api::opencl && !options.tuning.opencl_flags.empty()) {
    print(std::string("note: ocl_args has no effect under ") + (device.api == geryon::Api::cuda ? "CUDA" : "HIP") +
          "; add api opencl");
  }
  if (!device.is_gpu && !options.request.id && !options.request.platform && lmp_->comm->me == 0) {
    lmp_->error->warning(
        FLERR, "mdaccel found no GPU and uses the CPU device {}, which is slow; mdaccel-devices says why", device.name);
  }
}

void Report::print_placement() {
  const Placement* placement = RunDriver::present_placement(lmp_);
  const bool is_resident = placement != nullptr && placement->is_resident();
  StyleList device;
  StyleList host;
  StyleList copies;
  using Side = ForcePlacement::Side;
  const ForcePlacement force_styles(lmp_);
  for (const ForcePlacement::Style& style : force_styles.styles()) {
    if (style.side == Side::device) device.add(style.name);
    if (style.side == Side::host || (style.side == Side::idle && !is_resident)) host.add(style.name + " (every step)");
    if (style.side == Side::host && is_resident) copies.add("copies every step: " + style.name);
  }
  if (is_resident) {
    for (const Placement::PlacedFix& placed : placement->fixes()) {
      if (placed.on_device != nullptr) device.add("fix " + plain_name(placed.fix->style));
    }
    if (lmp_->update->whichflag == 2) device.add("minimize " + plain_name(lmp_->update->minimize_style));
    for (const Compute* compute : list_device_computes(lmp_, *placement))
      device.add("compute " + plain_name(compute->style));
  }
  work_ = list_host_work(lmp_, is_resident ? placement : nullptr);
  for (const HostWork& work : work_) {
    for (const std::string& style : work.styles) host.add(style + " (" + work.when + ")");
    if (is_resident) copies.add("copies " + work.when + ": " + in_words(work.chain));
  }
  print("on device: " + device.text());
  print("on host: " + host.text());
  for (const std::string& line : copies.entries()) print(line);
  print_reasons(placement);
  course_ = is_resident ? Course::resident : device.entries().empty() ? Course::nothing_on_device : Course::offloaded;
  if (course_ == Course::nothing_on_device && lmp_->comm->me == 0)
    lmp_->error->warning(FLERR, "mdaccel has nothing to run on the device, so this run uses the CPU alone");
}

void Report::print_reasons(const Placement* placement) const {
  const auto explain = [&](const std::string& name, const std::string& reason) {
    if (!reason.empty()) print("note: " + name + " is on the host because " + reason + " has no device version");
  };
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp_)) {
    if (const auto* style = dynamic_cast<DevicePair*>(slot.pair))
      explain("pair " + slot.name, style->unsupported_reason());
  }
  for (const TermSlot& slot : term_slots(lmp_)) {
    if (slot.style != nullptr) explain(slot.name, slot.style->unsupported_reason());
  }
  if (placement == nullptr) return print(stay_on_host + driver_offload_reason(lmp_));
  for (const Placement::PlacedFix& placed : placement->fixes())
    explain("fix " + plain_name(placed.fix->style), placed.unsupported_reason);
  if (!placement->is_resident()) return print(stay_on_host + placement->offload_reason());
  if (lmp_->comm->nprocs == 1) return;
  const std::string host_rebuilds = "rebuilds take all atoms through the host, for ";
  if (const auto* style = placement->force_styles().first_on(ForcePlacement::Side::host))
    return print(host_rebuilds + style->name);
  if (const Fix* fix = placement->fix_that_needs_host_rebuilds())
    print(host_rebuilds + "fix " + plain_name(fix->style));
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
  const Placement* placement = RunDriver::present_placement(lmp_);
  const ChosenArrangement chosen = placement != nullptr ? placement->ranks() : ChosenArrangement();
  if (chosen.arrangement == Arrangement::pooled) return print("the ranks are pooled, and rank 0 drives the device");
  if (chosen.arrangement == Arrangement::mesh_apart)
    print(fmt::format("rank {} solves PPPM's mesh, and has no atoms", lmp_->comm->nprocs - 1));
  if (!chosen.remark.empty()) print(chosen.remark);
  print("halos go through " + session_.context().transport().name());
}

void Report::start_steps() {
  costs_.start();
  traffic_.start(session_.context());
  programs_before_steps_ = session_.context().device().counters().programs_requested;
  if (profiles_by("nsight")) session_.context().device().cue_profiler(geryon::ProfilerCue::start);
}

void Report::find_costly_line() {
  const std::optional<HostCosts::Cost> cost = costs_.largest();
  if (!cost || lmp_->comm->me != 0) return;
  if (lmp_->timer->has_full() || (cost->share >= least_share_to_name && cost->seconds >= least_seconds_to_name))
    costly_line_ = describe_cost(lmp_, *cost, work_);
}

void Report::finish_steps() {
  find_costly_line();
  if (profiles_by("nsight")) session_.context().device().cue_profiler(geryon::ProfilerCue::stop);
  traffic_lines_ = traffic_.lines(session_.context(), lmp_->update->ntimestep - lmp_->update->firststep);
}

void Report::begin() {
  if (std::exchange(begun_, true)) return;
  steps_with_copies_ = 0;
  last_step_with_copy_ = lmp_->update->ntimestep;
  const Context& context = session_.context();
  waits_before_run_ = context.device().counters().waits;
  programs_before_steps_ = context.device().counters().programs_requested;
  print(context.device().info().name + ", " + name_of(context.device().info().api) + ", " +
        name_of(session_.precision()) + " precision");
  if (lmp_->comm->nprocs > 1) print_mapping();
  traffic_lines_.clear();
  costly_line_.clear();
  host_rebuilds_.clear();
  print_placement();
  session_.context().device().set_profiling(profiles_by("1"));
}

// The log is spared this line, since it would fall into the table of thermo output.
void Report::note_slow_compilation(int programs) {
  if (std::exchange(has_noted_compilation_, true) || lmp_->comm->me != 0 || lmp_->screen == nullptr) return;
  std::fprintf(lmp_->screen, "mdaccel: compiling %d programs for this input, which the kernel cache will keep\n",
               programs);
  std::fflush(lmp_->screen);
}

void Report::note_copy() {
  if (session_.context().is_rehearsing()) return;
  const bigint step = lmp_->update->ntimestep;
  if (std::exchange(last_step_with_copy_, step) != step) ++steps_with_copies_;
}

void Report::end() {
  begin();
  begun_ = has_noted_compilation_ = false;
  closing_line_due_ = true;
  const std::vector<PairSlot> slots = LAMMPS_NS::FixGPU::pair_slots(lmp_);
  const auto calls_back = [](const PairSlot& slot) { return dynamic_cast<DevicePair*>(slot.pair) != nullptr; };
  if (std::none_of(slots.begin(), slots.end(), calls_back)) print_closing_line();
}

void Report::print_closing_line() {
  if (!std::exchange(closing_line_due_, false)) return;
  const bigint steps = lmp_->update->nsteps;
  // Unless a run is resident, the host has the atoms on every step.
  const bigint copies = course_ == Course::resident ? std::min(steps, steps_with_copies_) : steps;
  print(std::to_string(steps) + " steps, " + std::to_string(copies) + " with atom data copied to the host");
  if (course_ == Course::nothing_on_device) print("nothing ran on the device, so every step counts as a copy");
  for (const auto& [cause, count] : host_rebuilds_)
    print(fmt::format("copies at {} of the rebuilds: {}", count, cause));
  const geryon::Counters& counters = session_.context().device().counters();
  print(fmt::format("the host waited {} times for the device", counters.waits - waits_before_run_));
  if (const int late = counters.programs_requested - programs_before_steps_; late > 0 && steps > 0)
    print(fmt::format("{} programs were first needed in mid-run, and the loop time includes building them", late));
  print(fmt::format("so far {} bytes to the device, {} to the host, at most {} held, {} programs compiled",
                    counters.bytes_uploaded, counters.bytes_downloaded, counters.peak_bytes_allocated,
                    counters.programs_compiled));
  for (const std::string& line : traffic_lines_) print(line);
  if (!costly_line_.empty()) print(costly_line_);
  if (!profiles_by("1")) return;
  for (const auto& [name, totals] : session_.context().device().profile()) {
    print(fmt::format("kernel {:<22} {:>8} launches {:>10.1f} us per step", name, totals.launches,
                      1e6 * totals.seconds / static_cast<double>(std::max<bigint>(steps, 1))));
  }
}

}  // namespace mdaccel::lammps
