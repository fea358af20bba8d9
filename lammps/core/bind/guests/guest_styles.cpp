#include "lammps/core/bind/guests/guest_styles.h"

#include <link.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "kspace.h"
#include "lammps/core/bind/session.h"

namespace mdaccel::lammps {
namespace {

// A step with forces on both sides costs some hundred microseconds of copies and waits, and more for each atom. The
// host takes longer than that for the forces of so many atoms, if they are at least half of all.
constexpr double fewest_atoms_of_rank = 4000;

// These may be built into LAMMPS. A name also stands for its variants, such as pace/extrapolation.
constexpr std::array<std::string_view, 11> interfaces{"allegro",   "deepmd", "deepspin", "hdnnp", "kim", "mace",
                                                      "metatomic", "mliap",  "nequip",   "pace",  "quip"};

// Returns whether one loaded file has the code of a pair style and that of pair_style zero. dladdr would search all of
// LAMMPS's symbols, which takes as long as a small set-up.
bool is_built_in(LAMMPS* lmp, const std::string& style) {
  using Addresses = std::array<std::uintptr_t, 2>;
  Addresses creators{reinterpret_cast<std::uintptr_t>(pair_factories(lmp).find(style)),
                     reinterpret_cast<std::uintptr_t>(pair_factories(lmp).find("zero"))};
  const auto has_both = [](dl_phdr_info* file, std::size_t /*size*/, void* wanted) {
    const auto has = [&](std::uintptr_t address) {
      return std::any_of(file->dlpi_phdr, file->dlpi_phdr + file->dlpi_phnum, [&](const auto& segment) {
        return segment.p_type == PT_LOAD && address - file->dlpi_addr - segment.p_vaddr < segment.p_memsz;
      });
    };
    const Addresses& addresses = *static_cast<Addresses*>(wanted);
    return has(addresses[0]) && has(addresses[1]) ? 1 : 0;
  };
  return dl_iterate_phdr(has_both, &creators) != 0;
}

bool has_device_version(const PairSlot& slot) {
  const auto* style = dynamic_cast<const DevicePair*>(slot.pair);
  return style != nullptr && style->unsupported_reason().empty();
}

bool is_guest(LAMMPS* lmp, const PairSlot& slot) {
  if (is_switched_off(lmp, slot) || has_device_version(slot)) return false;
  const std::string family = slot.name.substr(0, slot.name.find('/'));
  return std::find(interfaces.begin(), interfaces.end(), family) != interfaces.end() || !is_built_in(lmp, slot.name);
}

// Returns the number of atoms whose pairs with their own type the device would take, and no guest.
double atoms_for_device(LAMMPS* lmp) {
  const int types = lmp->atom->ntypes;
  std::vector<bool> on_device(types);
  std::vector<bool> of_guest(types);
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp)) {
    const bool is_visiting = is_guest(lmp, slot);
    const bool would_move = has_device_version(slot) && !is_switched_off(lmp, slot);
    for (int type = 0; type < types; ++type) {
      if (!slot.assigned[type * types + type]) continue;
      of_guest[type] = of_guest[type] || is_visiting;
      on_device[type] = on_device[type] || would_move;
    }
  }
  auto count = static_cast<double>(std::count_if(lmp->atom->type, lmp->atom->type + lmp->atom->nlocal,
                                                 [&](int type) { return on_device[type - 1] && !of_guest[type - 1]; }));
  MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_DOUBLE, MPI_SUM, lmp->world);
  return count;
}

}  // namespace

std::string guest_style(LAMMPS* lmp) {
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp)) {
    if (is_guest(lmp, slot)) return slot.name;
  }
  return "";
}

bool leaves_forces_to_guest(LAMMPS* lmp) {
  if (guest_style(lmp).empty()) return false;
  // Such ranks would wait for each other's turns on the device, and for those of their guests.
  if (LAMMPS_NS::FixGPU::require_session(lmp)->device_users() != DeviceUsers::one_rank) return true;
  const auto all = static_cast<double>(lmp->atom->natoms);
  // A k-space style works on all atoms, and costs the host more than a pair style does.
  const bool moves_kspace = dynamic_cast<DeviceTerms*>(lmp->force->kspace) != nullptr;
  return (moves_kspace ? all : atoms_for_device(lmp)) < std::max(all / 2, fewest_atoms_of_rank * lmp->comm->nprocs);
}

}  // namespace mdaccel::lammps
