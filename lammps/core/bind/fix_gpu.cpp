#include "lammps/core/bind/fix_gpu.h"

#include <algorithm>

#include "integrate.h"
#include "lammps/core/bind/device_compute.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/bind/size_check.h"
#include "lammps/core/host/ranks/mpi_ranks.h"
#include "pair_hybrid.h"
#include "universe.h"

namespace LAMMPS_NS {

using namespace mdaccel::lammps;

namespace {

constexpr const char* fix_id = "package_gpu";

// Partitions take turns too, or every partition would start on the first device.
mdaccel::DeviceSharing among_this_machines_ranks(LAMMPS* lmp) {
  mdaccel::DeviceSharing sharing;
#if MDACCEL_HOST_HAS_MPI
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(lmp->world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &sharing.process);
  MPI_Comm_size(machine, &sharing.processes);
  MPI_Comm_free(&machine);
#endif
  sharing.process += lmp->universe->root_proc[lmp->universe->iworld];
  return sharing;
}

// A failure on any rank stops all of them, with the first failing rank's message.
std::shared_ptr<Session> open_session(LAMMPS* lmp, const std::vector<std::string>& words) {
  mdaccel::DeviceSharing sharing = among_this_machines_ranks(lmp);
  std::shared_ptr<Session> session;
  std::optional<std::string> failure;
  try {
    PackageOptions options = parse_package_options(words);
    // Other ranks may be using the other cores.
    if (options.tuning.copy_threads == 0 && lmp->universe->nprocs > 1) options.tuning.copy_threads = 1;
    options.tuning.processes = std::max(sharing.processes, 1);
    sharing.devices = options.device_count;
    sharing.vendor = options.vendor;
    const mdaccel::ChosenDevice device = choose_device(options.request, sharing);
    options.notes.insert(options.notes.end(), device.notes.begin(), device.notes.end());
    session = std::make_shared<Session>(lmp, std::move(options), device);
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  if (const std::optional<std::string> first = first_among_ranks(lmp, failure))
    lmp->error->all(FLERR, "mdaccel: {}", *first);
  guarded(lmp, [&] { session->meet_other_ranks(); });
  return session;
}

}  // namespace

FixGPU::FixGPU(LAMMPS* lmp, int count, char** arguments)
    : Fix(lmp, count, arguments), session_(open_session(lmp, {arguments + 3, arguments + count})) {
  const PackageOptions& options = session_->options();
  if (options.newton) {
    force->newton_pair = *options.newton;
    force->newton = force->newton_pair || force->newton_bond;
  }
  lmp->pair_only_flag = options.pair_only;
  session_->report().print_notes();
  use_resident_run_style();
  // Once there is a box, these two may be in use.
  if (domain->box_exist) return;
  replace_thermo_temperature(lmp);
  use_resident_minimizer();
}

void FixGPU::use_resident_run_style() {
  if (std::string(update->integrate_style) != "verlet") return;
  std::string style = resident_run_style;
  char* argument = style.data();
  update->create_integrate(1, &argument, 0);
  // When a pair style's init_style brings this fix into being, the run style's turn has passed.
  if (update->whichflag == 1) update->integrate->init();
}

// LAMMPS makes its default before the suffix is on.
void FixGPU::use_resident_minimizer() {
  if (std::string(update->minimize_style) != "cg") return;
  std::string style = "cg/gpu";
  char* argument = style.data();
  update->create_minimize(1, &argument, 0);
}

FixGPU& FixGPU::of(LAMMPS* lmp) { return dynamic_cast<FixGPU&>(*lmp->modify->get_fix_by_id(fix_id)); }

void FixGPU::serve_probes(int count, std::function<double(int)> finder) {
  array_flag = size_array_rows = count > 0 ? 1 : 0;
  size_array_cols = count;
  global_freq = 1;
  probe = std::move(finder);
}

std::shared_ptr<Session> FixGPU::find_session(LAMMPS* lmp) {
  const auto* fix = dynamic_cast<FixGPU*>(lmp->modify->get_fix_by_id(fix_id));
  return fix != nullptr ? fix->session_ : nullptr;
}

std::shared_ptr<Session> FixGPU::require_session(LAMMPS* lmp) {
  if (!find_session(lmp)) lmp->modify->add_fix(std::string(fix_id) + " all GPU 0", 0);
  return find_session(lmp);
}

std::vector<PairSlot> FixGPU::pair_slots(LAMMPS* lmp) {
  const Force& force = *lmp->force;
  const int types = lmp->atom->ntypes;
  const auto slot = [&](Pair* pair, const char* name, const double* lj, const double* coul, bool assigned) {
    return PairSlot{pair, plain_name(name), std::vector<bool>(static_cast<std::size_t>(types) * types, assigned), lj,
                    coul};
  };
  if (force.pair == nullptr) return {};
  const auto* hybrid = dynamic_cast<PairHybrid*>(force.pair);
  if (hybrid == nullptr)
    return {slot(force.pair, force.pair_style, force.special_lj, force.special_coul, /*assigned=*/true)};

  std::vector<PairSlot> slots;
  for (int m = 0; m < hybrid->nstyles; ++m) {
    const double* lj = hybrid->special_lj[m] != nullptr ? hybrid->special_lj[m] : force.special_lj;
    const double* coul = hybrid->special_coul[m] != nullptr ? hybrid->special_coul[m] : force.special_coul;
    slots.push_back(slot(hybrid->styles[m], hybrid->keywords[m], lj, coul, /*assigned=*/false));
  }
  for (int i = 1; i <= types; ++i) {
    for (int j = i; j <= types; ++j) {
      for (int k = 0; k < hybrid->nmap[i][j]; ++k) {
        std::vector<bool>& assigned = slots[hybrid->map[i][j][k]].assigned;
        assigned[(i - 1) * types + j - 1] = assigned[(j - 1) * types + i - 1] = true;
      }
    }
  }
  return slots;
}

void FixGPU::add_to_owners(LAMMPS* lmp, double* values, int width) {
  FixGPU& fix = of(lmp);
  fix.rows_ = values;
  fix.row_width_ = width;
  lmp->comm->reverse_comm(&fix, width);
}

int FixGPU::pack_reverse_comm(int count, int first, double* buffer) {
  std::copy_n(rows_ + first * row_width_, count * row_width_, buffer);
  return static_cast<int>(count * row_width_);
}

void FixGPU::unpack_reverse_comm(int count, int* atoms, double* buffer) {
  for (std::size_t k = 0; k < count * row_width_; ++k)
    rows_[atoms[k / row_width_] * row_width_ + k % row_width_] += buffer[k];
}

void FixGPU::init() {
  // Fix manifoldforce asks for min_style quickmin by its exact name.
  drop_suffix(update->minimize_style);
  session_->styles_changed();
  session_->python_pair_lists.forget_bins();
  if (update->whichflag != 0) session_->force_styles_at_setup = ForcePlacement(lmp);
  refuse_oversized_lists(lmp, session_->context().device());
}

void FixGPU::setup(int /*vflag*/) { session_->report().begin(); }

void FixGPU::min_setup(int /*vflag*/) { session_->report().begin(); }

void FixGPU::post_run() {
  session_->python_pair_lists.run_has_ended(lmp);
  session_->report().end();
}

}  // namespace LAMMPS_NS
