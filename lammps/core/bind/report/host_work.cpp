#include "lammps/core/bind/report/host_work.h"

#include <algorithm>

#include "dump.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/dumps/dump_request.h"
#include "lammps/core/bind/placement.h"
#include "thermo.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;
using Times = std::vector<std::string>;

std::string every(int steps) {
  if (steps <= 0) return "at varying intervals";
  return steps == 1 ? "every step" : "every " + std::to_string(steps) + " steps";
}

// Collects the host's work from the fixes, thermo output, dumps and restart files.
class WorkList {
 public:
  WorkList(LAMMPS* lmp, const Placement* resident)
      : lmp_(lmp), resident_(resident), survey_(resident != nullptr ? resident->survey() : own_survey_.emplace(lmp)) {}

  std::vector<HostWork> all() && {
    for (int k = 0; k < lmp_->modify->nfix; ++k) add_fix(*lmp_->modify->fix[k], lmp_->modify->fmask[k]);
    if (resident_ != nullptr) add_sampling();
    add_files();
    return std::move(work_);
  }

 private:
  enum class Listed { always, if_it_reads_atoms_itself };

  bool minimizes() const { return lmp_->update->whichflag == 2; }

  // Says when a fix acts. The result is empty for a fix that takes no part in this kind of run.
  Times times_of(const Fix& fix, int hooks) const {
    constexpr int each_evaluation = MIN_PRE_FORCE | MIN_PRE_REVERSE | MIN_POST_FORCE | MIN_ENERGY;
    const bool has_interval = has_trait(lmp_, fix, FixTrait::acts_every_nevery_steps);
    if (has_interval && fix.nevery == 0) return {};
    if (const Placement::PlacedFix* placed = placement_of(fix)) {
      if (placed->acts_at_forced_rebuilds) return {"on its own steps"};
      if (placed->schedule != nullptr && placed->rare_hooks == placed->hooks)
        return {every(dynamic_cast<const Fix&>(*placed->schedule).nevery)};
    }
    if ((hooks & (minimizes() ? each_evaluation : every_step_hooks)) != 0)
      return {every(has_interval ? fix.nevery : 1)};
    Times times;
    if (!minimizes() && ((hooks & END_OF_STEP) != 0 || is_dynamic_group(fix))) times.push_back(every(fix.nevery));
    if ((hooks & (minimizes() ? minimizer_hooks : rebuild_hooks)) != 0) times.emplace_back("at rebuilds");
    return times;
  }

  const Placement::PlacedFix* placement_of(const Fix& fix) const {
    if (resident_ == nullptr) return nullptr;
    const auto& fixes = resident_->fixes();
    return &*std::find_if(fixes.begin(), fixes.end(), [&](const auto& placed) { return placed.fix == &fix; });
  }

  void add_fix(const Fix& fix, int hooks) {
    if (resident_ != nullptr && dynamic_cast<const NamedAtomsFix*>(&fix) != nullptr) {
      const Reader reader = Reader::of(fix);
      return work_.push_back({every(1), {{"", "the atoms that " + reader.name + " names"}}, {reader.style}});
    }
    if (const DeviceFix* on_device = resident_ != nullptr ? placement_of(fix)->on_device : nullptr) {
      return add(times_of(fix, hooks & ~rebuild_hooks), Reader::of(fix), Listed::if_it_reads_atoms_itself,
                 [&] { return on_device->data_mask(survey_); });
    }
    add(times_of(fix, hooks), Reader::of(fix), Listed::always, [&] { return survey_.of_fix(fix); });
  }

  void add_sampling() {
    const LAMMPS_NS::Output& output = *lmp_->output;
    // Without an interval there is only the line of the last step, which is copied anyway.
    if (output.thermo_every != 0 || output.var_thermo != nullptr) {
      add({every(output.var_thermo != nullptr ? 0 : output.thermo_every)},
          {std::string("thermo ") + output.thermo->style, "thermo"}, Listed::if_it_reads_atoms_itself,
          [&] { return survey_.of_thermo(); });
    }
    if (const Compute* energy = minimizes() ? lmp_->modify->get_compute_by_id("thermo_pe") : nullptr)
      add({every(1)}, {"", "minimize"}, Listed::if_it_reads_atoms_itself, [&] { return survey_.of_compute(*energy); });
  }

  void add_files() {
    const LAMMPS_NS::Output& output = *lmp_->output;
    const auto add_file = [&](int interval, const Reader& file) {
      work_.push_back({every(interval), {file}, {file.style}});
    };
    for (int k = 0; k < output.ndump; ++k) {
      add_file(output.mode_dump[k] == 0 ? output.every_dump[k] : 0,
               Reader::with_id("dump", output.dump[k]->id, output.dump[k]->style));
    }
    if (output.restart_flag_single != 0) add_file(output.restart_every_single, {"restart", "restart"});
    if (output.restart_flag_double != 0) add_file(output.restart_every_double, {"restart", "restart"});
  }

  void add(const Times& times, const Reader& first, Listed listed, const std::function<DataMask()>& question) {
    if (times.empty()) return;
    DataMask needed;
    std::vector<Chain> chains = survey_.chains_behind([&] { needed = question(); });
    if (chains.empty() && needed.copies_atoms()) chains.emplace_back();
    for (Chain& chain : chains) {
      chain.insert(chain.begin(), first);
      std::vector<std::string> styles;
      if (listed == Listed::always) styles.push_back(first.style);
      const auto last =
          std::find_if(chain.rbegin(), chain.rend(), [](const Reader& one) { return !one.style.empty(); });
      if (last != chain.rend()) styles.push_back(last->style);
      for (const std::string& when : times) work_.push_back({when, chain, styles});
    }
  }

  LAMMPS* lmp_;
  const Placement* resident_;
  std::optional<DataMaskSurvey> own_survey_;
  const DataMaskSurvey& survey_;
  std::vector<HostWork> work_;
};

bool is_made_by_lammps(LAMMPS* lmp, const Compute& compute) {
  const std::string id = compute.id;
  const auto has_made_it = [&](const Fix* fix) { return id == std::string(fix->id) + "_temp"; };
  const auto fixes = fixes_of(*lmp->modify);
  return compute.tempflag != 0 && (id == "thermo_temp" || std::any_of(fixes.begin(), fixes.end(), has_made_it));
}

}  // namespace

std::vector<HostWork> list_host_work(LAMMPS* lmp, const Placement* resident) { return WorkList(lmp, resident).all(); }

std::vector<const Compute*> list_device_computes(LAMMPS* lmp, const Placement& resident) {
  const DataMaskSurvey& survey = resident.survey();
  const std::vector<const Compute*> invoked = survey.computes_behind([&] {
    survey.of_thermo();
    for (const LAMMPS_NS::Dump* dump : lmp->output->get_dump_list())
      survey.of_atom_inputs(DumpRequest(*dump).references);
    for (const Placement::PlacedFix& placed : resident.fixes()) {
      if (placed.on_device != nullptr) placed.on_device->data_mask(survey);
      // The mask of any other fix on the host covers all that it might invoke.
      if (placed.hooks != 0 && dynamic_cast<const Observer*>(placed.fix) != nullptr) survey.of_fix(*placed.fix);
    }
  });
  std::vector<const Compute*> listed;
  for (const Compute* compute : computes_of(*lmp->modify)) {
    const bool is_invoked = std::find(invoked.begin(), invoked.end(), compute) != invoked.end();
    if (is_invoked && survey.runs_on_device(*compute) && !is_made_by_lammps(lmp, *compute)) listed.push_back(compute);
  }
  return listed;
}

}  // namespace mdaccel::lammps
