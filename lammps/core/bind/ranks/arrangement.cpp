#include "lammps/core/bind/ranks/arrangement.h"

#include <algorithm>

#include "lammps/core/bind/device_terms.h"
#include "lammps/core/bind/placement.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/ranks/carried_rows.h"

namespace mdaccel::lammps {
namespace {

// Pooling and parting cost about half a microsecond for each atom, and a step costs each further rank on a card about
// half a millisecond.
constexpr double atoms_worth_a_step_of_one_rank = 1000;
// Giving up one rank of P costs the others 1 / (P (P - 1)) of the work, which from here on is less than a mesh takes.
constexpr int least_ranks_for_mesh_apart = 8;
// Moving all atoms twice costs about as much as the mesh does in so many steps.
constexpr int least_steps_for_mesh_apart = 1000;

// Numbers of devices say nothing, since a scheduler may show each rank another card as its first.
std::string identity_of(const geryon::DeviceInfo& device, int rank) {
  std::string machine(MPI_MAX_PROCESSOR_NAME, 0);
  int length = 0;
  MPI_Get_processor_name(machine.data(), &length);
  machine.resize(length);
  if (!device.is_gpu) return fmt::format("{} {} {}", machine, device.platform, device.index);
  return machine + " " + (device.uuid.empty() ? std::to_string(rank) : device.uuid);
}

bool follows_atoms(LAMMPS* lmp, const Fix* fix) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  return std::any_of(atom.extra_grow, atom.extra_grow + atom.nextra_grow,
                     [&](int index) { return lmp->modify->fix[index] == fix; });
}

// A fix that works on atoms in the host is faster on all ranks, and may draw other random numbers on each.
bool needs_subdomains(LAMMPS* lmp, const Placement::PlacedFix& placed) {
  const Fix& fix = *placed.fix;
  if (fix.pergrid_flag != 0 || (fix.box_change & Fix::BOX_CHANGE_DOMAIN) != 0) return true;
  if (fix.peratom_flag != 0 && !follows_atoms(lmp, &fix)) return true;
  if (has_trait(lmp, fix, FixTrait::depends_on_subdomains)) return true;
  if (placed.on_device != nullptr) return false;
  const bool acts_on_every_step = (placed.hooks & ~placed.rare_hooks) != 0;
  return placed.acts_at_forced_rebuilds || placed.picks_atoms_by_order ||
         (placed.hooks != 0 && placed.data_mask.writes != 0) || (acts_on_every_step && placed.data_mask.copies_atoms());
}

// Says why a run must keep LAMMPS's subdomains, in the words of the report, or returns an empty string.
std::string reason_for_subdomains(LAMMPS* lmp, const Placement& placement) {
  if (const auto* style = placement.force_styles().first_on(ForcePlacement::Side::host))
    return style->name + " runs on the host";
  if (lmp->comm->style != LAMMPS_NS::Comm::BRICK) return "comm_style tiled needs their subdomains";
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp)) {
    if (device_style(slot) != nullptr && device_style(slot)->depends_on_subdomains())
      return "pair " + slot.name + " needs their subdomains";
  }
  for (const TermSlot& slot : term_slots(lmp)) {
    if (slot.is_on_device() && slot.style->mesh_use() == MeshUse::host_fft)
      return slot.name + " uses the host's parallel FFT";
  }
  for (const Placement::PlacedFix& placed : placement.fixes()) {
    if (needs_subdomains(lmp, placed) || placed.fix == placement.fix_that_needs_host_rebuilds())
      return fmt::format("fix {} needs their subdomains (ID {})", plain_name(placed.fix->style), placed.fix->id);
  }
  for (const Compute* compute : computes_of(*lmp->modify)) {
    const bool may_use_hosts_mesh = plain_name(compute->style) == "group/group" && lmp->force->kspace != nullptr &&
                                    !placement.survey().runs_on_device(*compute);
    const bool keeps_chunks =
        plain_name(compute->style) == "chunk/atom" && dynamic_cast<const KeepsAtomResults*>(compute) == nullptr;
    if (compute->pergrid_flag != 0 || may_use_hosts_mesh || keeps_chunks)
      return fmt::format("compute {} needs their subdomains (ID {})", plain_name(compute->style), compute->id);
  }
  return "";
}

bool solves_mesh_on_device(LAMMPS* lmp) {
  const std::vector<TermSlot> slots = term_slots(lmp);
  return std::any_of(slots.begin(), slots.end(), [](const TermSlot& slot) {
    return slot.is_on_device() && !slot.is_switched_off && slot.style->mesh_use() == MeshUse::device_fft;
  });
}

// A user who has shaped the subdomains knows better.
bool gains_from_mesh_apart(LAMMPS* lmp) {
  const LAMMPS_NS::Comm& comm = *lmp->comm;
  return comm.nprocs >= least_ranks_for_mesh_apart && lmp->update->nsteps >= least_steps_for_mesh_apart &&
         comm.layout == LAMMPS_NS::Comm::LAYOUT_UNIFORM &&
         std::all_of(comm.user_procgrid, comm.user_procgrid + 3, [](int cells) { return cells == 0; });
}

ChosenArrangement unless(const std::string& reason, const std::string& consequence, Arrangement wanted) {
  if (reason.empty()) return {wanted, ""};
  return {Arrangement::subdomains, consequence + " because " + reason};
}

}  // namespace

DeviceUsers find_device_users(LAMMPS* lmp, const geryon::DeviceInfo& device) {
  const auto own = static_cast<bigint>(std::hash<std::string>()(identity_of(device, lmp->comm->me)));
  std::vector<bigint> all(lmp->comm->nprocs);
  MPI_Allgather(&own, 1, MPI_LMP_BIGINT, all.data(), 1, MPI_LMP_BIGINT, lmp->world);
  std::sort(all.begin(), all.end());
  const auto devices = std::unique(all.begin(), all.end()) - all.begin();
  return devices == lmp->comm->nprocs ? DeviceUsers::one_rank
         : devices == 1               ? DeviceUsers::all_ranks
                                      : DeviceUsers::some_ranks;
}

ChosenArrangement choose_arrangement(LAMMPS* lmp, const Session& session, const Placement& placement) {
  if (lmp->comm->nprocs == 1 || lmp->update->nsteps == 0) return {};
  const PackageOptions& options = session.options();
  const DeviceUsers users = session.device_users();
  const bool wants_mesh_apart =
      options.fft == FftPlace::apart ||
      (options.fft == FftPlace::automatic && users == DeviceUsers::one_rank && gains_from_mesh_apart(lmp));
  if (wants_mesh_apart && solves_mesh_on_device(lmp))
    return unless(reason_for_subdomains(lmp, placement), "the rank with PPPM's mesh has atoms too",
                  Arrangement::mesh_apart);
  if (!options.may_pool || users == DeviceUsers::one_rank) return {};

  std::string reason = users == DeviceUsers::all_ranks ? reason_for_subdomains(lmp, placement)
                                                       : "they have several devices; start one rank for each";
  const double worth = atoms_worth_a_step_of_one_rank * lmp->update->nsteps * lmp->comm->nprocs;
  if (reason.empty() && worth < static_cast<double>(lmp->atom->natoms))
    reason = "the run is too short to gain from a pool";
  return unless(reason, "ranks take turns on their device", Arrangement::pooled);
}

}  // namespace mdaccel::lammps
